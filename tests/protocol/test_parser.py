from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import (
    CAPTURES,
    CODE,
    MANAGER,
    MEETING,
    SHIP,
    Scene,
    call,
    character_spawn,
    client_of,
    control_of,
    data,
    host_spawn,
    info_spawn,
    start_packets,
)

from among_us_protocol import MOST_OBJECTS, RETRY_FOR, ProtocolParser
from crewmate import events
from crewmate.maps import Ride, load_map
from crewmate.wire import messages as wire
from crewmate.wire import objects, rpcs, systems
from crewmate.wire.codec import encode, frame
from game_state import CHAT_HISTORY, Ballot, GamePhase, GameState, PlayerRole, Role, System
from gamenight.recording.datagrams import read_datagrams


def test_the_tutorials_names_describe_the_game():
    scene = Scene(players=3)
    state = scene.state
    assert (state.my_player_id, state.my_role, state.phase) == (
        1,
        PlayerRole.UNKNOWN,
        GamePhase.LOBBY,
    )
    scene.receive(*start_packets([Role.CREWMATE, Role.PHANTOM, Role.ENGINEER]))
    scene.kill(1, 2)
    scene.hear(call(0, rpcs.SendChat("hi")))
    assert (state.my_role, state.phase) == (PlayerRole.IMPOSTOR, GamePhase.TASKS)
    assert state.get_player_names() == ["P0", "P1", "P2"]
    assert state.get_alive_player_names() == ["P0", "P1"]
    assert [player.name for player in state.get_dead_players()] == ["P2"]
    assert list(state.chat_messages) == [{"sender": "P0", "message": "hi"}]
    state.reset_for_new_game()
    assert (state.players, state.my_role, state.game_code) == ({}, PlayerRole.UNKNOWN, CODE)


def test_messages_that_overtake_their_object_are_retried():
    scene = Scene(players=2)
    scene.hear(call(2, rpcs.SetName(0, "Late")))
    scene.hear(character_spawn(2))
    scene.wait(1)
    scene.hear(info_spawn(2))
    assert scene.state.players[2].name == "Late"
    assert not scene.parser.skipped


def test_a_message_whose_object_never_comes_is_counted():
    scene = Scene(players=2)
    scene.hear(call(2, rpcs.SetName(0, "Late")))
    scene.wait(RETRY_FOR + 1)
    scene.hear(info_spawn(2), character_spawn(2))
    assert scene.state.players[2].name == ""
    assert scene.parser.skipped.total() == 1


def test_bad_messages_are_counted_and_the_rest_of_the_datagram_applies():
    scene = Scene()
    bad = frame(99, b"?") + frame(2, b"\1\xf0") + frame(2, b"\1\x0d\x7fcut")
    good = wire.INNER.write((call(0, rpcs.SendChat("still here")),))
    payload = frame(77, b"") + frame(5, CODE.to_bytes(4, "little", signed=True) + bad + good)
    assert scene.parser.parse_message(payload) == [events.Chatted(0, "still here", False)]
    assert list(scene.parser.skipped) == [
        "unknown message 77",
        "unknown game data 99",
        "unknown RPC 240",
        "Rpc: cut short",
    ]


def test_a_bad_ship_system_does_not_hide_the_next():
    scene = Scene.playing()
    update = frame(System.REACTOR, b"?") + frame(200, b"") + frame(System.COMMS, b"\1")
    assert scene.hear(wire.Data(SHIP, update)) == [events.Sabotaged(System.COMMS)]
    assert scene.parser.skipped.total() == 2


def test_movement_ignores_old_points_and_crosses_the_wrap():
    scene = Scene()
    player = scene.state.players[0]
    for sequence, x in ((30000, 1), (60000, 2), (65535, 3), (65000, 4)):
        movement = objects.Movement(sequence, (0j, 0j, complex(x)))
        scene.hear(wire.Data(control_of(0) + 2, encode(movement)))
    assert (round(player.position.real), player.sequence) == (3, 1)


def test_a_meeting_follows_the_lobbys_clock():
    scene = Scene.playing(Role.IMPOSTOR, discussion_time=30)
    scene.kill(0, 4)
    assert scene.meet(caller=2, body=4) == [events.MeetingCalled(2, 4)]
    scene.wait(39)
    assert scene.state.phase is GamePhase.DISCUSSION
    scene.wait(1.1)
    assert scene.state.phase is GamePhase.VOTING
    scene.hear(wire.Rpc(MEETING, rpcs.VotingComplete(((1, 3), (2, 3)), 3, False, False, 0)))
    assert not scene.state.players[3].is_alive
    scene.hear(wire.Rpc(MEETING, rpcs.CloseMeeting()))
    assert (scene.state.phase, scene.state.bodies) == (GamePhase.TASKS, [])
    assert scene.state.me.position == load_map("skeld").spawn_point(1, 5, meeting=True)


