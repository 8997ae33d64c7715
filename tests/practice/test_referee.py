"""Each rule passes a lawful act and catches the same act done wrongly."""

from random import Random

import pytest
from puppets import IMPOSTOR, STRIDE, Puppets

from crewmate import rules
from crewmate.wire import messages as wire
from crewmate.wire import rpcs
from crewmate.wire.systems import Touch
from game_state import Ballot, Kind, Role, RoleOptions, System
from gamenight.practice.network import Faults

OPEN_FLOOR = -1 + 5j  # In the Cafeteria, above the table.
CAFETERIA_DOORS = 2


@pytest.fixture
def game():
    return Puppets().started()


@pytest.mark.parametrize(("pace", "fouls"), [(1.0, set()), (1.15, {"speed"})])
def test_speed(game, pace, fouls):
    game.place(2, OPEN_FLOOR)
    game.walk(2, OPEN_FLOOR - 2j, STRIDE * pace)
    assert game.fouls() == fouls


def test_lawful_strides_sent_too_often_are_speeding(game):
    game.place(2, OPEN_FLOOR)
    game.move(2, *(OPEN_FLOOR - 1j * STRIDE * n for n in range(1, 20)))
    assert game.fouls() == {"speed"}


def test_a_teleport_is_speeding(game):
    game.place(2, OPEN_FLOOR)
    game.wait(3).move(2, OPEN_FLOOR - 1j)
    assert game.fouls() == {"speed"}


def test_a_snap_is_no_way_round(game):
    game.call(2, rpcs.SnapTo(OPEN_FLOOR, 500), Kind.TRANSFORM)
    assert game.fouls() == {"speed"}


def test_walls_stop_the_living_and_not_ghosts(game):
    for seat in (IMPOSTOR, 2, 3):
        game.place(seat, OPEN_FLOOR)
    game.kill(3)
    game.walk(3, OPEN_FLOOR + 4j, rules.GHOST_SPEED / 30)
    assert game.fouls() == set()
    game.walk(2, OPEN_FLOOR + 4j)
    assert game.fouls() == {"wall"}


def test_a_door_stops_players_only_while_it_is_shut(game):
    near, far = next(d for d in game.map.doors if d.system == CAFETERIA_DOORS).stands
    game.place(2, near)
    game.walk(2, far)
    assert game.fouls() == set()
    game.shut(CAFETERIA_DOORS)
    game.wait(1).walk(2, near)
    assert game.fouls() == {"door"}


@pytest.mark.parametrize(("gap", "fouls"), [(1.7, set()), (2.0, {"distance"})])
def test_kill_range(game, gap, fouls):
    game.place(IMPOSTOR, OPEN_FLOOR)
    game.place(2, OPEN_FLOOR - gap * 1j)
    game.kill(2)
    assert game.fouls() == fouls


@pytest.mark.parametrize(("pause", "fouls"), [(25, set()), (24, {"cooldown"})])
def test_kill_cooldown(game, pause, fouls):
    for seat in (IMPOSTOR, 2, 3):
        game.place(seat, OPEN_FLOOR)
    game.kill(2)
    game.wait(pause).kill(3)
    assert game.fouls() == fouls


def test_the_first_kill_waits_too():
    game = Puppets().started(wait=1)
    game.place(2, game.player(IMPOSTOR).position)
    game.kill(2)
    assert game.fouls() == {"cooldown"}


@pytest.mark.parametrize(("gap", "fouls"), [(4, set()), (7, {"distance"})])
def test_report_range(game, gap, fouls):
    game.place(IMPOSTOR, OPEN_FLOOR)
    game.place(2, OPEN_FLOOR)
    game.place(3, OPEN_FLOOR - gap * 1j)
    game.kill(2)
    game.call(3, rpcs.ReportDeadBody(2))
    assert game.fouls() == fouls


