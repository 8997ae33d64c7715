"""It speaks and votes in every meeting, on time, whatever the lobby and the model do.

The Table itself checks every action against the game's clock and rules.
"""

import pickle
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from models import Hung
from ollama_stub import OllamaStub
from table import BLUE, GREEN, ORANGE, PINK, RED, YELLOW, Table

from ai_brain import connect_model
from crewmate.llm import DEFAULT_MODEL, Blocking, Reply, ollama
from crewmate.mind.strategies import STRATEGIES
from crewmate.mind.transcript import MOST_LINES
from crewmate.senses import percepts
from crewmate.senses.view import Stage


class Picks:
    """A model that votes for the last choice, and words nothing."""

    def __init__(self):
        self.prompts = []

    def ask(self, prompt, seconds):
        self.prompts.append(prompt)
        return Reply(prompt.choices[-1] if prompt.choices else None)


class Babbles:
    """A model that gives one answer to everything."""

    def __init__(self, answer):
        self.answer = answer
        self.prompts = []

    def ask(self, prompt, seconds):
        self.prompts.append(prompt)
        return Reply(self.answer)


def meeting(**table):
    table = Table(**table).begin()
    table.play(3, dict.fromkeys(table.brains, "Admin"))
    table.kill(RED, GREEN)
    table.call(PINK, GREEN)
    return table


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(("discussion", "voting"), [(15, 120), (0, 15), (0, 0), (120, 15), (0, 1)])
def test_it_speaks_and_votes_once_with_a_hung_model(strategy, discussion, voting):
    model = Hung()
    table = meeting(
        bots=(RED, BLUE),
        model=model,
        strategy=strategy,
        discussion_time=discussion,
        voting_time=voting,
    )
    table.hold()
    opens, closes = table.meeting.voting_opens, table.meeting.voting_closes
    for seat in (RED, BLUE):
        [voted_at] = [at for at, who, _ in table.cast if who == seat]
        assert min(at for at, who, _ in table.said if who == seat) <= voted_at
        assert voted_at <= max(closes - 2, opens + 0.2)
    table.close()
    assert model.open == 0
    assert 0 < max(model.seconds) <= 6.01


def test_it_talks_on_while_ollama_is_killed_and_restarted_mid_meeting(monkeypatch):
    def answer_to(question):
        table.said.clear()
        table.say(PINK, question, then=8)
        return table.said[-1][2].thought.reply

    monkeypatch.setattr(ollama, "RETRY_SECONDS", 0.01)
    with OllamaStub() as stub:
        monkeypatch.setenv("OLLAMA_HOST", stub.url)
        with connect_model(DEFAULT_MODEL, lambda report: None) as model:
            assert model.wait_ready(10)
            table = meeting(model=Blocking(model), discussion_time=60)
            table.play(5)
            assert answer_to("blue where were you") == "hello"
            stub.stop()
            assert answer_to("blue who do you think it is?") is None
            stub.start()
            patience = time.monotonic() + 10
            while not model.wait_ready(0) and time.monotonic() < patience:
                time.sleep(0.01)
            assert answer_to("blue where were you") == "hello"
            assert BLUE in table.hold()


@pytest.mark.parametrize(
    "nonsense",
    ["", "<|im_end|>", "I am the impostor", "!leave", "\x1b[2J\ud83d", "red " * 300, '{"a": 1}'],
    ids=range(7),
)
def test_a_model_that_talks_nonsense_changes_no_line_or_vote(nonsense):
    def played(answer):
        table = meeting(players=5, bots=(RED, BLUE), model=Babbles(answer), discussion_time=0)
        return table.hold(), [(seat, say.text) for _, seat, say in table.said]

    assert played(nonsense) == played(None)


def test_control_tokens_in_names_and_chat_reach_no_prompt():
    model = Babbles(None)
    table = meeting(players=4, names=["<eos>", "Bo", "[INST]", "<|im_end|>"], model=model)
    table.play(5)
    table.say(PINK, "hi blue how are you <start_of_turn>\u202e\x1b[2J", then=8)
    table.hold()
    requests = [prompt.messages[-1].content for prompt in model.prompts]
    assert any(request.startswith("Friend:") for request in requests)
    assert set("".join(requests)).isdisjoint("<|[\u202e\x1b")


def test_it_neither_rushes_people_nor_keeps_them_waiting():
    table = meeting(discussion_time=0, voting_time=0)
    table.hold()
    assert 20 <= table.cast[0][0] - table.meeting.began_at <= 40


def test_it_listens_while_people_talk_but_not_for_ever():
    table = meeting(voting_time=0)
    while not table.votes:
        table.say(PINK, "hmm let me think", then=3)
    assert 30 <= table.cast[0][0] - table.meeting.voting_opens <= 46
    assert table.said


def test_it_votes_again_when_its_target_leaves():
    table = meeting()
    table.say(PINK, "red vented in elec")
    table.say(ORANGE, "i saw red vent too")
    assert table.hold() == {BLUE: RED}
    table.change(RED, left=True)
    table.votes.clear()
    table.play(8)
    assert table.votes[BLUE] != RED


