import pytest
from scenes import CAFETERIA, MEETING, Scene, call, control_of

from crewmate import actions
from crewmate.hands import Hands
from crewmate.maps import Trails, load_map
from crewmate.senses import percepts
from crewmate.senses.senses import Senses
from crewmate.wire import messages as wire
from crewmate.wire import rpcs, systems
from crewmate.wire.codec import rounded
from game_state import Ballot, Role, RoleOptions, System

CREW, IMPOSTOR = Role.CREWMATE, Role.IMPOSTOR
SKELD = load_map("skeld")
FAR_AWAY = SKELD.vents[0].stand
NEAR = CAFETERIA + 1


class Seat(Scene):
    senses = None
    trails = None

    def look(self):
        if self.senses is None:
            self.senses = Senses(self.state, self.state.me, True, self.trails)
            self.senses.look([])
        view = self.senses.look(self.events)
        self.events = []
        return view

    def sees(self):
        return {figure.who for figure in self.look().figures}

    def noticed(self, kind):
        return [percept for percept in self.look().percepts if isinstance(percept, kind)]


@pytest.mark.parametrize(
    ("role", "dark", "seen"),
    [(CREW, False, {0, 2, 3}), (CREW, True, {0, 3}), (IMPOSTOR, True, {0, 2, 3, 4})],
)
def test_sight_depends_on_the_role_and_the_lights(role, dark, seen):
    seat = Seat.playing(CREW, role)
    seat.move(2, CAFETERIA - 3j)
    seat.move(4, CAFETERIA - 6j)
    seat.system(System.LIGHTS, systems.Lights(dark, 0))
    assert seat.sees() == seen


@pytest.mark.parametrize(("role", "sees_the_map"), [(IMPOSTOR, True), (CREW, False)])
def test_an_impostor_knows_the_cooldown_of_doors_that_were_shut_already(role, sees_the_map):
    seat, all_shut = Seat.playing(IMPOSTOR, role, map_id=2), (False,) * 16
    seat.system(System.DOORS, systems.ManualDoors((), all_shut))
    seat.wait(40)
    cooldowns = (systems.RoomCooldown(7, 20.0), systems.RoomCooldown(8, -0.1))
    seat.system(System.DOORS, systems.ManualDoors(cooldowns, all_shut))
    assert seat.look().doors_ready_at == ({7: seat.state.now + 20} if sees_the_map else {})


def test_a_shut_door_hides_and_is_known_only_from_near():
    seat, door = Seat.playing(), SKELD.doors[0]
    seat.move(1, door.stands[0])
    seat.move(2, door.stands[1])
    assert 2 in seat.sees()
    seat.system(System.DOORS, systems.ChangedDoors(0b1, (False,)))
    assert 2 not in seat.sees()
    assert seat.look().shut_doors == {0}
    far = Seat.playing()
    far.move(1, FAR_AWAY)
    far.system(System.DOORS, systems.ChangedDoors(0b1, (False,)))
    assert far.look().shut_doors == set()


def test_the_vented_the_vanished_and_ghosts_are_unseen():
    seat = Seat.playing(IMPOSTOR, CREW, Role.PHANTOM)
    seat.kill(0, 3)
    seat.hear(call(0, rpcs.EnterVent(0), part=1), call(2, rpcs.StartVanish()))
    seat.move(0, NEAR)
    assert seat.sees() == {4}


def test_a_kill_out_of_sight_is_unknown_until_the_body_is_seen():
    seat = Seat.playing(IMPOSTOR)
    seat.move(3, FAR_AWAY)
    seat.kill(0, 3)
    view = seat.look()
    assert (view.percepts, view.bodies, view.roster[3].alive) == ((), (), True)
    seat.move(1, FAR_AWAY)
    view = seat.look()
    assert ([body.who for body in view.bodies], view.roster[3].alive) == ([3], False)


def test_a_disguised_killer_is_taken_for_the_disguise():
    seat = Seat.playing(Role.SHAPESHIFTER)
    seat.move(0, FAR_AWAY)
    seat.hear(call(0, rpcs.Shapeshift(control_of(4), True)))
    assert seat.noticed(percepts.SawShift) == []
    seat.kill(0, 3)
    assert [kill.killer for kill in seat.noticed(percepts.SawKill)] == [4]
    assert seat.sees() == {2, 4}


def test_nobody_is_recognised_in_a_mixup():
    seat = Seat.playing(map_id=5)
    seat.system(System.MIXUP, systems.Mixup(1, 10.0))
    assert seat.sees() == {None}