@pytest.mark.parametrize(
    ("wait", "off", "options", "fouls"),
    [
        (15, 0, {}, set()),
        (15, 2j, {}, {"distance"}),
        (5, 0, {}, {"cooldown"}),
        (15, 0, {"emergencies": 0}, {"cooldown"}),
    ],
)
def test_the_button(wait, off, options, fouls):
    game = Puppets(**options).started(wait)
    game.place(2, game.map.button.stand + off)
    game.call(2, rpcs.ReportDeadBody(rpcs.NOBODY))
    assert game.fouls() == fouls


@pytest.mark.parametrize(("off", "fouls"), [(0, set()), (2, {"distance"})])
def test_vent_reach(game, off, fouls):
    game.place(IMPOSTOR, game.map.vents[0].stand + off)
    game.call(IMPOSTOR, rpcs.EnterVent(0), Kind.PHYSICS)
    assert game.fouls() == fouls


@pytest.mark.parametrize("linked", [True, False])
def test_a_hop_needs_a_link(game, linked):
    vents = game.map.vents
    other = next(vent for vent in vents.values() if (vent.id in vents[0].links) == linked)
    game.place(IMPOSTOR, vents[0].stand)
    game.call(IMPOSTOR, rpcs.EnterVent(0), Kind.PHYSICS)
    game.call(IMPOSTOR, rpcs.SnapTo(other.pos + rules.VENT_STAND, 500), Kind.TRANSFORM)
    assert game.fouls() == (set() if linked else {"speed"})


@pytest.mark.parametrize(("console", "fouls"), [(0, set()), (1, {"distance"})])
def test_panel_reach(game, console, fouls):
    game.touch(IMPOSTOR, System.SABOTAGE, System.OXYGEN)
    game.place(2, game.map.panels[System.OXYGEN][0].stand)
    game.touch(2, System.OXYGEN, Touch.PRESS + console)
    assert game.fouls() == fouls


@pytest.mark.parametrize(
    ("share", "skipped", "off", "fouls"),
    [
        (1.0, 0, 0, set()),
        (0.1, 0, 0, {"task time"}),
        (1.0, 1, 0, {"task time"}),
        (1.0, 0, 3, {"distance"}),
    ],
)
def test_tasks(share, skipped, off, fouls):
    game = Puppets(common_tasks=2).started()
    tasks = [game.map.tasks[task] for task in game.player(2).tasks]
    index, wires = next((n, task) for n, task in enumerate(tasks) if task.type == "FixWiring")
    visits = list(zip(wires.stages, wires.pick_consoles(Random(0)), strict=True))
    for stage, console in visits[skipped:]:
        game.place(2, console.stand + off)
        game.wait(stage.seconds * share)
    game.call(2, rpcs.CompleteTask(index))
    assert game.fouls() == fouls


def test_sabotage_and_door_cooldowns(game):
    game.touch(IMPOSTOR, System.SABOTAGE, System.LIGHTS)
    game.shut(CAFETERIA_DOORS)
    assert game.wait(12).fouls() == set()
    game.touch(IMPOSTOR, System.SABOTAGE, System.COMMS)
    assert game.fouls() == {"cooldown"}
    game.shut(CAFETERIA_DOORS)
    assert game.fouls() == {"cooldown"}
    game.touch(2, System.SABOTAGE, System.COMMS)
    assert game.fouls() == {"role"}


def test_an_ability_has_a_duration_and_a_cooldown():
    settings = {Role.PHANTOM: RoleOptions(cooldown=15, duration=5)}
    game = Puppets(roles={IMPOSTOR: Role.PHANTOM}, settings=settings).started()
    game.call(IMPOSTOR, rpcs.CheckVanish(5))
    game.wait(4).call(IMPOSTOR, rpcs.CheckAppear(True))
    assert game.wait(10).fouls() == set()
    game.call(IMPOSTOR, rpcs.CheckVanish(5))
    assert game.fouls() == {"cooldown"}
    assert game.wait(7).fouls() == {"duration"}


@pytest.mark.parametrize(("share", "fouls"), [(1.0, set()), (0.3, {"speed"})])
def test_a_ladder_takes_its_time(share, fouls):
    game = Puppets("airship").started()
    ladder = game.map.links[0]
    game.place(2, ladder.a)
    game.call(2, rpcs.ClimbLadder(ladder.ids[0], 1), Kind.PHYSICS)
    game.wait(ladder.seconds[0] * share).move(2, ladder.b)
    assert game.fouls() == fouls


