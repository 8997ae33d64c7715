"""The blocking calls, against the stub."""

import pytest
from ollama_stub import OllamaStub

from crewmate.errors import UserError
from crewmate.llm import DEFAULT_MODEL, Message, Prompt
from crewmate.llm.address import ollama_url
from crewmate.llm.server import Fault, OllamaError, Server

LINE = Prompt((Message("user", "hi"),), max_tokens=5, temperature=0.4, seed=7)
VOTE = Prompt(LINE.messages, choices=("Al", "Alice", "Zoë"))


@pytest.fixture
def stub():
    with OllamaStub() as stub:
        yield stub


@pytest.mark.parametrize(
    ("setting", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        (":8080", "http://127.0.0.1:8080"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("0.0.0.0:1234", "http://127.0.0.1:1234"),
        ("LocalHost", "http://127.0.0.1:11434"),
        ("gpu.example", "http://gpu.example:11434"),
        ("gpu.example:", "http://gpu.example:11434"),
        ("http://gpu.example", "http://gpu.example:80"),
        ("HTTPS://gpu.example/", "https://gpu.example:443"),
        ("https://gpu.example:444/ollama/", "https://gpu.example:444/ollama"),
        (' " 192.0.2.1:1234 " \r\n', "http://192.0.2.1:1234"),
        ("'192.0.2.1'", "http://192.0.2.1:11434"),
        ("ollama.com", "https://ollama.com:443"),
        ("::1", "http://[::1]:11434"),
        ("[::]:1234", "http://[::1]:1234"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(setting, url, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", setting)
    assert ollama_url() == url
    assert ollama_url(url) == url


@pytest.mark.parametrize("setting", ["host:port", ":66000", "ftp://host:1", "[::1", "a b", "u:p@h"])
def test_a_malformed_ollama_host_is_named(setting):
    with pytest.raises(UserError, match="OLLAMA_HOST"):
        ollama_url(setting)


def test_a_line_is_asked_for_with_its_options(stub):
    stub.answer = lambda _: "red vented\nLet me know if you need more."
    assert Server(stub.url).chat(DEFAULT_MODEL, LINE, 5) == "red vented"
    (request,) = stub.chats
    assert request["think"] is False
    assert request["messages"] == [{"role": "user", "content": "hi"}]
    wanted = {"num_predict": 5, "temperature": 0.4, "seed": 7, "stop": ["\n"]}
    wanted |= {"repeat_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0}
    assert wanted.items() <= request["options"].items()


@pytest.mark.parametrize("answer", ["one two three four five six", "z" * 5000])
def test_a_line_that_runs_on_is_no_line(stub, answer):
    stub.answer = lambda _: answer
    assert Server(stub.url).chat(DEFAULT_MODEL, LINE, 5) is None


@pytest.mark.parametrize("choice", VOTE.choices)
def test_a_choice_is_taken_as_soon_as_it_is_whole(stub, choice):
    stub.answer = lambda _: f'"{choice}"' + " ." * 100
    assert Server(stub.url).chat(DEFAULT_MODEL, VOTE, 5) == choice
    assert stub.chats[0]["format"]["enum"] == list(VOTE.choices)


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("hung", Fault.SILENT),
        ("slow", Fault.SILENT),
        ("dribble", Fault.SILENT),
        ("midstream", Fault.FAILED),
        ("dropped", Fault.FAILED),
        ("no_memory", Fault.FAILED),
        ("moved", Fault.GARBLED),
        ("nonsense", Fault.GARBLED),
        ("flood", Fault.GARBLED),
    ],
)
def test_each_fault_is_told_apart(stub, fault, expected):
    stub.fault, stub.delay = fault, 0.1
    stub.answer = lambda _: "each token is in time"
    with pytest.raises(OllamaError, match="`ollama ") as raised:
        Server(stub.url).chat(DEFAULT_MODEL, LINE, 0.3 if expected is Fault.SILENT else 10)
    assert raised.value.fault is expected


def test_a_host_name_that_ollama_turns_away_is_named_by_every_call(stub):
    stub.fault, server = "forbidden", Server(stub.url)
    for call in (
        server.version,
        lambda: server.chat(DEFAULT_MODEL, LINE, 5),
        lambda: server.pull(DEFAULT_MODEL, print),
    ):
        with pytest.raises(OllamaError, match="IP address in OLLAMA_HOST"):
            call()


def test_a_path_that_is_not_ollama_is_not_taken_for_a_missing_model(stub):
    with pytest.raises(OllamaError, match="OLLAMA_HOST"):
        Server(f"{stub.url}/v1").has_model(DEFAULT_MODEL)


def test_a_proxy_is_not_used_for_this_machine(stub, monkeypatch):
    with OllamaStub() as proxy:
        proxy.fault = "nonsense"
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("NO_PROXY", "")
        assert Server(stub.url).version() == "0.24.0"


@pytest.mark.parametrize("name", ["Smol", "library/smol:latest", "registry.ollama.ai/library/smol"])
def test_gpu_share_is_known_once_the_model_is_loaded(stub, name):
    stub.models, stub.gpu_share = {"smol:latest"}, 0.75
    server = Server(stub.url)
    assert server.gpu_share(name) is None
    server.chat(name, LINE, 5)
    assert server.gpu_share(name) == 0.75


def test_pull_adds_up_its_layers(stub):
    stub.models.clear()
    server, steps = Server(stub.url), []
    assert not server.has_model(DEFAULT_MODEL)
    server.pull(DEFAULT_MODEL, lambda *step: steps.append(step))
    assert server.has_model(DEFAULT_MODEL)
    assert ("pulling aa11", 500, 1000) in steps
    assert steps[-1] == ("success", 1024, 1024)


def test_a_failed_pull_says_why(stub):
    with pytest.raises(OllamaError, match=r"download gemna: .*does not exist"):
        Server(stub.url).pull("gemna", lambda *_: None)


def test_a_servers_error_text_cannot_drive_the_terminal():
    assert "\x1b" not in str(OllamaError(Fault.FAILED, "url", "model", "\x1b[2Jboom"))