def test_only_impostors_know_their_partners():
    assert Seat.playing(IMPOSTOR, IMPOSTOR).look().allies == {0}
    view = Seat.playing(IMPOSTOR, CREW).look()
    assert not view.allies
    assert not any(figure.ally for figure in view.figures)


@pytest.mark.parametrize(("victims", "heard"), [((3,), []), ((3, 1), ["boo"])])
def test_only_the_dead_hear_ghosts(victims, heard):
    seat = Seat.playing(IMPOSTOR)
    for victim in victims:
        seat.kill(0, victim)
    seat.meet()
    seat.hear(call(3, rpcs.SendChat("boo")))
    assert [line.text for line in seat.noticed(percepts.Heard)] == heard


@pytest.mark.parametrize("secret", [False, True])
def test_votes_and_ejections_are_as_secret_as_the_lobby_says(secret):
    seat = Seat.playing(IMPOSTOR, anonymous_votes=secret, confirm_ejects=not secret)
    seat.meet()
    result = rpcs.VotingComplete(((0, Ballot.SKIP), (1, 0), (2, 0), (3, Ballot.MISSED)), 0, False)
    seat.hear(wire.Rpc(MEETING, result))
    (shown,) = seat.noticed(percepts.VotesShown)
    assert shown.votes == ({} if secret else {0: None, 1: 0, 2: 0})
    assert shown.tally == {0: 2, None: 1}
    seat.hear(wire.Rpc(MEETING, rpcs.CloseMeeting()))
    assert seat.noticed(percepts.Ejected) == [percepts.Ejected(0, None if secret else True)]


@pytest.mark.parametrize(("role", "knows"), [(Role.SCIENTIST, True), (CREW, False)])
def test_only_a_scientist_carries_vitals(role, knows):
    seat = Seat.playing(IMPOSTOR, role)
    seat.move(3, FAR_AWAY)
    seat.kill(0, 3)
    seat.look()
    seat.senses.use(actions.CheckVitals())
    assert seat.look().roster[3].alive is not knows


@pytest.mark.parametrize("shown", [True, False])
@pytest.mark.parametrize("task", [rpcs.PlayAnimation(6), rpcs.SetScanner(True, 1)], ids=repr)
def test_a_visual_task_is_seen_only_if_the_lobby_shows_them(task, shown):
    seat = Seat.playing(IMPOSTOR, visual_tasks=shown)
    seat.hear(call(2, task))
    assert {seen.who for seen in seat.noticed(percepts.SawVisualTask)} == ({2} if shown else set())


def test_a_noisemakers_death_is_heard_from_afar():
    seat = Seat.playing(IMPOSTOR, CREW, Role.NOISEMAKER)
    seat.move(2, FAR_AWAY)
    seat.kill(0, 2)
    (alarm,) = seat.look().percepts
    assert abs(alarm.position - FAR_AWAY) < 0.01


def test_no_alarm_is_heard_while_the_comms_are_down():
    seat = Seat.playing(IMPOSTOR, CREW, Role.NOISEMAKER)
    seat.system(System.COMMS, systems.Comms(True))
    seat.move(2, FAR_AWAY)
    seat.kill(0, 2)
    assert seat.look().percepts == ()


def test_a_vipers_victim_dissolves():
    seat = Seat.playing(Role.VIPER, roles={Role.VIPER: RoleOptions(1, 100, duration=15)})
    seat.kill(0, 2)
    assert seat.look().bodies
    seat.wait(16)
    assert not seat.look().bodies


def test_trails_are_learnt_only_from_walks_in_sight():
    seat, trails = Seat.playing(map_id=5), Trails()
    seat.trails = lambda name: trails
    here, there = -9 + 1j, 20 + 10j
    seat.move(1, here)
    for step in range(10):
        seat.move(2, here + step * 0.25)
        seat.move(3, there + step * 0.25)
        seat.look()
    assert trails.nearest(here + 1) is not None
    assert trails.nearest(there + 1) is None


def test_a_step_that_grazes_a_wall_is_not_rounded_into_it():
    polus, start, end = load_map("polus"), 21.4 - 22.1j, 21.8 - 22.0j
    edge = (start + (end - start) * n / 200_000 + n % 50 * 0.0001j for n in range(200_000))
    point = next(p for p in edge if polus.on_floor(p) and not polus.on_floor(rounded(p)))
    seat = Seat.playing(map_id=2)
    seat.look()
    seat.hear(*Hands(seat.state, seat.state.me, seat.senses).do(actions.Step((point,))))
    assert polus.on_floor(seat.state.me.position)
    assert abs(seat.state.me.position - point) < 0.005
