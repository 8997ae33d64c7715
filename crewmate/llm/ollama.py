"""The real model: one queue and one thread in front of Ollama, shared by every bot.

Ollama caches the start of the last prompt that it read, so one request at a time, all with the
same prefix, is the fastest way to serve many bots.

Warming up doubles as the health check. It runs at the start, after a call goes wrong, and
between calls often enough to keep the model loaded. Only a failed warm-up is reported, so one
bad reply makes no noise.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from crewmate.llm.line import Line
from crewmate.llm.model import Call, Prompt, Reply
from crewmate.llm.server import CONNECT_SECONDS, KEEP_ALIVE_MINUTES, Fault, OllamaError, Server

RETRY_SECONDS = 1.0
DOUBT_SECONDS = 2.0  # Of waiting in vain, over any number of calls, before a health check.
PATIENCE_SECONDS = 10.0  # Before telling the user that a warm-up has had no answer.
LOAD_SECONDS = (30.0, 60.0, 180.0)  # Hanging up aborts a load, so each try waits longer.
SLOW_STREAK = 6  # Calls in a row that a healthy model fails to finish, before the user is told.
SKEW_SECONDS = 0.2  # A bot gives up on the game's clock, which can be a tick or two ahead of ours.
IDLE_SECONDS = KEEP_ALIVE_MINUTES * 60 / 2


@dataclass(eq=False)
class _Call:
    prompt: Prompt
    deadline: float
    line: Line = field(default_factory=Line)
    reply: Reply | None = None

    def poll(self) -> Reply | None:
        if time.monotonic() >= self.deadline:
            self.finish(None)
        return self.reply

    def cancel(self) -> None:
        self.finish(None)
        self.line.hang_up()

    def finish(self, text: str | None) -> None:
        self.reply = self.reply or Reply(text)


class Ollama:
    """A Model. It starts warming up at once, and calls `report` from its own threads."""

    def __init__(
        self, model: str, warm_up: Prompt, report: Callable[[str], None], url: str | None = None
    ) -> None:
        self.model = model
        self._server = Server(url)
        self._warm_up = warm_up
        self._report = report
        self._changed = threading.Condition()
        self._queue: list[_Call] = []
        self._line = Line()  # The exchange under way.
        self._faults: set[Fault] = set()  # Those reported since it last worked.
        self._late = 0
        self._said_slow = False
        self._tried = threading.Event()
        self._closed = threading.Event()
        self._worker = threading.Thread(target=self._work, name="ollama", daemon=True)
        self._worker.start()

    def ask(self, prompt: Prompt, seconds: float) -> Call:
        with self._changed:
            if self._faults or self._closed.is_set():
                return Reply()
            call = _Call(prompt, time.monotonic() + seconds)
            self._queue.append(call)
            self._changed.notify()
            return call

    def wait_ready(self, seconds: float) -> bool:
        """Block until the first warm-up has ended, and say whether the model works."""
        return self._tried.wait(seconds) and not self._faults

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            self._fail_queue()
            self._line.hang_up()
            self._changed.notify()
        self._worker.join(CONNECT_SECONDS + 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _work(self) -> None:
        while not self._closed.is_set():
            self._warm_until_it_works()
            self._serve_until_in_doubt()

    def _warm_until_it_works(self) -> None:
        limits = iter(LOAD_SECONDS)
        seconds = next(limits)
        while not self._closed.is_set():
            fault = self._warm(seconds)
            self._tried.set()
            if fault is None:
                return
            if fault is Fault.SILENT:
                seconds = next(limits, seconds)
            # A model that fails to load keeps the graphics card busy on every try.
            self._closed.wait(RETRY_SECONDS * (5 if fault is Fault.FAILED else 1))

    def _warm(self, seconds: float) -> Fault | None:
        silence = OllamaError(Fault.SILENT, self._server.url)
        patience = threading.Timer(PATIENCE_SECONDS, self._complain, [silence])
        patience.daemon = True
        patience.start()
        try:
            self._chat(self._warm_up, seconds, Line())
        except OllamaError as error:
            self._complain(error)
            return error.fault
        finally:
            patience.cancel()
            patience.join()
        if self._faults:
            self._faults.clear()
            self._report(f"Ollama is answering: using {self.model} from now on.")
        return None

    def _serve_until_in_doubt(self) -> None:
        unanswered = 0.0
        while unanswered < DOUBT_SECONDS and (call := self._next_call()):
            started = time.monotonic()
            try:
                call.finish(self._chat(call.prompt, max(call.deadline - started, 0.001), call.line))
                unanswered, self._late = 0.0, 0
            except OllamaError as error:
                call.finish(None)
                if error.fault is not Fault.SILENT:
                    return
                unanswered += time.monotonic() - started
                # A call that its bot dropped with time to spare says nothing of the model's speed.
                if time.monotonic() >= call.deadline - SKEW_SECONDS:
                    self._count_late_call()

    def _count_late_call(self) -> None:
        self._late += 1
        if self._late >= SLOW_STREAK and not self._said_slow:
            self._said_slow = True
            self._report(
                f"{self.model} answers too slowly here, so lines use built-in wording. "
                "See whether it is on the GPU with `ollama ps`, or choose a smaller --model."
            )

    def _next_call(self) -> _Call | None:
        """The oldest live vote, or else the oldest live line. None when idle or closed."""
        with self._changed:
            while not self._closed.is_set():
                self._queue = [call for call in self._queue if call.poll() is None]
                if self._queue:
                    call = min(self._queue, key=lambda call: not call.prompt.choices)
                    self._queue.remove(call)
                    return call
                if not self._changed.wait(IDLE_SECONDS):
                    break
        return None

    def _chat(self, prompt: Prompt, seconds: float, line: Line) -> str | None:
        with self._changed:
            self._line = line
            if self._closed.is_set():
                line.hang_up()
        return self._server.chat(self.model, prompt, seconds, line)

    def _complain(self, error: OllamaError) -> None:
        with self._changed:
            is_news = error.fault not in self._faults and not self._closed.is_set()
            self._faults.add(error.fault)
            self._fail_queue()
        if is_news:
            self._report(f"{error} Until then, lines use built-in wording.")

    def _fail_queue(self) -> None:
        for call in self._queue:
            call.cancel()
        self._queue.clear()
