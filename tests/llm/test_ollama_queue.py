"""The shared queue: order, deadlines, outages and closing."""

import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from ollama_stub import OllamaStub

from crewmate.llm import DEFAULT_MODEL, Blocking, Message, NoModel, Prompt, Reply, ollama, wait
from crewmate.llm.ollama import Ollama


def saying(text, choices=()):
    return Prompt((Message("user", text),), choices=choices)


def until(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def asked(stub):
    return [chat["messages"][0]["content"] for chat in stub.chats]


@pytest.fixture
def stub():
    with OllamaStub() as stub:
        yield stub


@pytest.fixture
def reports():
    return []


@pytest.fixture
def model(stub, reports, monkeypatch):
    monkeypatch.setattr(ollama, "RETRY_SECONDS", 0.01)
    with Ollama(DEFAULT_MODEL, saying("warm"), reports.append, stub.url) as model:
        assert model.wait_ready(10)
        yield model


def occupy(model, stub):
    """Keep the worker busy until the fault is lifted."""
    stub.fault = "hung"
    call = model.ask(saying("first"), 30)
    until(lambda: "first" in asked(stub))
    return call


def test_the_types_import_without_requests():
    code = "import sys, crewmate.llm; sys.exit('requests' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2]).returncode == 0
    )


def test_no_model_fails_at_once():
    assert NoModel().ask(saying("hi"), 5).poll() == Reply(None)


def test_it_warms_up_with_the_options_that_keep_the_model_loaded(model, stub, reports):
    assert Blocking(model).ask(saying("hi"), 10).poll() == Reply("hello")
    assert asked(stub) == ["warm", "hi"]
    assert stub.chats[0]["options"]["num_ctx"] == stub.chats[1]["options"]["num_ctx"]
    assert reports == []


def test_a_call_made_while_warming_up_waits_its_turn(stub):
    stub.fault = "hung"
    with Ollama(DEFAULT_MODEL, saying("warm"), print, stub.url) as model:
        call = model.ask(saying("hi"), 10)
        assert call.poll() is None
        stub.fault = None
        assert wait(call).text == "hello"


def test_votes_go_before_lines_and_dead_calls_are_never_started(model, stub):
    occupy(model, stub)
    line = model.ask(saying("line"), 10)
    late = model.ask(saying("late"), 0.01)
    model.ask(saying("cancelled"), 10).cancel()
    vote = model.ask(saying("vote", ("red", "skip")), 10)
    assert wait(late).text is None
    stub.fault = None
    assert (wait(vote).text, wait(line).text) == ("red", "hello")
    assert asked(stub) == ["warm", "first", "vote", "line"]


def test_fourteen_bots_each_get_their_own_reply(model, stub):
    stub.answer = lambda request: request["messages"][0]["content"]
    calls = [model.ask(saying(f"bot {n}"), 10) for n in range(14)]
    assert [wait(call).text for call in calls] == [f"bot {n}" for n in range(14)]


def test_cancelling_closes_the_connection(model, stub, reports):
    call = occupy(model, stub)
    call.cancel()
    assert call.poll() == Reply(None)
    until(lambda: stub.hang_ups == 1)
    stub.fault = None
    assert wait(model.ask(saying("next"), 10)).text == "hello"
    assert reports == []


@pytest.mark.parametrize("fault", ["hung", "dribble"])
def test_the_deadline_closes_the_connection_though_nobody_polls(model, stub, fault):
    stub.fault = fault
    call = model.ask(saying("hi"), 0.3)
    until(lambda: stub.hang_ups == 1)
    assert call.poll() == Reply(None)


@pytest.mark.parametrize(
    ("fault", "cure"),
    [
        ("down", "`ollama serve`"),
        ("missing", "`ollama pull gemma2:2b`"),
        ("hung", "`ollama serve`"),
        ("midstream", "`ollama run gemma2:2b`"),
        ("nonsense", "OLLAMA_HOST"),
    ],
)
def test_an_outage_is_reported_once_and_so_is_its_end(
    model, stub, reports, fault, cure, monkeypatch
):
    if fault == "down":
        stub.stop()
    elif fault == "missing":
        stub.models.clear()
    else:
        stub.fault = fault
    if fault == "hung":
        monkeypatch.setattr(ollama, "DOUBT_SECONDS", 0.05)
        monkeypatch.setattr(ollama, "PATIENCE_SECONDS", 0.05)
    assert wait(model.ask(saying("hi"), 0.5)).text is None
    until(lambda: reports)
    time.sleep(0.1)  # Several retries.
    assert model.ask(saying("hi"), 10).poll() == Reply(None)
    assert not model.wait_ready(0)
    assert len(reports) == 1
    assert cure in reports[0]

    stub.fault = None
    stub.models.add(DEFAULT_MODEL)
    if fault == "down":
        stub.start()
    until(lambda: "answering: using gemma2:2b" in reports[-1])
    assert wait(model.ask(saying("hi"), 10)).text == "hello"


def test_a_model_that_is_always_late_is_reported_once(model, stub, reports, monkeypatch):
    monkeypatch.setattr(ollama, "SLOW_STREAK", 2)
    stub.fault, stub.delay = "slow", 5
    monkeypatch.setattr(ollama, "DOUBT_SECONDS", 60)
    until(lambda: wait(model.ask(saying("hi"), 0.1)).text or asked(stub).count("hi") >= 4)
    stub.fault = None
    assert wait(model.ask(saying("hi"), 10)).text == "hello"
    assert len(reports) == 1
    assert "too slowly" in reports[0]


@pytest.mark.parametrize(("skew", "warnings"), [(0.2, 0), (30, 1)], ids=["early", "at-deadline"])
def test_a_cancelled_call_is_late_only_at_its_deadline(
    model, stub, reports, monkeypatch, skew, warnings
):
    monkeypatch.setattr(ollama, "SLOW_STREAK", 2)
    monkeypatch.setattr(ollama, "SKEW_SECONDS", skew)
    monkeypatch.setattr(ollama, "DOUBT_SECONDS", 60)
    stub.fault = "hung"
    for count in range(1, 5):
        call = model.ask(saying("hi"), 30)
        until(lambda count=count: asked(stub).count("hi") == count)
        call.cancel()
    stub.fault = None
    assert wait(model.ask(saying("hi"), 10)).text == "hello"
    assert len(reports) == warnings


def test_an_idle_model_is_kept_loaded(stub, monkeypatch):
    monkeypatch.setattr(ollama, "IDLE_SECONDS", 0.01)
    with Ollama(DEFAULT_MODEL, saying("warm"), print, stub.url):
        until(lambda: asked(stub).count("warm") >= 3)


def test_closing_mid_call_leaves_no_thread_socket_or_complaint(stub, reports):
    before = set(threading.enumerate())
    model = Ollama(DEFAULT_MODEL, saying("warm"), reports.append, stub.url)
    assert model.wait_ready(10)
    calls = [occupy(model, stub), model.ask(saying("queued"), 30)]
    model.close()
    calls.append(model.ask(saying("after"), 30))
    assert [call.poll() for call in calls] == [Reply(None)] * 3
    until(lambda: stub.hang_ups == 1 and set(threading.enumerate()) <= before)
    assert reports == []
