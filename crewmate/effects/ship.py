"""The ship's systems: from their state on the wire to sabotages and shut doors."""

from collections.abc import Iterator
from math import inf

from crewmate import events, rules
from crewmate.effects.world import begin_trip, map_of
from crewmate.maps import GameMap
from crewmate.wire import systems
from crewmate.wire.codec import UnknownTagError, decode
from game_state import Emergency, GameState, NetId, Ship, System


def update_system(
    state: GameState, ship: Ship, number: int, data: bytes, spawning: bool
) -> Iterator[events.Event]:
    layout = systems.layout_of(ship.map_id, number, spawning)
    if layout is None:
        raise UnknownTagError(f"unknown ship system {number}")
    system = System.CRASH if layout is systems.Crash else System(number)
    value: object = decode(layout, data)
    if isinstance(value, systems.SabotageCooldown):
        ship.sabotage_ready_at = state.now + value.seconds
    elif isinstance(value, systems.Platform):
        yield from _move_platform(state, ship, value)
    elif system in _BREAKABLE:
        yield from _set_emergency(ship, system, _emergency(system, value, state.now))
    else:
        _move_doors(state, ship, system, value)


_BREAKABLE = frozenset(
    {
        System.LIGHTS,
        System.REACTOR,
        System.SEISMIC,
        System.OXYGEN,
        System.COMMS,
        System.CRASH,
        System.MIXUP,
    }
)


def _emergency(system: System, value: object, now: float) -> Emergency | None:
    """The sabotage that this state describes, or None if all is well."""
    deadline: float = inf
    match value:
        case systems.Lights() if wrong := value.wanted ^ value.actual:
            switches = tuple(n for n in range(systems.SWITCHES) if wrong >> n & 1)
            return Emergency(system, switches=switches)
        case systems.Reactor() | systems.Oxygen() | systems.Crash():
            if value.countdown >= systems.IDLE:
                return None
            deadline = now + value.countdown
        case systems.TwinComms() if len(value.done) < 2:
            pass
        case systems.Comms(broken=True) | systems.Mixup(state=1 | 2):
            pass
        case _:
            return None
    held = frozenset(user.place for user in getattr(value, "users", ()))
    return Emergency(system, deadline, held, frozenset(getattr(value, "done", None) or ()))


def _set_emergency(
    ship: Ship, system: System, emergency: Emergency | None
) -> Iterator[events.Event]:
    if emergency is not None:
        if system not in ship.emergencies:
            yield events.Sabotaged(system)
        ship.emergencies[system] = emergency
    elif ship.emergencies.pop(system, None):
        yield events.Repaired(system)


def _move_platform(state: GameState, ship: Ship, value: systems.Platform) -> Iterator[events.Event]:
    found = state.objects.get(NetId(value.rider))
    rider = found.player if found else None
    if rider and rider.player_id != ship.platform_rider:
        begin_trip(state, rider, "platform")
        yield events.Boarded(rider.player_id)
    ship.platform_rider, ship.platform_left = rider.player_id if rider else None, value.left


def _move_doors(state: GameState, ship: Ship, system: System, value: object) -> None:
    game_map, were_shut = map_of(state), ship.shut_doors
    opened = _doors(game_map, system, value)
    ship.shut_doors = frozenset(i for i in were_shut | opened.keys() if not opened.get(i))
    if isinstance(value, systems.ManualDoors):
        waits = {each.room: each.seconds for each in value.cooldowns if each.seconds > 0}
    else:  # Doors that open by themselves send no cooldowns, but are never shut twice over.
        doors = (game_map.doors[index] for index in sorted(ship.shut_doors - were_shut))
        waits = {door.system: inf for door in doors if door.kind == "sabotage"}
    ship.doors_ready_at = ship.doors_ready_at | {
        room: state.now + min(wait, rules.DOOR_COOLDOWN) for room, wait in waits.items()
    }


def _doors(game_map: GameMap, system: System, value: object) -> dict[int, bool]:
    """Whether each door that this state speaks of is open."""
    numbered = [door.index for door in game_map.doors if door.id is not None]
    match value:
        case systems.AllDoors() | systems.ManualDoors() if system is System.DOORS:
            return dict(zip(numbered, value.opened, strict=False))
        case systems.ChangedDoors() if system is System.DOORS:
            changed = [index for index in numbered if value.mask >> index & 1]
            return dict(zip(changed, value.opened, strict=False))
        case systems.Maze():
            maze = [(door.index, door.bit) for door in game_map.doors if door.bit is not None]
            return {index: bool(value.opened >> bit & 1) for index, bit in maze}
        case systems.Chamber():
            for chamber in game_map.chambers:
                if chamber.system == system:
                    way = (chamber.upper, chamber.lower)
                    way_in, way_out = reversed(way) if value.state & systems.UPWARD else way
                    return {
                        way_in: bool(value.state & systems.ENTERING),
                        way_out: bool(value.state & systems.LEAVING),
                    }
    return {}
