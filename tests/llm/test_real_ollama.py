"""Against a real Ollama and a real model. `source .ci/ollama.sh` provides both."""

import os
from random import Random

import pytest
import requests

from crewmate.llm import wait
from crewmate.llm.ollama import Ollama
from crewmate.llm.server import CONTEXT_TOKENS, Fault, OllamaError, Server
from crewmate.mind.reading import Person
from crewmate.mind.voice import Kind, Move, ballot, draft, personas, warm_up
from crewmate.mind.voice.moves import SHAPES

URL, MODEL = os.environ.get("CREWMATE_TEST_OLLAMA"), os.environ.get("CREWMATE_TEST_MODEL")
CAST = (Person("Al", 0), Person("Alice", 1), Person("Zoë", 2))
SECONDS = 180

pytestmark = pytest.mark.skipif(
    not (URL and MODEL),
    reason="needs a real Ollama: set CREWMATE_TEST_OLLAMA and CREWMATE_TEST_MODEL",
)


@pytest.fixture(scope="module")
def model():
    with Ollama(MODEL, warm_up(), print, URL) as model:
        assert model.wait_ready(SECONDS)
        yield model


def test_the_server_describes_itself(model):
    server = Server(URL)
    assert server.version()[0].isdigit()
    assert server.has_model(MODEL)
    assert not server.has_model("no-such-model")
    assert 0 <= server.gpu_share(MODEL) <= 1


def test_a_missing_model_names_its_cure():
    with pytest.raises(OllamaError, match="`ollama pull no-such-model`") as raised:
        Server(URL).chat("no-such-model", warm_up(), SECONDS)
    assert raised.value.fault is Fault.MISSING


def test_the_warm_up_fits_in_one_batch(model):
    """Past 512 tokens, newer Ollamas read most of the prefix again for each line on Gemma."""
    messages = [message._asdict() for message in warm_up().messages]
    options = {"num_ctx": CONTEXT_TOKENS, "num_predict": 1}
    body = {"model": MODEL, "messages": messages, "stream": False, "options": options}
    with requests.Session() as session:
        session.trust_env = False
        answer = session.post(f"{URL}/api/chat", json=body, timeout=SECONDS).json()
    assert answer["prompt_eval_count"] < 450  # Other models' templates and tokens need room.


def test_the_model_words_lines_that_pass_the_check(model):
    """Over many kinds of line, since a model this small fails at some of them every time."""
    rng, kinds = Random(0), list(Kind)[::2]
    shapes = [min(SHAPES[kind]) for kind in kinds]
    moves = [
        Move(kind, ("Al", "Alice")[:players], ("Electrical", "Admin")[:rooms])
        for kind, (players, rooms) in zip(kinds, shapes, strict=True)
    ]
    drafts = [draft(move, rng.choice(personas()), CAST, rng) for move in moves]
    calls = [model.ask(each.prompt, SECONDS) for each in drafts]
    sent = [each.accept(wait(call)) for each, call in zip(drafts, calls, strict=True)]
    assert sum(line is not None for line in sent) >= 2


@pytest.mark.parametrize("choices", [["Al", "Alice", None], ["Zoë"]])
def test_the_model_votes_among_the_choices(model, choices):
    prompt = ballot(choices, ["Alice was near the body"], CAST, Random(0)).prompt
    assert wait(model.ask(prompt, SECONDS)).text in prompt.choices


def test_it_answers_again_after_a_call_is_cut_short(model):
    prompt = ballot(["Al", None], [], CAST, Random(0)).prompt
    assert wait(model.ask(prompt, 0.002)).text is None
    assert wait(model.ask(prompt, SECONDS)).text in prompt.choices
