"""A `Body` that a person works. They say only which way, where to, or which offer.

Every position and action is then worked out here, by the bot's own scripts, so no message from a
page can be too fast, too far or too soon.
"""

from cmath import rect
from collections.abc import Sequence
from math import radians
from random import Random

from crewmate import rules
from crewmate.actions import Action, ChooseSpawn, Step
from crewmate.character import Skill
from crewmate.maps.room_names import display_name
from crewmate.player import Outlook
from crewmate.senses.percepts import GameBegan
from crewmate.senses.view import Stage, View
from crewmate.tactics.actor import Actor, Moves
from crewmate.tactics.idling import OFFERED
from crewmate.tactics.scripts import STILL, Script
from crewmate.tactics.temper import Temper
from crewmate.tactics.walking import go
from gamenight.web.seats import abilities, offers
from gamenight.web.seats.offers import Offer, Offers

# No dithering and no delay. A task takes a little less than usual, as for a practised hand.
BRISK = Temper(0.1, 0.8, dither=0, whim=0, caution=0, memory=0, cunning=0)
SPAWN_WITHIN = 10.0
EDGE = 45.0  # The wire holds no position much beyond this.
MARGINS = (0.01, -0.01, 0.01j, -0.01j)  # The wire rounds positions, so keep off the very edge.
# Straight ahead, then further and further aside, to slide along a wall.
TURNS = (1, *(rect(1, radians(side * angle)) for angle in range(15, 76, 15) for side in (1, -1)))

_GHOST: tuple[Offers, ...] = (offers.tasks, abilities.ability, offers.sabotages)
_UNSEEN: tuple[Offers, ...] = (offers.doors, offers.enter_vent, abilities.ability, offers.sabotages)
_LIVING: tuple[Offers, ...] = (
    *(offers.repairs, offers.tasks, offers.button, offers.rides, abilities.vitals_screen),
    *(offers.report, offers.kill, *_UNSEEN),
)


class Puppet:
    def __init__(self, rng: Random) -> None:
        self.skill = Skill.NORMAL
        self.me: Actor | None = None
        self.heading = 0j
        self.goal: complex | None = None  # Of the walk that is under way.
        self.busy: tuple[Offer, float] | None = None  # What it is doing, and since when.
        self._rng = rng
        self._wish: complex | str | None = None
        self._script: Script | None = None
        self._scene: object = None
        self._spawns: list[complex] = []  # On offer, until one is chosen.

    def steer(self, heading: complex) -> None:
        self.heading = heading / abs(heading) if abs(heading) > 1e-6 else 0j

    def go(self, goal: complex) -> None:
        self._wish = _within_bounds(goal)

    def do(self, key: str) -> None:
        """Take an offer on the next step, if it is ready then."""
        self._wish = key

    def offers(self) -> list[Offer]:
        me = self.me
        if me is None or me.view.stage is not Stage.ROUND or me.riding:
            return []
        view = me.view
        if self._spawns:
            rooms = (display_name(view.map.room_at(spawn)) for spawn in self._spawns)
            return [
                Offer(f"spawn:{i}", room, offers.once(me, ChooseSpawn(self._spawns[i])))
                for i, room in enumerate(rooms)
            ]
        if view.vent is not None:
            return list(offers.in_vent(me))
        sources = _GHOST if not view.alive else _UNSEEN if view.vanished else _LIVING
        return [offer for source in sources for offer in source(me)]

    def act(self, view: View, outlook: Outlook) -> Sequence[Action]:
        if self.me is None or GameBegan() in view.percepts:
            self.me = Actor(view, outlook, self._rng, BRISK)
        me = self.me
        me.update(view, outlook)
        wish, self._wish = self._wish, None
        if (scene := (view.stage, view.alive, view.role)) != self._scene:
            self._scene, me.riding = scene, False
            choices = view.map.spawn_choices if _is_waiting(view) else ()
            self._spawns = self._rng.sample(choices, min(OFFERED, len(choices)))
            parting = self._begin(me, None)
            return STILL if view.stage in (Stage.OVER, Stage.LOBBY) else parting
        if view.stage not in (Stage.ROUND, Stage.LOBBY):
            return STILL
        if view.stage is Stage.ROUND and view.alive and (ending := abilities.keep_limits(me)):
            return ending
        if not _is_waiting(view):
            self._spawns = []  # Or a ghost that drifts back there would be spawned again.
        elif self._spawns and view.now > view.round_began + SPAWN_WITHIN:
            wish = "spawn:0"
        return self._take(me, wish) if isinstance(wish, str) else self._move(me, wish)

    def _take(self, me: Actor, key: str) -> Moves:
        offer = next((each for each in self.offers() if each.key == key and each.ready), None)
        if offer is None or offer.script is None or (self.busy and self.busy[0].key == key):
            return self._move(me, None)
        if offer.aside:
            return next(offer.script) + self._move(me, None)
        parting = self._begin(me, offer.script)
        self.heading, self.busy = 0j, (offer, me.now)
        return parting + self._carry_on(me)

    def _move(self, me: Actor, goal: complex | None) -> Moves:
        view = me.view
        if not me.can_stop or self._spawns:
            return self._carry_on(me)
        if goal is not None:
            self.heading = 0j
            goal = view.map.nearest_floor(goal) if view.alive else goal
            parting = self._begin(me, go(me, goal))
            self.goal = goal
            return parting + self._carry_on(me)
        if not self.heading:
            return self._carry_on(me)
        if view.alive and not view.map.on_floor(view.position):
            return next(go(me, view.map.nearest_floor(view.position)), STILL)
        return self._begin(me, None) + _stride(me, self.heading)

    def _begin(self, me: Actor, script: Script | None) -> Moves:
        """Drop whatever was under way."""
        self._script, self.goal, self.busy = script, None, None
        return me.let_go()

    def _carry_on(self, me: Actor) -> Moves:
        moves = None if self._script is None else next(self._script, None)
        return self._begin(me, None) if moves is None else moves


def _is_waiting(view: View) -> bool:
    """Whether it stands where the Airship keeps players who have yet to choose a spawn."""
    return abs(view.position - view.map.spawn.start) < 1


def _stride(me: Actor, heading: complex) -> Moves:
    tick = heading * me.speed * rules.STEP / rules.POINTS_PER_STEP
    points = [me.view.position]
    for _ in range(rules.POINTS_PER_STEP):
        here = points[-1]
        ways = (here + tick * turn * turn.real for turn in TURNS)
        points.append(next((to for to in ways if _is_clear(me.view, here, to)), here))
    return STILL if points[-1] == points[0] else (Step(tuple(points[1:])),)


def _is_clear(view: View, here: complex, to: complex) -> bool:
    if not view.alive:
        return to == _within_bounds(to)
    game_map = view.map
    return all(
        game_map.on_floor(to + margin) and game_map.can_walk(here, to + margin, view.shut_doors)
        for margin in MARGINS
    )


def _within_bounds(point: complex) -> complex:
    return complex(*(min(EDGE, max(-EDGE, part)) for part in (point.real, point.imag)))
