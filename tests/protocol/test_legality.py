import pytest
from scenes import CAFETERIA, CODE, MEETING, SHIP, Scene, call, client_of, control_of, data

from among_us_protocol import build_game_data
from crewmate.legality import CLAIM_LASTS, Legality
from crewmate.maps import load_map
from crewmate.wire import messages as wire
from crewmate.wire import rpcs
from game_state import Ballot, Role

CREW, IMPOSTOR = Role.CREWMATE, Role.IMPOSTOR
ON_A_VENT = load_map("skeld").vents[0].pos + 0.4j


def objection(scene, message, legality=None, viper_fixed=True):
    legality = legality or Legality(scene.state, "P1", viper_fixed)
    return legality.objection(build_game_data(CODE, scene.state.host_id, [message]))


def murder(victim, killer=1):
    return call(killer, rpcs.CheckMurder(control_of(victim)))


@pytest.mark.parametrize(
    ("role", "message", "words"),
    [
        (CREW, call(2, rpcs.CompleteTask(0)), "not this player's"),
        (CREW, call(1, rpcs.StartMeeting(255)), "not this player's"),
        (CREW, call(1, rpcs.SendChat("hi"), part=1), "not this player's"),
        (IMPOSTOR, call(1, rpcs.MurderPlayer(control_of(2), 1)), "not this player's"),
        (CREW, wire.Data(SHIP, b""), "only the host"),
        (CREW, wire.Data(control_of(2) + 2, b""), "not its own"),
        (CREW, wire.Spawn(2, -2, 0, ()), "not the host"),
        (CREW, wire.DeclarePlatform(99, 2), "another player"),
        (CREW, murder(2), "another role"),
        (CREW, wire.Rpc(SHIP, rpcs.CloseDoors(7)), "another role"),
        (CREW, call(1, rpcs.EnterVent(0), part=1), "another role"),
        (IMPOSTOR, call(1, rpcs.CheckVanish(10)), "another role"),
        (IMPOSTOR, call(1, rpcs.CheckShapeshift(1, True)), "another role"),
        (CREW, call(1, rpcs.CheckProtect(1)), "another role"),
        (CREW, call(1, rpcs.SnapTo(ON_A_VENT, 9), part=2), "lands on a vent"),
        (IMPOSTOR, call(1, rpcs.EnterVent(14), part=1), "unknown vent"),
        (CREW, call(1, rpcs.SetHat("hat_NoHat")), "after the roles"),
        (CREW, call(1, rpcs.SetStartCounter(1, 3)), "host's to count"),
        (IMPOSTOR, murder(0), "living crewmate"),
        (IMPOSTOR, call(1, rpcs.CompleteTask(0)), "not ours to finish"),
        (CREW, call(1, rpcs.CompleteTask(2)), "not ours to finish"),
        (CREW, call(1, rpcs.SendChat("psst")), "only in meetings"),
        (CREW, wire.Rpc(77, rpcs.CompleteTask(0)), "is gone"),
    ],
)
def test_refused(role, message, words):
    assert words in objection(Scene.playing(IMPOSTOR, role), message)


@pytest.mark.parametrize(
    ("role", "message"),
    [
        (IMPOSTOR, murder(2)),
        (Role.VIPER, murder(2)),
        (Role.ENGINEER, call(1, rpcs.EnterVent(0), part=1)),
        (Role.ENGINEER, call(1, rpcs.SnapTo(ON_A_VENT, 9), part=2)),
        (Role.PHANTOM, call(1, rpcs.CheckVanish(10))),
        (CREW, call(1, rpcs.CompleteTask(1))),
    ],
)
def test_allowed(role, message):
    assert objection(Scene.playing(CREW, role), message) is None


def test_a_wrong_address_is_refused():
    scene = Scene()
    legality = Legality(scene.state, "P1", True)
    broadcast = data(call(1, rpcs.CheckColor(1)))
    whispered = wire.GameDataTo(CODE, client_of(0), (call(1, rpcs.SendChat("hi")),))
    for root in (broadcast, whispered):
        assert "wrongly addressed" in legality.objection(wire.to_server(root))


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (rpcs.CheckName("Other"), "differs from the Hello"),
        (rpcs.CheckName("P_1"), "forbids"),
        (rpcs.CheckColor(18), "unknown colour"),
        (rpcs.SendChat("😀" * 51), "too long"),
        (rpcs.SendChat("x" * 1300), "too large"),
    ],
)
def test_refused_in_the_lobby(request_, words):
    assert words in objection(Scene(), call(1, request_))