def test_doors_wait_for_the_first_cooldown():
    game = Puppets().started(wait=1)
    game.shut(CAFETERIA_DOORS)
    assert game.fouls() == {"cooldown"}


def test_no_button_during_a_sabotage():
    game = Puppets().started(15)
    game.touch(IMPOSTOR, System.SABOTAGE, System.LIGHTS)
    game.place(2, game.map.button.stand)
    game.call(2, rpcs.ReportDeadBody(rpcs.NOBODY))
    assert game.fouls() == {"cooldown"}


def test_no_kill_from_a_vent(game):
    for seat in (IMPOSTOR, 2):
        game.place(seat, game.map.vents[0].stand)
    game.call(IMPOSTOR, rpcs.EnterVent(0), Kind.PHYSICS)
    game.kill(2)
    assert game.fouls() == {"distance"}


@pytest.mark.parametrize(("vent", "fouls"), [(0, set()), (5, {"distance"})])
def test_a_vent_is_left_where_it_was_entered(game, vent, fouls):
    game.place(IMPOSTOR, game.map.vents[0].stand)
    game.call(IMPOSTOR, rpcs.EnterVent(0), Kind.PHYSICS)
    game.call(IMPOSTOR, rpcs.ExitVent(vent), Kind.PHYSICS)
    assert game.fouls() == fouls


@pytest.mark.parametrize(("seat", "index"), [(IMPOSTOR, 0), (2, 9)])
def test_a_task_must_be_the_players_own(game, seat, index):
    game.host.referee.hear(wire.Rpc(game.control(seat), rpcs.CompleteTask(index)))
    assert game.fouls() == {"task"}


def test_a_task_of_several_consoles_cannot_be_done_at_one(game):
    task = next(t for t in game.map.tasks.values() if t.distinct and t.type == "FixWiring")
    game.player(2).tasks = (task.id,)
    game.place(2, task.stages[-1].consoles[0].stand)
    game.wait(20).call(2, rpcs.CompleteTask(0))
    assert game.fouls() == {"task time"}


def test_two_tasks_cannot_share_the_same_seconds(game):
    task = next(task for task in game.map.tasks.values() if task.type == "SwipeCard")
    game.player(2).tasks = task.id, task.id
    game.place(2, task.stages[0].consoles[0].stand)
    game.wait(20).call(2, rpcs.CompleteTask(0))
    assert game.fouls() == set()
    game.call(2, rpcs.CompleteTask(1))
    assert game.fouls() == {"task time"}


@pytest.mark.parametrize(("off", "fouls"), [(0, set()), (4, {"distance"})])
def test_door_and_chamber_reach(off, fouls):
    game = Puppets("polus").started()
    door, chamber = game.map.doors[0], game.map.chambers[0]
    game.place(2, door.stands[0] + off)
    game.touch(2, System.DOORS, Touch.PRESS + door.id)
    assert game.fouls() == fouls
    game.place(2, chamber.buttons[0].stand + off)
    game.touch(2, chamber.system, chamber.buttons[0].request)
    assert game.fouls() == fouls


@pytest.mark.parametrize(("off", "fouls"), [(0, set()), (2, {"distance"})])
@pytest.mark.parametrize(
    ("map_name", "kind"), [("airship", "ladder"), ("airship", "platform"), ("fungle", "zipline")]
)
def test_ride_reach(map_name, kind, off, fouls):
    game = Puppets(map_name).started()
    link = next(link for link in game.map.links if link.kind == kind)
    game.place(2, link.a - off)
    if kind == "ladder":
        game.call(2, rpcs.ClimbLadder(link.ids[0], 1), Kind.PHYSICS)
    else:
        game.call(2, rpcs.UsePlatform() if kind == "platform" else rpcs.CheckZipline(False))
    assert game.fouls() == fouls


