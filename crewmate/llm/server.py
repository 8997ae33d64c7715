"""Ollama's HTTP API as plain blocking calls, each with a deadline and a bound on its reply."""

import json
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from enum import Enum
from typing import Any

import requests

from crewmate.errors import UserError
from crewmate.llm.address import is_loopback, ollama_url
from crewmate.llm.line import Line
from crewmate.llm.model import Prompt

MAX_RECORD_BYTES = 1 << 20
MAX_REPLY_CHARS = 1000
CONNECT_SECONDS = 3.0
QUESTION_SECONDS = 5.0
PULL_SECONDS = 24 * 3600.0
PULL_SILENCE_SECONDS = 300.0  # Ollama says nothing while it checks a finished download.

# Every request must carry the same context size: a change makes Ollama reload the model.
CONTEXT_TOKENS = 2048
KEEP_ALIVE_MINUTES = 15

Record = dict[str, Any]


class Fault(Enum):
    DOWN = (
        "Ollama is not running at {url}. Start it with `ollama serve`, "
        "or install it from https://ollama.com."
    )
    SILENT = (
        "Ollama at {url} is not answering. Unless it is still loading the model, "
        "stop it and run `ollama serve` again."
    )
    MISSING = "Ollama does not have the model {model}. Get it with `ollama pull {model}`."
    FAILED = "Ollama failed: {detail}. Try `ollama run {model}` to see why."
    NOT_PULLED = (
        "Ollama could not download {model}: {detail}. "
        "Check the name and your connection, then run `ollama pull {model}`."
    )
    FORBIDDEN = (
        "The server at {url} refuses us. An Ollama that listens only on its own machine "
        "does so for a host name that it does not know: put its IP address in OLLAMA_HOST."
    )
    GARBLED = (
        "The server at {url} does not answer as Ollama does. "
        "Check OLLAMA_HOST, or restart Ollama with `ollama serve`."
    )


class OllamaError(UserError):
    def __init__(self, fault: Fault, url: str, model: str = "", detail: object = "") -> None:
        shown = "".join(c if c.isprintable() else " " for c in str(detail)[:200]).strip(" .")
        super().__init__(fault.value.format(url=url, model=model or "MODEL", detail=shown))
        self.fault = fault