def test_the_voting_screen_may_overtake_the_report():
    scene = Scene.playing()
    scene.hear(host_spawn(objects.MEETING, MEETING))
    scene.hear(call(2, rpcs.StartMeeting(rpcs.NOBODY)))
    assert (scene.state.meeting.caller, scene.state.meeting.net_id) == (2, MEETING)
    assert (scene.state.meetings, scene.state.players[2].emergencies_used) == (1, 1)


@pytest.mark.parametrize("cleared_by", ["the host", "the leaver"])
def test_our_vote_can_be_cleared(cleared_by):
    scene = Scene.playing()
    scene.meet()
    areas = ((0, objects.VoteArea(Ballot.SKIP)), (1, objects.VoteArea(Ballot.NOT_YET)))
    scene.hear(wire.Rpc(MEETING, rpcs.CastVote(1, 3)))
    scene.hear(wire.Data(MEETING, encode(objects.MeetingHud(areas))))
    assert scene.state.meeting.votes == {1: 3, 0: Ballot.SKIP}
    if cleared_by == "the host":
        scene.hear(wire.Rpc(MEETING, rpcs.ClearVote()))
    else:
        scene.leave(3)
    assert scene.state.meeting.votes == {0: Ballot.SKIP}


def test_a_late_message_does_not_bring_the_old_host_back():
    scene = Scene()
    assert events.HostChanged(client_of(2)) in scene.leave(0, host=2)
    scene.receive(wire.PlayerJoined(CODE, 99, client_of(0), wire.Profile("New")))
    assert scene.state.host_id == client_of(2)


def test_a_seat_can_be_taken_before_news_that_it_was_given_up():
    scene = Scene()
    scene.hear(info_spawn(3, client=99))
    scene.hear(wire.Despawn(100000 + client_of(3)))
    scene.leave(3)
    assert (scene.state.players[3].client_id, scene.state.players[3].disconnected) == (99, False)


def test_quick_chat_becomes_text():
    scene = Scene()
    (said,) = scene.hear(call(0, rpcs.SendQuickChat(rpcs.QuickPlayer(3))))
    assert said.text == "P3"


def test_nothing_of_a_game_applies_after_its_end():
    scene = Scene.playing(Role.IMPOSTOR)
    assert scene.receive(wire.EndGame(CODE, 3), wire.EndGame(CODE, 3)) == [events.GameOver(3)]
    assert scene.kill(0, 1) + scene.receive(wire.StartGame(CODE)) == []


def test_a_hide_and_seek_lobby_is_recognised():
    scene = Scene()
    options = bytes.fromhex("000a") + frame(0, b"\2" + bytes(40))
    scene.hear(host_spawn(objects.SEEKING_MANAGER, MANAGER + 50, frame(5, options)))
    assert scene.state.options.hide_and_seek


def test_a_map_from_a_later_version_still_gives_a_game():
    scene = Scene(map_id=9)
    scene.receive(wire.StartGame(CODE), data(host_spawn(40, SHIP)))
    assert scene.system(System.LIGHTS, systems.Lights(3, 1)) == [events.Sabotaged(System.LIGHTS)]
    assert scene.state.ship.map_id == 9


@pytest.mark.parametrize(
    ("map_id", "system", "broken", "mended"),
    [
        (0, 3, systems.Reactor(30.0), systems.Reactor()),
        (0, 8, systems.Oxygen(30.0, (1,)), systems.Oxygen()),
        (0, 14, systems.Comms(True), systems.Comms()),
        (1, 14, systems.TwinComms((), (0,)), systems.TwinComms()),
        (2, 21, systems.Reactor(60.0), systems.Reactor()),
        (4, 58, systems.Crash(90.0), systems.Crash()),
        (5, 57, systems.Mixup(1, 10.0), systems.Mixup()),
    ],
)
def test_sabotages(map_id, system, broken, mended):
    scene = Scene.playing(map_id=map_id)
    assert scene.system(system, broken) + scene.system(system, broken) == [events.Sabotaged(system)]
    assert scene.system(system, mended) == [events.Repaired(system)]


