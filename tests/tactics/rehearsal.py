"""One body on a real map, among stand-ins that a test places, with a host that a test scripts."""

from dataclasses import replace
from itertools import pairwise
from random import Random

from views import plain_view

from crewmate import actions, rules
from crewmate.character import Skill
from crewmate.maps import load_map
from crewmate.player import Outlook
from crewmate.senses.percepts import RideGranted, SawKill
from crewmate.senses.view import Corpse, Figure, Member, Options, Stage
from crewmate.tactics import Tactics
from game_state import RoleOptions

ME = 3


def task_id(game_map, kind):
    return next(task.id for task in game_map.tasks.values() if task.type == kind)


def with_role(role, **settings):
    return {"role": role, "options": Options(roles={role: RoleOptions(1, 100, **settings)})}


class Rehearsal:
    """Every step is checked against the speed limit, the walls and the shut doors."""

    def __init__(self, game_map="skeld", at=None, *, seed=0, skill=Skill.NORMAL, **facts):
        self.map = load_map(game_map) if isinstance(game_map, str) else game_map
        self.body = Tactics(Random(seed), skill)
        self.outlook = Outlook()
        self.others = {}  # Where each stands. They show only when in sight.
        self.corpses = {}
        self.answers = True  # Whether the host does.
        self.log = []  # The time, the place and the action, for all but steps.
        self.track = []
        self._landing = False
        self.view = plain_view(
            map=self.map,
            roster={n: Member(n, f"P{n}", n, True, False) for n in range(9)},
            me=ME,
            position=self.map.spawn_point(ME, 9) if at is None else self.place(at),
        )._replace(**facts)

    def place(self, where):
        return self.map.rooms.centre(where) if isinstance(where, str) else where

    def set(self, **facts):
        self.view = self.view._replace(**facts)

    def tell(self, **opinions):
        self.outlook = replace(self.outlook, **opinions)

    def did(self, kind):
        return [action for _, _, action in self.log if isinstance(action, kind)]

    def when(self, kind):
        return [now for now, _, action in self.log if isinstance(action, kind)]

    def where(self, kind):
        return [place for _, place, action in self.log if isinstance(action, kind)]

    def run(self, seconds, until=None):
        """`until` is a kind of action to stop after, or a test of this rehearsal."""
        if isinstance(until, type):
            kind, before = until, len(self.did(until))
            return self.run(seconds, lambda _: len(self.did(kind)) > before)
        for _ in range(round(seconds / rules.STEP)):
            self._step()
            if until and until(self):
                return True
        return False

    def _step(self):
        view = self.view
        self.set(
            now=round(view.now + rules.STEP, 1),
            figures=tuple(
                Figure(who, at, who in view.allies)
                for who, at in self.others.items()
                if self._sees(at)
            ),
            bodies=tuple(Corpse(who, at) for who, at in self.corpses.items() if self._sees(at)),
        )
        done = self.body.act(self.view, self.outlook)
        self.set(percepts=())
        for action in done:
            if isinstance(action, actions.Step):
                self._walk(action.points)
            else:
                self.log.append((self.view.now, self.view.position, action))
                self._carry_out(action)
                if self.answers:
                    self._answer(action)

    def _sees(self, point):
        view = self.view
        clear = not view.alive or self.map.can_see(view.position, point, view.shut_doors)
        return clear and abs(point - view.position) <= view.sight

    def _walk(self, points):
        view = self.view
        assert view.vent is None
        assert 0 < len(points) <= rules.POINTS_PER_STEP
        stride = rules.speed(view.options, view.alive) * rules.STEP / rules.POINTS_PER_STEP
        for a, b in pairwise(points if self._landing else (view.position, *points)):
            assert abs(b - a) <= stride + 1e-6
            if view.alive and view.stage is Stage.ROUND:
                assert self.map.can_walk(a, b, view.shut_doors), (a, b)
        self._landing = False
        self.track += points
        self.set(position=points[-1])

    def _carry_out(self, action):
        match action:
            case actions.ChooseSpawn(position):
                self.set(position=position)
            case actions.Climb():
                self._landing = True
            case actions.FinishTask(index):
                self.set(tasks_done=self.view.tasks_done | {index})
            case actions.EnterVent(vent) | actions.HopToVent(vent):
                self.set(vent=vent, position=self.map.vents[vent].stand)
            case actions.LeaveVent():
                self.set(vent=None)

    def _answer(self, action):
        view = self.view
        match action:
            case actions.RidePlatform() | actions.RideZipline():
                self._landing = True
                self.set(percepts=(RideGranted(),))
            case actions.OpenDoor(door):
                self.set(shut_doors=view.shut_doors - {door})
            case actions.Decontaminate(system, request):
                chamber = next(each for each in self.map.chambers if each.system == system)
                door = next(each.door for each in chamber.buttons if each.request == request)
                self.set(shut_doors=(view.shut_doors | {chamber.lower, chamber.upper}) - {door})
            case actions.Kill():
                self._kill()
            case actions.Shapeshift(into):
                self.set(disguise=None if into == ME else into)
            case actions.Vanish() | actions.Appear():
                self.set(vanished=isinstance(action, actions.Vanish))

    def _kill(self):
        view = self.view
        crew = [figure for figure in view.figures if not figure.ally]
        victim, place, _ = min(crew, key=lambda figure: abs(figure.position - view.position))
        assert abs(place - view.position) <= rules.kill_range(view.options)
        assert view.now >= view.kill_ready_at
        self.corpses[victim] = self.others.pop(victim)
        ready = view.now + view.options.kill_cooldown
        self.set(position=place, kill_ready_at=ready, percepts=(SawKill(ME, victim, place),))