class Server:
    """The Ollama at `url`, or the one that OLLAMA_HOST names. Calls raise OllamaError."""

    def __init__(self, url: str | None = None) -> None:
        self.url = ollama_url(url)

    def version(self) -> str:
        version = self._question("version").get("version")
        if not isinstance(version, str) or not version.isprintable():
            raise OllamaError(Fault.GARBLED, self.url)
        return version

    def has_model(self, model: str) -> bool:
        try:
            self._question("show", {"model": model})
        except OllamaError as error:
            if error.fault is Fault.MISSING:
                return False
            raise
        return True

    def gpu_share(self, model: str) -> float | None:
        """How much of the model is in video memory, from 0 to 1. None if it is not loaded."""
        # Ollama lists a model without its default registry and namespace, but with its tag.
        name = model.lower().removeprefix("registry.ollama.ai/").removeprefix("library/")
        names = {name, f"{name}:latest"}
        try:
            for loaded in self._question("ps")["models"] or ():
                if loaded["name"].lower() in names:
                    return float(loaded.get("size_vram", 0) / max(loaded["size"], 1))
        except (AttributeError, KeyError, TypeError) as error:
            raise OllamaError(Fault.GARBLED, self.url) from error
        return None

    def pull(self, model: str, progress: Callable[[str, int, int], None]) -> None:
        """Download a model, calling `progress(status, bytes done, bytes known of)` on the way."""
        layers: dict[str, tuple[int, int]] = {}
        with closing(self._records("pull", {"model": model}, PULL_SECONDS, Line())) as records:
            for record in records:
                done, total = record.get("completed", 0), record.get("total")
                if isinstance(done, int) and isinstance(total, int):
                    layers[str(record.get("digest"))] = done, total
                status = str(record.get("status"))
                progress(
                    status if status.isprintable() else "",
                    sum(done for done, _ in layers.values()),
                    sum(total for _, total in layers.values()),
                )
                if status == "success":
                    return
        raise OllamaError(Fault.NOT_PULLED, self.url, model, "it stopped half-way")

    def chat(
        self, model: str, prompt: Prompt, seconds: float, line: Line | None = None
    ) -> str | None:
        """The model's line or choice, or None if it ran on too long. `line` can cancel it."""
        text = ""
        body = _chat_request(model, prompt)
        with closing(self._records("chat", body, seconds, line or Line())) as records:
            for record in records:
                match record:
                    case {"message": {"content": str(piece)}}:
                        text += piece
                    case {"done": True}:
                        pass
                    case _:
                        raise OllamaError(Fault.GARBLED, self.url)
                # Under a schema a model can trail blanks for many tokens after its answer.
                if choice := _quoted_choice(text, prompt.choices):
                    return choice
                if len(text) > MAX_REPLY_CHARS or record.get("done_reason") == "length":
                    return None
                if record.get("done") is True:
                    return text
        raise OllamaError(Fault.FAILED, self.url, model, "its reply stopped half-way")

    def _question(self, path: str, body: Record | None = None) -> Record:
        with closing(self._records(path, body, QUESTION_SECONDS, Line())) as records:
            for record in records:
                return record
        raise OllamaError(Fault.GARBLED, self.url)

    def _records(
        self, path: str, body: Record | None, seconds: float, line: Line
    ) -> Generator[Record, None, None]:
        """Each JSON line of the answer, as it arrives."""
        model = body["model"] if body else ""
        response = None
        try:
            with line.session(seconds) as session:
                session.trust_env = not is_loopback(self.url)  # No proxy for this machine.
                with session.request(
                    "POST" if body else "GET",
                    f"{self.url}/api/{path}",
                    json=body,
                    stream=True,
                    allow_redirects=False,
                    timeout=(min(seconds, CONNECT_SECONDS), min(seconds, PULL_SILENCE_SECONDS)),
                ) as response:
                    for record in _json_lines(response):
                        if "error" in record:
                            fault = _refusal(path, response.status_code)
                            raise OllamaError(fault, self.url, model, record["error"])
                        if response.status_code != 200:
                            break
                        yield record
                    if response.status_code != 200:
                        fault = Fault.FORBIDDEN if response.status_code == 403 else Fault.GARBLED
                        raise OllamaError(fault, self.url)
        except (requests.RequestException, ValueError, RecursionError) as error:
            if line.hung_up or isinstance(error, requests.ReadTimeout):
                fault = Fault.SILENT
            elif isinstance(error, requests.RequestException):
                fault = Fault.DOWN if response is None else Fault.FAILED
            else:
                fault = Fault.GARBLED
            raise OllamaError(fault, self.url, model, "its reply stopped half-way") from error
        if line.hung_up:
            raise OllamaError(Fault.SILENT, self.url)


def _chat_request(model: str, prompt: Prompt) -> Record:
    request: Record = {
        "model": model,
        "messages": [{"role": role, "content": content} for role, content in prompt.messages],
        "stream": True,
        "think": False,
        "keep_alive": f"{KEEP_ALIVE_MINUTES}m",
        "options": {
            "num_ctx": CONTEXT_TOKENS,
            "num_predict": prompt.max_tokens,
            "temperature": prompt.temperature,
            "seed": prompt.seed,
            # A faithful wording repeats the names that it was given. A model may come with any
            # of these penalties set, and keeps each that a request does not override.
            "repeat_penalty": 1.0,
            "presence_penalty": 0.0,
            "frequency_penalty": 0.0,
            "stop": ["\n"],
        },
    }
    if prompt.choices:
        request["format"] = {"type": "string", "enum": list(prompt.choices)}
    return request


def _quoted_choice(text: str, choices: tuple[str, ...]) -> str | None:
    return next((c for c in choices if text.strip() == json.dumps(c, ensure_ascii=False)), None)


def _refusal(path: str, status: int) -> Fault:
    if path == "pull":
        return Fault.NOT_PULLED
    return Fault.MISSING if status == 404 and path in ("chat", "show") else Fault.FAILED


def _json_lines(response: requests.Response) -> Iterator[Record]:
    pending = b""
    for chunk in response.iter_content(1 << 16):
        *lines, pending = (pending + chunk).split(b"\n")
        yield from (_json_object(line) for line in lines if line.strip())
        if len(pending) > MAX_RECORD_BYTES:
            raise ValueError("endless line")
    if pending.strip():
        yield _json_object(pending)


def _json_object(line: bytes) -> Record:
    record = json.loads(line)
    if not isinstance(record, dict):
        raise ValueError("not an object")
    return record
