"""Awkward names, and guests who come and go at awkward moments."""

import asyncio
from random import Random

import pytest
from lobbies import hosted, until
from seat_games import Game, house, person, setup_for, site
from views import plain_view

from crewmate import actions
from crewmate.doorway import Doorway
from crewmate.senses import percepts
from crewmate.senses.view import MeetingView, Member, Options, Role
from gamenight.crowd import crowd
from gamenight.practice.server.udp import serve
from gamenight.web.seats import hall, person_seat
from gamenight.web.seats.api import aliases
from gamenight.web.seats.hall import Hall
from gamenight.web.seats.lobby_table import LobbyTable
from gamenight.web.seats.minutes import Minutes
from gamenight.web.seats.person_seat import PersonSeat
from gamenight.web.seats.practice_table import PracticeTable
from gamenight.web.seats.sightings import Sightings

MEETING = MeetingView(0, None, 0.0, 0.0, 0.0, 99.0, frozenset(), False)


def roster_of(*names):
    return {seat: Member(seat, name, seat, True, False) for seat, name in enumerate(names)}


def new_person(name="Sam"):
    return PersonSeat(name, Random(0))


@pytest.mark.parametrize(
    ("choice", "target"),
    [("skip", None), ("SKIP", None), ("Skip (blue)", 1), ("al (green)", 2), ("AL (pink)", 3)],
)
def test_a_vote_goes_to_whom_it_was_meant_whatever_the_players_are_called(choice, target):
    view = plain_view(roster=roster_of("Sam", "Skip", "al", "AL"), meeting=MEETING)
    seat = new_person()
    seat.act(view)
    assert [each.name for each in seat.living()] == [
        "Sam",
        "Skip (blue)",
        "al (green)",
        "AL (pink)",
    ]
    seat.vote(choice)
    assert seat.act(view) == [actions.Vote(target)]


def test_an_agent_that_registers_as_skip_does_not_draw_the_skipped_votes():
    game = Game(("agent", Role.CREWMATE), ("agent", Role.CREWMATE), still=True, players=4)
    for seat, name in zip(game.seats, ("Skip", "my-agent"), strict=True):
        seat.account = seat.account._replace(name=name)
    in_game = aliases(game.table)
    assert [in_game(name) for name in ("skip", "MY-AGENT")] == ["skip", "Guest1"]


@pytest.mark.parametrize("steps", [0, 4, 30])
def test_the_game_starts_without_a_guest_who_leaves_before_the_deal(steps):
    table, seats = PracticeTable(house(), setup_for([], players=6), 0, 1), []
    for name in ("Sam", "Bo"):
        seats.append(new_person(name))
        table.sit(seats[-1])
    match = table.deal(None)
    for _ in range(steps):
        match.step()
    table.leave(seats[0])
    table.leave(seats[0])
    match.run(seconds=30, until=lambda: table.phase == "night")
    assert table.phase == "night"
    assert len(match.state.get_alive_players()) == 5


async def test_a_long_game_can_be_asked_about_when_it_ends(monkeypatch):
    monkeypatch.setattr(hall, "GAMES_KEPT", 2)
    async with site(lambda: PracticeTable(house(), setup_for([], players=4), 60, 1)) as web:
        long, seat = web.hall.sit("Sam", new_person)
        long.start_now(seat)
        for _ in range(3):
            short, seat = web.hall.sit("Bo", new_person)
            short.leave(seat)
            await web.hall.filed()
        long.stop()
        await web.hall.filed()
        assert [game["gameId"] for game in await web.call("/api/games/recent")] == [
            long.id,
            short.id,
        ]


async def test_a_seat_with_no_page_stops_knocking_at_a_full_lobby(monkeypatch):
    monkeypatch.setattr(person_seat, "GONE", 0.3)
    monkeypatch.setattr(crowd, "KNOCK_EVERY", 0.2)
    async with serve() as udp, hosted(udp.address, options=Options(max_players=1)) as lobby:
        tables = Hall(lambda: LobbyTable(house(), lobby.code, Doorway(udp.address)))
        table, seat = tables.sit("Sam", new_person)
        try:
            async with asyncio.timeout(10):
                await until(lambda: table.ending)
        finally:
            await tables.close()
    assert "away" in seat.notice


def test_a_meeting_is_minuted_once_if_another_seat_takes_over_with_its_own_clock():
    minutes = Minutes()
    for meeting in (MEETING, MEETING._replace(began_at=0.05), None, MEETING):
        minutes.observe(plain_view(roster=roster_of("Sam"), meeting=meeting))
    assert [entry["type"] for entry in minutes.entries] == ["meeting"] * 2


@pytest.mark.parametrize(
    ("role", "where", "told"),
    [
        (Role.IMPOSTOR, 0j, "You killed Bo"),
        (Role.IMPOSTOR, 2j, "Someone who looked like you killed Bo"),
        (Role.CREWMATE, 0j, "Someone who looked like you killed Bo"),
    ],
)
def test_a_seat_is_not_told_that_it_did_what_its_double_did(role, where, told):
    sightings, kill = Sightings(), percepts.SawKill(0, 1, where)
    sightings.observe(plain_view(roster=roster_of("Sam", "Bo"), role=role, percepts=(kill,)))
    assert sightings.deeds[0]["text"].startswith(told)


def test_a_ghost_that_drifts_over_the_airships_waiting_place_is_not_spawned_again():
    game = person(map_name="airship", still=True, players=4)
    game.do("spawn")
    puppet, start = game.seat.body, game.view.map.spawn.start
    ghost = game.view._replace(alive=False, now=game.view.now + 20)
    for position in (ghost.position, start + 0.5, start + 0.5):
        assert not puppet.act(ghost._replace(position=position), game.seat.outlook)