@pytest.mark.parametrize(
    ("gap", "pause", "fouls"), [(1, 15, set()), (3, 15, {"distance"}), (1, 5, {"cooldown"})]
)
def test_a_shield_has_a_reach_and_a_cooldown(gap, pause, fouls):
    game = Puppets(settings={Role.GUARDIAN_ANGEL: RoleOptions(1, 100, cooldown=15)}).started()
    for seat in (IMPOSTOR, 2):
        game.place(seat, OPEN_FLOOR)
    game.place(3, OPEN_FLOOR - gap * 1j)
    game.kill(2)
    for wait in (1, pause):
        game.wait(wait).call(2, rpcs.CheckProtect(game.control(3)))
    assert game.fouls() == fouls


@pytest.mark.parametrize("role", [Role.SHAPESHIFTER, Role.ENGINEER])
def test_a_disguise_and_an_engineers_crawl_run_out(role):
    game = Puppets(roles={2: role}, players=7, settings={role: RoleOptions(duration=5)}).started()
    game.place(2, game.map.vents[0].stand)
    if role is Role.ENGINEER:
        game.call(2, rpcs.EnterVent(0), Kind.PHYSICS)
    else:
        game.call(2, rpcs.CheckShapeshift(game.control(3), True))
    assert game.wait(4).fouls() == set()
    assert game.wait(3).fouls() == {"duration"}


def test_no_task_is_finished_in_a_meeting(game):
    game.open_polls().fouls()
    game.call(2, rpcs.CompleteTask(0))
    assert game.fouls() == {"out of turn"}


@pytest.mark.parametrize(("dies", "fouls"), [(True, set()), (False, {"chat"})])
def test_on_a_slow_link_a_ghost_may_speak_before_its_death_is_known(dies, fouls):
    game = Puppets(setup={"faults": Faults(delay=0.2)}).started()
    for seat in (IMPOSTOR, 2):
        game.place(seat, OPEN_FLOOR)
    game.wait(4).fouls()
    game.call(2, rpcs.SendChat("boo"))
    if dies:
        game.kill(2)
    assert game.wait(4).fouls() == fouls


def test_chat():
    game = Puppets(setup={"games": 0}).seated()
    game.call(2, rpcs.SendChat("x" * 100))
    game.wait(3).call(2, rpcs.SendChat("again"))
    assert game.fouls() == set()
    game.wait(2).call(2, rpcs.SendChat("too soon"))
    assert game.fouls() == {"chat"}
    game.call(3, rpcs.SendChat("x" * 101))
    assert game.fouls() == {"chat"}


def test_the_living_are_silent_in_a_round_and_still_in_a_meeting(game):
    game.call(2, rpcs.SendChat("psst"))
    assert game.fouls() == {"chat"}
    game.open_polls().fouls()
    game.move(2, game.player(2).position + 0.05)
    assert game.fouls() == {"out of turn"}


def test_votes_and_silence():
    game = Puppets(voting_time=15, discussion_time=5).started()
    game.call(2, rpcs.ReportDeadBody(rpcs.NOBODY))
    game.wait(10).fouls()
    game.vote(4, Ballot.SKIP)
    game.wait(5)
    for seat in (1, 2):
        game.call(seat, rpcs.SendChat("hm"))
    for seat in (1, 2, 3):
        game.vote(seat, Ballot.SKIP)
    game.until(lambda: game.state.meeting.decided).vote(4, Ballot.SKIP)
    names = [bot.character.name for bot in game.bots]
    found = [(names.index(v.player), v.detail) for v in game.host.referee.violations]
    silent = "said nothing in a meeting"
    assert sorted(found) == [
        *[(0, "did not vote"), (0, silent), (3, silent)],
        *[(4, "did not vote"), (4, silent), (4, "voted early"), (4, "voted late")],
    ]


def test_a_stuck_player(game):
    assert game.wait(60).fouls() == set()
    assert game.wait(10).fouls() == {"stuck"}


def test_a_bad_link_does_not_excuse_a_wall():
    game = Puppets(setup={"faults": Faults(loss=0.05, delay=0.1, jitter=0.1)}).started()
    game.place(2, OPEN_FLOOR)
    game.walk(2, OPEN_FLOOR + 4j)
    assert "wall" in game.wait(4).fouls()