@pytest.mark.parametrize(
    "message", [murder(2), call(1, rpcs.EnterVent(0), part=1), wire.Rpc(SHIP, rpcs.CloseDoors(7))]
)
def test_a_viper_holds_back_on_an_old_server(message):
    assert "another role" in objection(Scene.playing(CREW, Role.VIPER), message, viper_fixed=False)


@pytest.mark.parametrize(
    "hiding", [call(1, rpcs.StartVanish()), call(1, rpcs.EnterVent(0), part=1)], ids=["air", "vent"]
)
def test_nobody_is_killed_from_hiding(hiding):
    scene = Scene.playing(CREW, Role.PHANTOM)
    scene.hear(hiding)
    assert "from here" in objection(scene, murder(2))


def test_lines_are_three_seconds_apart():
    scene, line = Scene(), call(1, rpcs.SendChat("hi"))
    scene.hear(line)
    scene.wait(2.9)
    assert "too soon" in objection(scene, line)
    scene.wait(0.2)
    assert objection(scene, line) is None


def test_one_vote_in_its_time_for_a_living_player():
    def vote(choice, voter=1):
        return wire.Rpc(MEETING, rpcs.CastVote(voter, choice))

    scene = Scene.playing(IMPOSTOR)
    scene.kill(0, 4)
    scene.meet()
    assert "not open" in objection(scene, vote(Ballot.SKIP))
    scene.wait(26)
    assert "cannot be voted for" in objection(scene, vote(4))
    assert "another player's name" in objection(scene, vote(0, voter=2))
    assert objection(scene, vote(0)) is None
    scene.hear(vote(0))
    assert "have voted" in objection(scene, vote(2))


def test_a_kill_keeps_to_range_and_cooldown_and_is_asked_for_once():
    scene = Scene.playing(CREW, IMPOSTOR, kill_cooldown=20.0)
    scene.move(2, CAFETERIA + 1.9)
    assert "out of reach" in objection(scene, murder(2))
    scene.hear(murder(3))
    assert "not ready" in objection(scene, murder(3))
    scene.kill(1, 3)
    scene.wait(19)
    assert "not ready" in objection(scene, murder(4))
    scene.wait(1)
    assert objection(scene, murder(4)) is None
    assert "living crewmate" in objection(scene, murder(3))
    scene.leave(4)
    assert "living crewmate" in objection(scene, murder(4))


def test_an_unanswered_kill_is_not_followed_by_another_within_half_a_cooldown():
    scene = Scene.playing(CREW, IMPOSTOR, kill_cooldown=40.0)
    scene.hear(murder(2))
    scene.wait(24)  # The request may have been 5 s on its way.
    assert "not ready" in objection(scene, murder(3))
    scene.wait(3)
    assert objection(scene, murder(3)) is None


@pytest.mark.parametrize("net_id", [SHIP, MEETING])
def test_the_host_tells_everyone_of_the_ship_and_the_meeting(net_id):
    scene, news = Scene.playing(me=0), wire.Data(net_id, b"")
    scene.meet()
    assert objection(scene, news) is None
    whispered = wire.to_server(wire.GameDataTo(CODE, client_of(1), (news,)))
    assert "must go to all" in Legality(scene.state, "P0", True).objection(whispered)


def test_an_engineer_who_has_just_died_does_not_vent():
    scene = Scene.playing(IMPOSTOR, Role.ENGINEER)
    scene.kill(0, 1)
    assert "the dead" in objection(scene, call(1, rpcs.EnterVent(0), part=1))


def test_of_two_impostors_at_one_victim_only_the_lower_id_kills_and_not_at_once():
    verdicts = {}
    for me in (1, 2):
        scene = Scene.playing(CREW, IMPOSTOR, IMPOSTOR, me=me)
        legality = Legality(scene.state, f"P{me}", True)
        verdicts[me] = []
        for _ in range(int(CLAIM_LASTS * 2) + 2):
            legality.watch_partners()
            verdicts[me].append(objection(scene, murder(3, killer=me), legality) is None)
            scene.wait(0.5)
    assert (verdicts[1][0], verdicts[1][-1]) == (False, True)
    assert not any(verdicts[2])
