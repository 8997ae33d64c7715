"""What a person may do from where they stand. The page can only ever pick one of these."""

from cmath import phase
from collections.abc import Callable, Iterator
from math import inf, tau
from typing import NamedTuple

from crewmate import actions, rules
from crewmate.maps import Console, Door, Ride
from crewmate.maps.room_names import display_name
from crewmate.senses.view import VENTERS, Role, System
from crewmate.tactics.actor import Actor
from crewmate.tactics.chores import work_on
from crewmate.tactics.crew import REPORT_FROM
from crewmate.tactics.passages import ANSWER, AUTOMATIC_DOOR, has_automatic_doors, open_door, ride
from crewmate.tactics.repairs import repair
from crewmate.tactics.scripts import Script, until
from crewmate.tactics.walking import go

BESIDE = 1.5  # The walk from which something can be used. The body takes the last steps itself.
AT_VENT = 0.8
SETTLE = 0.3  # Seconds added to each cooldown, since the host's clock is not quite ours.
CLIMBING = 0.5
LUNGE = 1.0  # How much nearer someone may be than we have heard.

_ARROWS = "→↗↑↖←↙↓↘"  # Two vents may come out in one room.
_RIDES = {"ladder": "Climb", "platform": "Ride the platform", "zipline": "Take the zipline"}


class Offer(NamedTuple):
    key: str  # Such as "vent:3". The part before the colon tells the page which button it is.
    label: str
    script: Script | None  # None greys the button out.
    wait: float = 0.0  # Seconds until it is ready.
    seconds: float = 0.0  # About how long it takes, for a progress bar.
    aside: bool = False  # One step long, and whatever else is under way carries on.

    @property
    def ready(self) -> bool:
        return self.script is not None and self.wait <= 0


Offers = Callable[[Actor], Iterator[Offer]]


def once(me: Actor, action: actions.Action, rest: float = ANSWER) -> Script | None:
    """Send an action, and no other of its kind for a while, in which the host can answer."""

    kind = type(action).__name__

    def send() -> Script:
        me.put_off(kind, rest)
        yield (action,)

    return None if me.is_put_off(kind) else send()


def time_until(me: Actor, ready_at: float) -> float:
    return max(0.0, ready_at + SETTLE - me.now)


def has_target(me: Actor, *, crew_only: bool = False) -> bool:
    figures = me.onlookers if crew_only else me.view.figures
    return any(me.gap(each.position) <= rules.kill_range(me.view.options) for each in figures)


def is_beside(me: Actor, stand: complex) -> bool:
    return me.gap(stand) <= BESIDE and me.distance(stand) <= 2 * BESIDE


def is_at(me: Actor, console: Console) -> bool:
    return console.in_reach(me.view.position) or is_beside(me, console.stand)


def tasks(me: Actor) -> Iterator[Offer]:
    for chore in () if me.view.is_impostor else me.chores:
        if is_at(me, chore.console):
            wait = max(0.0, chore.ready_at - me.now)
            seconds = chore.task.stages[chore.stage].seconds
            yield Offer(f"use:task{chore.index}", "Do task", work_on(me, chore), wait, seconds)


def repairs(me: Actor) -> Iterator[Offer]:
    for emergency in me.view.emergencies:
        for console, panel in enumerate(me.view.map.panels.get(emergency.system, ())):
            is_mended = emergency.system == System.OXYGEN and console in emergency.done
            if is_at(me, panel) and not is_mended:
                yield Offer(f"use:panel{console}", "Repair", _mend(me, emergency.system, panel))


def _mend(me: Actor, system: System, panel: Console) -> Script:
    """The bot would go on to the other panel. A person chooses that for themselves."""
    return until(me, repair(me, system, 0.0), lambda: me.gap(panel.stand) > 2 * BESIDE)


def button(me: Actor) -> Iterator[Offer]:
    view, console = me.view, me.view.map.button
    if console and console.in_reach(view.position) and view.button_ready_at < inf:
        script = None if view.emergencies else once(me, actions.Report(None))
        yield Offer("use:button", "Call a meeting", script, time_until(me, view.button_ready_at))


def report(me: Actor) -> Iterator[Offer]:
    body = next((b for b in me.view.bodies if me.gap(b.position) <= REPORT_FROM), None)
    yield Offer("report", "Report", once(me, actions.Report(body.who)) if body else None)


