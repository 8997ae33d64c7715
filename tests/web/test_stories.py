"""What is recorded of a game, and what the library makes of it."""

import gzip
import json
import os
import queue
import subprocess
import sys
import time
from collections import Counter

import pytest
import requests
from viewer_rig import (
    NAME,
    ROOT,
    eventful_game,
    made_up,
    of_kind,
    play_out,
    recorded_match,
    watching,
    write_recording,
    written,
)

from crewmate import events
from crewmate.errors import UserError
from crewmate.llm import NoModel
from game_state import CREW_WINS
from gamenight.arena.match import Match, Setup
from gamenight.commands import main
from gamenight.recording.files import default_folder, line_of
from gamenight.web.library import INDEX, Library
from gamenight.web.show import recording
from gamenight.web.standings import leaderboard
from gamenight.web.tale import SEALED_FOR, Tale

PUBLIC_KEYS = {
    *("began", "live", "sealed", "problem", "records", "games", "unread", "standings"),
    *("kind", "t", "map", "players", "id", "name", "color", "player", "played_by"),
    *("body", "text", "ejected", "seconds", "meetings", "crew_won"),
}


def only_story(folder, **options):
    library = Library(folder, **options)
    return library.story(*library.names())


def keys_in(value):
    if isinstance(value, dict):
        return set(value) | keys_in(list(value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize("leaver", [None, 1])
def test_the_story_is_what_the_host_saw_even_if_the_narrator_leaves(tmp_path, leaver):
    with recorded_match(tmp_path, played_by={0: None}) as match:
        match.run(until=lambda: match.state.meeting)
        if leaver:
            match.leave(leaver)
        play_out(match)
    game, records = match.result().games[0], only_story(tmp_path)["records"]
    seen = [event for _, event in game.events]

    kills = [[e.killer, e.victim] for e in seen if isinstance(e, events.Killed)]
    assert [r["players"] for r in records if r.get("type") == "kill"] == kills != []
    ejected = [e.ejected for e in seen if isinstance(e, events.VotingEnded)]
    assert [r["ejected"] for r in records if r["kind"] == "result"] == ejected
    votes = Counter(e.voter for e in seen if isinstance(e, events.Voted))
    assert Counter(r["player"] for r in records if r["kind"] == "vote") == votes
    lines = Counter(e.text for e in seen if isinstance(e, events.Chatted))
    assert Counter(r["text"] for r in records if r["kind"] == "line") <= lines
    assert [r["crew_won"] for r in records if r["kind"] == "ending"] == [game.ending in CREW_WINS]


def test_a_lie_comes_with_what_really_happened():
    lines = eventful_game()
    lies = [thought for thought in of_kind(lines, "thought") if thought["verdict"] == "false"]
    assert all(lie["really"] for lie in lies)
    told = {fact["text"] for lie in lies for fact in lie["really"] if " killed " in fact["text"]}
    assert told <= {deed["text"] for deed in of_kind(lines, "deed")}


@pytest.mark.parametrize("guest", ["person", "agent", None])
def test_a_game_with_a_guest_is_sealed_until_it_ends(tmp_path, guest):
    with recorded_match(tmp_path, played_by={3: guest}) as match:
        match.run(until=lambda: match.state.meeting and match.state.meeting.votes)
        match.run(seconds=1)
        written(tmp_path, "vote")
        library = Library(tmp_path)
        story, (games, _) = library.story(*library.names()), library.summaries()
        assert story["sealed"]
        assert {r["kind"] for r in story["records"]} <= {
            "cast",
            "plays",
            "meeting",
            "line",
            "result",
        }
        assert keys_in([story, games]) <= PUBLIC_KEYS
        assert leaderboard(games) == []
        assert "thought" in {r["kind"] for r in only_story(tmp_path, spoilers=True)["records"]}
        play_out(match)
    assert "places" in {r["kind"] for r in library.story(*library.names())["records"]}
    kinds = Counter(standing.played_by for standing in leaderboard(library.summaries()[0]))
    assert kinds == {"bot": 8, guest or "person": 1}


def cast_of(*names, impostor):
    players = [
        {"id": seat, "name": name, "color": seat, "role": "?", "impostor": name == impostor}
        for seat, name in enumerate(names)
    ]
    return {"kind": "cast", "t": 0, "map": "skeld", "players": players}


def test_a_game_that_the_bots_left_stays_sealed_for_an_hour(tmp_path):
    ghost = {"kind": "line", "t": 5, "player": 1, "text": "it was Ann", "ghost": True}
    path = write_recording(tmp_path / NAME, made_up(cast_of("Ann", "Bo", impostor="Ann"), ghost))
    Library(tmp_path, spoilers=True).summaries()  # What it saw must not come out of the cache.
    with watching(tmp_path) as link:
        api = link.replace("/replays", "/api/recordings")
        sent = [requests.get(url).json() for url in (api, f"{api}/{NAME}")]
        assert keys_in(sent) <= PUBLIC_KEYS
        assert "it was Ann" not in json.dumps(sent)
        os.utime(path, (time.time() - SEALED_FOR,) * 2)
        assert "it was Ann" in requests.get(f"{api}/{NAME}").text


def test_a_sealed_game_shows_no_line_from_a_round(tmp_path):
    def line(text):
        return {"kind": "line", "t": 5, "player": 1, "text": text, "ghost": False}

    meeting = {"kind": "meeting", "t": 5, "player": 0, "body": None, "text": ""}
    story = [line("before"), meeting, line("hello"), {"kind": "round", "t": 5}, line("it was Ann")]
    write_recording(tmp_path / NAME, made_up(cast_of("Ann", "Bo", impostor="Ann"), *story))
    records = Library(tmp_path).story(NAME)["records"]
    assert [record["text"] for record in records if record["kind"] == "line"] == ["hello"]


def test_watch_explains_a_path_that_the_system_refuses(tmp_path, capsys):
    assert main(["watch", str(tmp_path / ("x" * 300))]) == 1
    assert "Cannot open" in capsys.readouterr().err


def test_only_the_folders_recordings_are_served(tmp_path):
    (tmp_path / "games").mkdir()
    for path in tmp_path / NAME, tmp_path / "games" / NAME, tmp_path / "games" / "other.jsonl.gz":
        write_recording(path, eventful_game())
    with watching(tmp_path / "games" / NAME) as link:
        api = link.replace("/replays", "/api/recordings")
        assert requests.get(api).json()["records"]
        assert requests.get(api, {"after": "-1"}).status_code == 400
        for other in "other.jsonl.gz", f"..%2F{NAME}":
            assert requests.get(api.replace(NAME, other)).status_code == 404


def test_the_leaderboard_counts_wins_by_side_and_the_crews_votes(tmp_path):
    for number, (impostor, crew_won) in enumerate([("Ann", True), ("Bo", False), ("Cy", None)]):
        result = {"kind": "result", "t": 1, "ejected": 0, "text": "", "votes": {0: 2, 1: 0, 2: 253}}
        ending = [] if crew_won is None else [{"kind": "ending", "t": 2, "crew_won": crew_won}]
        lines = made_up(cast_of("Ann", "Bo", "Cy", impostor=impostor), result, *ending)
        write_recording(tmp_path / f"{number}.jsonl.gz", lines)
    table = leaderboard(Library(tmp_path).summaries()[0])
    assert [(s.name, s.crew_wins, s.impostor_wins, s.games, s.accuracy) for s in table] == [
        ("Bo", 1, 1, 2, 1.0),
        ("Cy", 1, 0, 2, None),
        ("Ann", 0, 0, 2, 0.0),
    ]


@pytest.mark.parametrize(("hours_apart", "games"), [(0, 1), (1, 2)])
def test_a_game_that_two_processes_recorded_counts_once(tmp_path, hours_apart, games):
    """The second process comes in ten minutes after the first, and has a clock of its own."""
    for seat, (minute, clock) in enumerate([(0, 5000), (10, 70)]):
        header = {"format": 1, "began": f"2026-01-01T{20 + seat * hours_apart}:{minute:02}:00Z"}
        lines = made_up(
            {"kind": "seat", "seat": 0, "played_by": "bot", "character": {"persona": None}},
            {"kind": "steps", "seat": 0, "steps": [[clock, []]]},
            cast_of("Ann", "Bo", "Cy", impostor="Ann"),
            {"kind": "plays", "t": 0, "seat": 0, "player": seat},
            {"kind": "finish", "seat": 0, "t": clock + 700 - 60 * minute},
            {"kind": "ending", "t": 60, "crew_won": True},
        )
        write_recording(tmp_path / f"{seat}.jsonl.gz", [line_of("header", **header), *lines[1:]])
    table = leaderboard(Library(tmp_path).summaries()[0])
    assert sum(standing.games for standing in table) == 3 * games
    assert {s.name for s in table if s.played_by == "bot"} == {"Ann", "Bo"}


def test_one_match_with_two_recorders_is_one_game_of_bots():
    setup = Setup(seed=1, players=4)

    def make_bot(code, seat, hosting):
        recorder = theirs if seat == 3 else ours
        return recorder.bot(code, setup.character(seat), NoModel(), hosting=hosting)

    with (
        recording(print, {}, keep=True, watch=False) as ours,
        recording(print, {}, keep=True, watch=False) as theirs,
    ):
        play_out(Match(setup, make_bot))
    games, _ = Library(default_folder()).summaries()
    assert len(games) == 2
    assert [(s.played_by, s.games) for s in leaderboard(games)] == [("bot", 1)] * 4


def test_a_finished_game_is_read_for_the_list_only_once(tmp_path, monkeypatch):
    write_recording(tmp_path / NAME, eventful_game())
    assert Library(tmp_path).summaries(seconds=0) == ([], 1)
    first = Library(tmp_path).summaries()
    monkeypatch.delattr(Tale, "catch_up")
    assert Library(tmp_path).summaries() == first


def test_a_deleted_recording_leaves_no_name_in_the_index(tmp_path):
    path = write_recording(tmp_path / NAME, eventful_game())
    (game,), _ = Library(tmp_path).summaries()
    assert game["players"][0]["name"] in (tmp_path / INDEX).read_text()
    path.unlink()
    Library(tmp_path).summaries()
    assert (tmp_path / INDEX).read_text() == "{}"


def test_a_growing_file_is_read_as_a_whole_one_is(tmp_path):
    data = gzip.compress(b"".join(eventful_game()), 1)
    library, records = Library(tmp_path), []
    for start in range(0, len(data), 30_001):
        with (tmp_path / NAME).open("ab") as file:
            file.write(data[start : start + 30_001])
        records += library.story(NAME, after=len(records))["records"]
    assert records == only_story(tmp_path)["records"]


def test_bad_files_give_what_they_can_and_never_break_the_list(tmp_path):
    lines = eventful_game()
    whole, half = gzip.compress(b"".join(lines), 1), len(lines) // 2
    files = {
        "whole": whole,
        "cut": whole[: len(whole) // 2],
        "flipped": whole[:-9000] + bytes(byte ^ 0x55 for byte in whole[-9000:]),
        "bad line": gzip.compress(b"".join([*lines[:half], b'{"kind":"line","t":1e999}\n']), 1),
        "bad cast": gzip.compress(b"".join(made_up({"kind": "cast", "t": 0, "players": 3}))),
        "empty": b"",
        "text": b"dear diary",
        "newer": gzip.compress(b'{"kind":"header","format":99}\n'),
    }
    for name, data in files.items():
        (tmp_path / f"{name}.jsonl.gz").write_bytes(data)
    (tmp_path / "folder.jsonl.gz").mkdir()
    library = Library(tmp_path)
    games = {game["name"].split(".")[0]: game for game in library.summaries()[0]}

    assert games.keys() == {*files, "folder"}
    assert {name for name, game in games.items() if not game["problem"]} == {"whole", "cut"}
    for name in "cut", "flipped", "bad line":
        assert len(library.story(f"{name}.jsonl.gz")["records"]) > 100
    with pytest.raises(UserError, match="format 99"):
        library.story("newer.jsonl.gz")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "Cannot open"), (b"hi", "not a recording"), (gzip.compress(*made_up()), "no game")],
    ids=["missing", "text", "header only"],
)
def test_watch_names_what_is_wrong_with_a_file(tmp_path, capsys, content, cause):
    if content:
        (tmp_path / NAME).write_bytes(content)
    assert main(["watch", str(tmp_path / NAME)]) == 1
    assert cause in capsys.readouterr().err


def test_a_game_that_is_not_kept_can_be_watched_and_leaves_nothing(monkeypatch):
    monkeypatch.setattr("gamenight.web.show.LAST_LOOK", 0)
    setup, said = Setup(), queue.Queue()
    with recording(said.put, {}, keep=False, watch=True) as recorder:
        site = said.get(timeout=30).split()[-1].removesuffix("/live")
        match = Match(
            setup,
            lambda code, seat, hosting: recorder.bot(
                code, setup.character(seat), NoModel(), hosting=hosting
            ),
        )
        match.run(until=lambda: match.state.ship)
        match.run(seconds=2)
        folder = recorder.paths[0].parent
        written(folder, "places")
        name = requests.get(f"{site}/api/live").json()["name"]
        assert requests.get(f"{site}/api/recordings/{name}").json()["live"]
    assert not folder.exists()
    assert not default_folder().exists()


def test_playing_does_not_import_the_web_server():
    check = "import sys, gamenight.commands.play; assert 'aiohttp' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0