def test_skeld_doors_change_by_mask():
    scene = Scene.playing()
    scene.system(System.DOORS, systems.ChangedDoors(0b1001, (False, False)))
    scene.system(System.DOORS, systems.ChangedDoors(0b0011, (True, False)))
    assert scene.state.ship.shut_doors == {1, 3}


def test_a_flood_does_not_grow_the_state():
    scene = Scene()
    for number in range(3000):
        scene.hear(call(0, rpcs.SendChat("spam")), host_spawn(objects.LOBBY, 1000 + number))
    assert len(scene.state.chat_messages) == CHAT_HISTORY
    assert len(scene.state.objects) == MOST_OBJECTS


@given(st.binary(max_size=60))
def test_any_bytes_as_game_data_are_applied_or_counted(inner):
    scene = Scene.playing()
    for tag in (1, 2, 4):
        scene.parser.parse_message(frame(5, bytes(4) + frame(tag, inner)))
    assert scene.hear(call(4, rpcs.SendChat("ok")), call(3, rpcs.SendChat("ok")))


@pytest.mark.parametrize("seed", range(5))
def test_a_damaged_capture_never_raises(seed):
    rng, parser = Random(seed), ProtocolParser(GameState())
    for datagram in read_datagrams(CAPTURES / "airship_15_roles_lossy.jsonl"):
        payload = bytearray(datagram.packet.payload if datagram.news else b"")
        if payload and rng.random() < 0.3:
            payload[rng.randrange(len(payload))] = rng.randrange(256)
        parser.advance(datagram.t)
        parser.parse_message(bytes(payload))
    assert parser.skipped


def boarding(map_id, kind, forward=True, seat=2):
    """A game in which the player in `seat` has just begun a ride, and that ride."""
    scene = Scene.playing(map_id=map_id)
    links = load_map({systems.AIRSHIP: "airship", systems.FUNGLE: "fungle"}[map_id]).links
    ride = Ride(next(link for link in links if link.kind == kind), forward)
    scene.move(seat, ride.start)
    if kind == "platform":
        scene.system(System.PLATFORM, systems.Platform(1, control_of(seat), forward))
    elif kind == "zipline":
        scene.hear(call(seat, rpcs.UseZipline(not forward)))
    else:
        scene.hear(call(seat, rpcs.ClimbLadder(99, 1), part=1))
    return scene, ride


@pytest.mark.parametrize("forward", [True, False])
@pytest.mark.parametrize(
    ("map_id", "kind"),
    [(systems.AIRSHIP, "ladder"), (systems.AIRSHIP, "platform"), (systems.FUNGLE, "zipline")],
)
def test_a_rider_who_then_stands_still_is_at_the_far_end(map_id, kind, forward):
    scene, ride = boarding(map_id, kind, forward)
    scene.move(2, ride.start + 0.1)  # A step that the ride's start overtook.
    scene.wait(ride.seconds - 0.1)
    assert abs(scene.state.players[2].position - ride.start) < 0.2
    scene.wait(0.2)
    assert scene.state.players[2].position == ride.end


def test_a_riders_own_steps_count_for_more_than_the_time_of_the_ride():
    scene, ride = boarding(systems.AIRSHIP, "ladder")
    scene.move(2, ride.end + 2)
    scene.wait(ride.seconds + 1)
    assert abs(scene.state.players[2].position - (ride.end + 2)) < 0.01


def test_our_own_ride_ends_only_with_our_step():
    scene, ride = boarding(systems.AIRSHIP, "ladder", seat=1)
    scene.wait(ride.seconds + 1)
    assert abs(scene.state.me.position - ride.start) < 0.01


def test_our_kill_does_not_land_us_in_the_wall_that_the_ghost_has_reached():
    scene, skeld, in_a_wall = (
        Scene.playing(Role.CREWMATE, Role.IMPOSTOR),
        load_map("skeld"),
        11.2 - 1.27j,
    )
    assert not skeld.on_floor(in_a_wall)
    scene.move(0, in_a_wall)
    scene.kill(1, 0)
    assert skeld.on_floor(scene.state.me.position)
    assert abs(scene.state.me.position - in_a_wall) < 2


def test_a_spawn_that_comes_after_its_player_left_makes_no_character():
    scene = Scene()
    scene.hear(info_spawn(7))
    scene.leave(7)
    scene.hear(character_spawn(7))
    assert control_of(7) not in scene.state.objects
