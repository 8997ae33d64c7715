"""The ship's systems: the state that the host sends, and the changes that players ask for."""

from enum import IntEnum
from typing import Annotated

from crewmate.wire.codec import (
    BOOL,
    BYTE,
    F32,
    PACKED,
    U8,
    U16,
    U32,
    Bool,
    Packed,
    Seat,
    counted,
    layout,
    record,
    to_the_end,
    trailing,
)
from game_state import System

SKELD, MIRA, POLUS, MIRRORED_SKELD, AIRSHIP, FUNGLE = range(6)

IDLE = 10000.0  # A countdown that is not running.
ENTERING, SEALED, LEAVING, UPWARD = 1, 2, 4, 8  # Bits of Chamber.state.
SWITCHES = 5


class Touch(IntEnum):
    """Added to the id of a console, door or player in the byte that UpdateSystem carries."""

    SOLVE = 0x10
    RELEASE = 0x20
    PRESS = 0x40
    JOIN = 0x80


class VentMove(IntEnum):
    START_CLEANING = 0
    STOP_CLEANING = 1
    ENTER = 2
    EXIT = 3
    HOP = 4
    EVICT = 5


@layout
class VentChange:
    sequence: U16  # Rises by one each time, with no gaps.
    move: U8
    vent: U8


@layout
class User:
    player: Seat
    place: U8  # A console or a vent.


Users = Annotated[tuple[User, ...], counted(record(User))]
Bytes = Annotated[tuple[int, ...], counted(BYTE)]
Flags = Annotated[tuple[bool, ...], to_the_end(BOOL)]


@layout
class SabotageCooldown:
    seconds: F32


@layout
class Lights:
    wanted: U8 = 0
    actual: U8 = 0
    brightness: U8 = 255


@layout
class Reactor:
    countdown: F32 = IDLE
    users: Users = ()


@layout
class Oxygen:
    countdown: F32 = IDLE
    done: Annotated[tuple[int, ...] | None, trailing(counted(PACKED))] = ()


@layout
class Comms:
    broken: Bool = False


@layout
class TwinComms:
    users: Users = ()
    done: Bytes = (0, 1)


@layout
class Crash:
    countdown: F32 = IDLE
    code_timer: F32 = 0.0
    users: Users = ()
    done: Bytes = ()


@layout
class Costume:
    player: Seat
    color_of: Seat
    hat: U8 = 0
    visor: U8 = 0
    skin: U8 = 0
    pet: U8 = 0


@layout
class Mixup:
    state: U8 = 0
    seconds: F32 = 0.0
    costumes: Annotated[tuple[Costume, ...], counted(record(Costume), BYTE)] = ()


@layout
class AllDoors:
    opened: Flags


@layout
class ChangedDoors:
    mask: Packed
    opened: Flags  # One for each bit that is set.


@layout
class RoomCooldown:
    room: U8
    seconds: F32


@layout
class ManualDoors:
    cooldowns: Annotated[tuple[RoomCooldown, ...], counted(record(RoomCooldown), BYTE)]
    opened: Flags


@layout
class Chamber:
    timer: U8 = 0
    state: U8 = 0


@layout
class Maze:
    opened: U32


@layout
class Platform:
    sequence: U8 = 0
    rider: U32 = 0xFFFFFFFF
    left: Bool = True


@layout
class Queue:
    """Who is on the scanner, or at the cameras."""

    players: Bytes = ()


@layout
class Vents:
    cleaning: Users = ()
    inside: Users = ()


_USUAL: dict[int, type] = {
    System.SABOTAGE: SabotageCooldown,
    System.LIGHTS: Lights,
    System.REACTOR: Reactor,
    System.SEISMIC: Reactor,
    System.OXYGEN: Oxygen,
    System.COMMS: Comms,
    System.CRASH: Crash,
    System.MIXUP: Mixup,
    System.DOORS: ManualDoors,
    System.DECONTAMINATION: Chamber,
    System.DECONTAMINATION_2: Chamber,
    System.PLATFORM: Platform,
    System.SCANNER: Queue,
    System.CAMERAS: Queue,
    System.VENTS: Vents,
}
_BY_MAP: dict[tuple[int, int], type] = {
    (SKELD, System.DOORS): ChangedDoors,
    (MIRRORED_SKELD, System.DOORS): ChangedDoors,
    (MIRA, System.COMMS): TwinComms,
    (FUNGLE, System.COMMS): TwinComms,
    (AIRSHIP, System.REACTOR): Crash,  # Impostor's code and SkeldJS say 3; its data says 58.
    (AIRSHIP, System.DECONTAMINATION): Maze,
    (AIRSHIP, System.DECONTAMINATION_2): ChangedDoors,
}


def layout_of(map_id: int, system: int, spawning: bool) -> type | None:
    found = _BY_MAP.get((map_id, system)) or _USUAL.get(system)
    return AllDoors if spawning and found is ChangedDoors else found