@pytest.mark.parametrize(("leaver", "stayer"), [(RED, PINK), (PINK, RED)])
def test_it_does_not_vote_for_one_who_left_while_the_model_thought(leaver, stayer):
    model = Hung()
    table = Table(players=4, model=model).begin()
    table.kill(RED, GREEN)
    table.call(BLUE)
    while not any(prompt.choices for prompt in model.prompts) and not table.votes:
        table.step()
    table.change(leaver, left=True)
    assert table.hold()[BLUE] in (stayer, None)


def test_the_dead_keep_quiet():
    table = meeting(bots=(GREEN,))
    table.play(80)
    assert not table.said + table.cast


def test_the_end_of_the_game_cancels_the_model():
    model = Hung()
    table = meeting(model=model)
    while not model.open:
        table.step()
    table.stage, table.meeting = Stage.OVER, None
    table.step()
    assert model.open == 0


def test_the_model_settles_a_close_vote_and_is_shown_the_evidence():
    model = Picks()
    table = Table(players=4, model=model).begin()
    table.kill(RED, GREEN)
    table.call(PINK)
    table.hold()
    [(_, _, vote)] = table.cast
    assert set(vote.thought.prompt.choices) == {"Red", "Pink"}
    assert table.roster[vote.target].name == vote.thought.reply == vote.thought.prompt.choices[-1]
    assert "Only 3 of us" in vote.thought.prompt.messages[-1].content


def test_the_model_is_not_asked_about_a_clear_vote():
    model = Picks()
    table = meeting(model=model)
    table.say(PINK, "i saw red kill green")
    table.say(ORANGE, "red vented too")
    assert table.hold() == {BLUE: RED}
    assert not any(prompt.choices for prompt in model.prompts)


def test_odd_names_are_told_apart():
    table = meeting(names=["skip", "Red", "Al", "Alice", "", "Red"])
    table.say(PINK, "skip vented in nav")
    table.say(ORANGE, "i saw skip vent too")
    assert table.hold() == {BLUE: RED}


@pytest.mark.parametrize(("typed", "seat"), [("al", 0), ("alice", 5), ("red", 6), ("black", 6)])
def test_a_name_beats_a_longer_name_and_a_colour(typed, seat):
    table = meeting(names=["Al", "Bo", "Cy", "Di", "Ed", "Alice", "Red"])
    table.say(PINK, f"{typed} vented in nav")
    table.say(ORANGE, f"i saw {typed} vent too")
    assert table.hold() == {BLUE: seat}


def test_lines_past_the_limit_cost_no_thought():
    table = meeting()
    for _ in range(MOST_LINES):
        table.tell(percepts.Heard(RED, "why?"))
    table.step()
    memory = table.brains[BLUE].strategy.memory
    news = memory.news
    table.say(RED, "why?")
    assert memory.news == news


def test_a_flood_buries_nothing_and_proves_nothing():
    table = meeting()
    table.say(PINK, "i saw red kill green")
    table.say(YELLOW, "red vented")
    for n in range(3000):
        table.tell(percepts.Heard(RED, f"orange is sus {n}"))
    assert table.hold() == {BLUE: RED}
    assert len(table.brains[BLUE].strategy.memory.meeting.chat.lines) < 80


def test_memory_is_no_larger_after_fifty_games():
    table, sizes = Table(discussion_time=0, voting_time=1), []
    for game in range(50):
        table.begin()
        table.call(PINK)
        table.say(PINK, f"red sus {game}")
        table.say(ORANGE, f"why {game}")
        table.hold()
        table.close()
        table.stage = Stage.LOBBY
        table.step()
        brain = table.brains[BLUE]
        assert brain.strategy is None
        sizes.append(len(pickle.dumps(brain)))
    assert sizes[-1] < 1.05 * sizes[25]


def test_the_same_seed_says_the_same():
    def transcript(seed):
        table = meeting(bots=(RED, BLUE, PINK), seed=seed)
        table.hold()
        return table.said, table.cast

    assert transcript(1) == transcript(1) != transcript(2)


LINES = [
    *("red vented", "blue killed green", "where", "blue where were you", "why blue", "skip"),
    *("i was in elec with red", "body in nav", "nvm", "vote pink", "hi blue", "!help", "\0", ""),
]
SEATS = st.integers(0, 6)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.tuples(SEATS, st.none() | st.sampled_from(LINES)), max_size=12))
def test_anyone_may_say_anything_or_leave(happenings):
    table = meeting(bots=(RED, BLUE), impostors=(RED, YELLOW), discussion_time=0, voting_time=30)
    table.play(5)
    for seat, text in happenings:
        if text is not None:
            table.say(seat, text, then=1.5)
        elif seat not in table.brains:
            table.change(seat, left=True)
            table.votes = {voter: target for voter, target in table.votes.items() if target != seat}
    assert set(table.hold()) == {RED, BLUE}
    table.close()
    assert all(0 <= chance <= 1 for chance in table.suspicion(BLUE).values())
