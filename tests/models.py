"""Models that need no server."""

import contextlib
import socket

import pytest

from crewmate.llm import Reply


@contextlib.contextmanager
def no_ollama():
    """Point OLLAMA_HOST at a port of ours that refuses every connection."""
    with socket.socket() as closed, pytest.MonkeyPatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        patch.setenv("OLLAMA_HOST", f"127.0.0.1:{closed.getsockname()[1]}")
        yield


class Parrot:
    """Answers on a later poll with a piece of the prompt, so that a changed prompt shows."""

    def __init__(self):
        self.prompts = []

    def ask(self, prompt, seconds):
        self.prompts.append(prompt)
        text = prompt.choices[-1] if prompt.choices else prompt.messages[-1].content[-40:]
        return Late(Reply(text), polls=len(self.prompts) % 7)


class Late:
    def __init__(self, reply, polls):
        self.reply, self.polls = reply, polls
        self.cancelled = False

    def poll(self):
        self.polls -= 1
        return self.reply if self.polls < 0 else None

    def cancel(self):
        self.cancelled = True


class Hung:
    """Never answers, not even at the deadline."""

    def __init__(self):
        self.calls, self.prompts, self.seconds = [], [], []

    @property
    def open(self):
        return sum(not call.cancelled for call in self.calls)

    def ask(self, prompt, seconds):
        self.prompts.append(prompt)
        self.seconds.append(seconds)
        self.calls.append(Late(None, polls=0))
        return self.calls[-1]