def doors(me: Actor) -> Iterator[Offer]:
    view = me.view
    for index in () if has_automatic_doors(view.map) else sorted(view.shut_doors):
        door = view.map.doors[index]
        if door.kind != "maze" and is_beside(me, door.stand_facing(view.position)):
            yield Offer(f"use:door{index}", "Open the door", _open(me, door))


def _open(me: Actor, door: Door) -> Script:
    stand = door.stand_facing(me.view.position)
    yield from go(me, stand)
    if me.gap(stand) < AT_VENT:
        yield from open_door(me, door)


def rides(me: Actor) -> Iterator[Offer]:
    for link in me.view.map.links:
        for leg in (Ride(link, forward=True), Ride(link, forward=False)):
            if is_beside(me, leg.start):
                is_away = link.kind == "platform" and me.view.platform_left is not leg.forward
                script = None if is_away else _ride(me, leg)
                yield Offer(f"use:ride{link.index}", _RIDES[link.kind], script, 0.0, leg.seconds)


def _ride(me: Actor, leg: Ride) -> Script:
    yield from go(me, leg.start)
    if me.gap(leg.start) < AT_VENT:
        yield from ride(me, leg)


def kill(me: Actor) -> Iterator[Offer]:
    if me.view.is_impostor and me.view.kill_ready_at < inf:
        script = once(me, actions.Kill(), rules.STEP) if has_target(me, crew_only=True) else None
        yield Offer("kill", "Kill", script, time_until(me, me.view.kill_ready_at), aside=True)


def ability_wait(me: Actor) -> float:
    view = me.view
    cooldown = 0 if view.role is None else view.options.of(view.role).cooldown
    return time_until(me, max(me.ability_used_at, view.round_began) + cooldown)


def enter_vent(me: Actor) -> Iterator[Offer]:
    view = me.view
    if view.role in VENTERS and not view.restrained:
        vent = next((v for v in view.map.vents.values() if me.gap(v.stand) <= AT_VENT), None)
        script = once(me, actions.EnterVent(vent.id), 3 * CLIMBING) if vent else None
        if view.role is Role.ENGINEER:
            yield Offer("vent", "Vent", None if _may_be_dying(me) else script, ability_wait(me))
        else:
            yield Offer("vent", "Vent", script)


def _may_be_dying(me: Actor) -> bool:
    """Impostor bans an Engineer whose call to vent crosses with the news of their death."""
    reach = rules.kill_range(me.view.options) + LUNGE
    is_near = any(me.gap(figure.position) <= reach for figure in me.view.figures)
    return is_near or me.emergency(System.LIGHTS) is not None


def in_vent(me: Actor) -> Iterator[Offer]:
    vents = me.view.map.vents
    yield Offer("vent", "Climb out", once(me, actions.LeaveVent(), CLIMBING))
    here = None if me.view.vent is None else vents.get(me.view.vent)
    for other in (vents[link] for link in here.links) if here else ():
        arrow = _ARROWS[round(phase(other.stand - me.view.position) / tau * len(_ARROWS))]
        hop = once(me, actions.HopToVent(other.id), CLIMBING)
        yield Offer(f"hop:{other.id}", f"{arrow} {display_name(other.room)}", hop)


def sabotages(me: Actor) -> Iterator[Offer]:
    """The page has the names of the sabotages. The Skeld allows one or shut doors, never both."""
    view = me.view
    if not view.is_impostor:
        return
    ready_at, exclusive = view.sabotage_ready_at, has_automatic_doors(view.map)
    if exclusive:
        shut_at = max(view.doors_ready_at.values(), default=-inf) - rules.DOOR_COOLDOWN
        ready_at = max(ready_at, shut_at + AUTOMATIC_DOOR)
    for system in view.map.sabotages:
        script = None if view.emergencies else once(me, actions.Sabotage(system))
        yield Offer(f"sabotage:{system}", "Sabotage", script, time_until(me, ready_at), aside=True)
    rooms = {door.system: door.room for door in view.map.doors if door.kind == "sabotage"}
    for system, room in () if view.restrained else rooms.items():
        barred = (exclusive and view.emergencies) or me.is_put_off(("room", system))
        first = view.round_began + rules.FIRST_COOLDOWN
        wait = time_until(me, max(first, view.doors_ready_at.get(system, first)))
        script = None if barred else _shut(me, system)
        yield Offer(f"shut:{system}", display_name(room), script, wait, aside=True)


def _shut(me: Actor, room: int) -> Script:
    me.put_off(("room", room), rules.DOOR_COOLDOWN + SETTLE)
    yield (actions.ShutDoors(room),)
