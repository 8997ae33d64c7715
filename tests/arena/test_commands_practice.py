import io

import pytest
from rich.console import Console

from crewmate.events import Chatted
from game_state import GameState, Player
from gamenight.arena.match import Match, Setup
from gamenight.arena.narrator import Narrator
from gamenight.commands import main
from gamenight.recording.files import default_folder


def test_a_fast_practice_tells_a_whole_game_and_records_it(capsys):
    assert main(["practice", "--fast", "--seed", "2", "--players", "4", "--map", " Mira"]) == 0
    told = capsys.readouterr().out
    assert "starts on mira, with 4 players" in told
    assert "Game over" in told
    assert len(list(default_folder().iterdir())) == 1


def test_the_arena_reports_in_words(capsys):
    assert main(["arena", "--games", "1", "--players", "4", "--crew", "Random"]) == 0
    assert capsys.readouterr().out.startswith("1 of 1 games finished, with 0 violations")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("practice --fast --open 1", "Leave one out"),
        ("practice --players 4 --open 4", "no seat"),
        ("practice --game-version 3", "not supported"),
        ("arena --games 1 --model absent", "not ready"),
    ],
)
def test_what_cannot_work_is_refused_with_its_cause(words, cause, capsys):
    assert main(words.split()) == 1
    assert cause in capsys.readouterr().err


def test_a_players_text_is_neither_markup_nor_a_terminal_command():
    screen = io.StringIO()
    state = GameState(players={0: Player(0, "[red]Al")})
    Narrator(Console(file=screen)).tell(state, Chatted(0, "[/bold] :smile: \x1b[2J\nx", False))
    assert screen.getvalue() == "lobby    [red]Al: [/bold] :smile: \ufffd[2J\ufffdx\n"


def test_a_player_who_leaves_the_lobby_is_named():
    screen, match = io.StringIO(), Match(Setup(players=5))
    match.host.observers.append(Narrator(Console(file=screen)).tell)
    match.run(seconds=2)
    match.leave(3)
    match.run(seconds=1)
    assert screen.getvalue() == f"lobby  {match.bots[3].character.name} left\n"
