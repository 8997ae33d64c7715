"""A stand-in for Ollama on a loopback port, with the faults that a real one has.

with OllamaStub() as stub:      # stub.url is what OLLAMA_HOST would hold
    stub.answer = lambda request: "red vented"
    stub.fault = "hung"         # any of FAULTS, or None
    stub.models.clear()         # the model is missing
    stub.stop(); stub.start()   # down, then back on the same port
"""

import json
import re
import select
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FAULTS = {
    "hung": "takes the request and says nothing until the fault is lifted",
    "slow": "waits `delay` seconds before each token",
    "dribble": "sends a header a byte at a time, for ever",
    "midstream": "starts a reply, then sends an error line",
    "dropped": "starts a reply, then closes the connection",
    "no_memory": "cannot load the model, and says so with status 500",
    "forbidden": "answers 403 with no body, as Ollama does to a host name that it does not know",
    "moved": "redirects with no body, as a proxy in front of Ollama might",
    "nonsense": "answers with a web page",
    "flood": "sends one endless line",
}
MODEL_BYTES = 2_000_000_000
METHODS = {"version": "GET", "ps": "GET", "show": "POST", "pull": "POST", "chat": "POST"}
OPTION_TYPES = {
    **dict.fromkeys(["num_ctx", "num_predict", "seed", "temperature"], int | float),
    **dict.fromkeys(["repeat_penalty", "presence_penalty", "frequency_penalty"], int | float),
    "stop": list,
}


def listed_name(name):
    """A model's name as Ollama lists it."""
    name = re.sub(r"^(registry\.ollama\.ai/)?library/", "", name.lower())
    return name if ":" in name else f"{name}:latest"


def first_choice_or_hello(request):
    choices = request.get("format", {}).get("enum")
    return json.dumps(choices[0], ensure_ascii=False) if choices else "hello"


class OllamaStub:
    def __init__(self, models=("gemma2:2b",)):
        self.models = set(models)
        self.downloadable = {"gemma2:2b"}
        self.loaded = set()
        self.gpu_share = 1.0
        self.answer = first_choice_or_hello
        self.fault = None
        self.delay = 0.2
        self.chats = []  # The body of every /api/chat request, in order.
        self.hang_ups = 0  # Clients that left before their reply was finished.
        self.port = 0
        self._server = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        self._server = _Server(("127.0.0.1", self.port), _Handler)
        self._server.stub = self
        self._server.stopping = False
        self.port = self._server.server_port
        self._thread = threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True)
        self._thread.start()

    def stop(self):
        if self._server:
            self._server.stopping = True
            self._server.shutdown()
            self._server.server_close()
            self._thread.join()
            self._server = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


class _Server(ThreadingHTTPServer):
    daemon_threads = False  # So that closing it waits for them.


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 2

    def log_message(self, *_):
        pass

    def do_GET(self):
        self.stub = self.server.stub
        self.close_connection = True
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = json.loads(body) if body else {}
        if self.path == "/api/chat":
            self.stub.chats.append(request)
        try:
            if not self.misbehave():
                self.route(request)
        except OSError:
            self.stub.hang_ups += 1

    def do_POST(self):
        self.do_GET()

    def misbehave(self):
        while self.stub.fault == "hung":
            self.pause(0.01)
        if self.stub.fault == "nonsense":
            self.whole(200, b"<html>It works!</html>")
            return True
        if status := {"forbidden": 403, "moved": 308}.get(self.stub.fault):
            self.whole(status, b"")
            return True
        if self.stub.fault == "dribble":
            self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
            while self.stub.fault == "dribble":
                self.wfile.write(b"z")
                self.pause(0.02)
            return True
        if self.stub.fault == "flood":
            self.begin_stream()
            while self.stub.fault == "flood":
                self.chunk(b"z" * 65536)
                self.pause(0)
            return True
        return False

    def route(self, request):
        name = request.get("model", "")
        model, models = listed_name(name), set(map(listed_name, self.stub.models.copy()))
        if METHODS.get(self.path.removeprefix("/api/"), self.command) != self.command:
            self.whole(405, b"405 method not allowed")
            return
        if self.path in ("/api/chat", "/api/show") and model not in models:
            self.json(404, {"error": f"model '{name}' not found"})
            return
        match self.path:
            case "/api/version":
                self.json(200, {"version": "0.24.0"})
            case "/api/show":
                self.json(200, {"capabilities": ["completion"]})
            case "/api/ps":
                sizes = {"size": MODEL_BYTES, "size_vram": int(MODEL_BYTES * self.stub.gpu_share)}
                self.json(200, {"models": [{"name": m, **sizes} for m in self.stub.loaded]})
            case "/api/pull":
                self.stream(self.pull(name))
            case "/api/chat" if error := self.cannot_run(request):
                self.json(500, {"error": error})
            case "/api/chat":
                self.stub.loaded.add(model)
                self.stream(self.chat(request))
            case _:
                self.whole(404, b"404 page not found")

    def cannot_run(self, request):
        # Ollama only logs an option that it does not know. Here a misspelt one fails the test.
        for option, value in request["options"].items():
            if not isinstance(value, OPTION_TYPES.get(option, ())):
                return f"option {option} is unknown or has the wrong type"
        return "model requires more system memory" if self.stub.fault == "no_memory" else None

    def chat(self, request):
        text = self.stub.answer(request)
        for stop in request["options"].get("stop", ()):
            text = text.partition(stop)[0]
        tokens = re.findall(r"\s*\S+|\s+", text)
        limit = request["options"]["num_predict"]
        for token in tokens[:limit]:
            yield {"message": {"role": "assistant", "content": token}, "done": False}
        reason = "length" if len(tokens) >= limit else "stop"  # Ending takes a token too.
        yield {"message": {"role": "assistant", "content": ""}, "done": True, "done_reason": reason}

    def pull(self, name):
        yield {"status": "pulling manifest"}
        if name not in self.stub.downloadable:
            yield {"error": "pull model manifest: file does not exist"}
            return
        for digest, total in [("aa11", 1000), ("bb22", 24)]:
            layer = {"status": f"pulling {digest}", "digest": f"sha256:{digest}", "total": total}
            yield from [layer, layer | {"completed": total // 2}, layer | {"completed": total}]
        yield from [{"status": "verifying sha256 digest"}, {"status": "writing manifest"}]
        self.stub.models.add(name)
        yield {"status": "success"}

    def stream(self, records):
        self.begin_stream()
        for record in records:
            if self.stub.fault == "slow":
                self.pause(self.stub.delay)
            self.chunk(json.dumps(record).encode() + b"\n")
            if self.stub.fault == "dropped":
                return
            if self.stub.fault == "midstream":
                self.chunk(b'{"error": "model runner has unexpectedly stopped"}\n')
                break
        with suppress(OSError):  # The client has its last record, and may have gone.
            self.chunk(b"")

    def pause(self, seconds):
        """Wait, but stop as Ollama does when the client hangs up."""
        readable, _, _ = select.select([self.connection], [], [], seconds)
        if self.server.stopping or (readable and not self.connection.recv(1, socket.MSG_PEEK)):
            raise ConnectionAbortedError

    def begin_stream(self):
        self.send_response(200)
        self.send_header("Content-Type", "application/x-ndjson")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def json(self, status, record):
        self.whole(status, json.dumps(record).encode())

    def whole(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
