import pytest
from fuzz_targets import SEEDS, bot, hazel, parser, recording
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import CODE, call, data, lobby_packets

from agent import Bot
from crewmate.character import Character
from crewmate.journal import Journal
from crewmate.llm import NoModel
from crewmate.text import printable
from crewmate.wire import messages as wire
from crewmate.wire import rpcs
from game_state import Options

edits = st.lists(st.tuples(st.integers(0, 600), st.integers(0, 255)), max_size=8)


@pytest.mark.parametrize("target", [hazel, parser, bot, recording])
@settings(max_examples=150)
@given(st.data(), edits)
def test_a_damaged_input_breaks_nothing(target, draws, edits):
    blob = bytearray(draws.draw(st.sampled_from(SEEDS[target])))
    for place, value in edits:
        blob[place % len(blob)] = value
    target(bytes(blob))


@pytest.mark.parametrize(
    "text", ["\x1b[2J\x07", "a\r\nb", "\u202etxet", "\x9b31m", "\u2066x\u2028"]
)
def test_players_text_cannot_steer_a_terminal(text):
    assert printable(text).isprintable()
    player, journal, lines = Bot(CODE, Character("P1"), NoModel()), Journal(), []
    player.observers.append(lambda bot, turn: lines.extend(journal.entries(bot.state, turn)))
    renamed = data(call(1, rpcs.SetName(0, text)))
    player.step(0, [wire.to_client(*lobby_packets(2, 1, Options()), renamed)])
    player.step(1, [])
    assert lines[0].text == f"Joined lobby REDSUS as {printable(text)}"


def test_ordinary_text_in_any_script_is_untouched():
    assert printable("Zoë Жук 你好 שלום 😀") == "Zoë Жук 你好 שלום 😀"
