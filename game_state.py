"""Everything that the wire has said about the lobby and its game.

The server hides nothing, so this holds every role, kill and position. The bot never decides from
it: `crewmate.senses` first cuts it down to what a person in the seat would know.
"""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from math import inf
from typing import NamedTuple, NewType, TypedDict

ClientId = NewType("ClientId", int)  # A connection. It lasts from game to game.
PlayerId = NewType("PlayerId", int)  # A seat in one game.
NetId = NewType("NetId", int)  # An object: a player has four, the ship and a meeting one each.

CHAT_HISTORY = 200


class GamePhase(Enum):
    LOBBY = auto()
    TASKS = auto()
    DISCUSSION = auto()
    VOTING = auto()
    ENDED = auto()


class PlayerRole(Enum):
    """The side that a player is on."""

    CREWMATE = auto()
    IMPOSTOR = auto()
    UNKNOWN = auto()


class Role(IntEnum):
    CREWMATE = 0
    IMPOSTOR = 1
    SCIENTIST = 2
    ENGINEER = 3
    GUARDIAN_ANGEL = 4
    SHAPESHIFTER = 5
    CREWMATE_GHOST = 6
    IMPOSTOR_GHOST = 7
    NOISEMAKER = 8
    PHANTOM = 9
    TRACKER = 10
    DETECTIVE = 12
    VIPER = 18
    JUDGE = 19

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").title()


KILLERS = frozenset({Role.IMPOSTOR, Role.SHAPESHIFTER, Role.PHANTOM, Role.VIPER})
IMPOSTORS = KILLERS | {Role.IMPOSTOR_GHOST}
VENTERS = KILLERS | {Role.ENGINEER}
GHOSTS = frozenset({Role.GUARDIAN_ANGEL, Role.CREWMATE_GHOST, Role.IMPOSTOR_GHOST})


class System(IntEnum):
    """A part of the ship that has state."""

    REACTOR = 3
    LIGHTS = 7
    OXYGEN = 8
    SCANNER = 10
    CAMERAS = 11
    COMMS = 14
    DOORS = 16
    SABOTAGE = 17
    DECONTAMINATION = 18  # On the Airship, the maze in Electrical.
    SEISMIC = 21
    DECONTAMINATION_2 = 26  # On the Airship, the toilet stalls.
    VENTS = 37
    PLATFORM = 44
    MIXUP = 57
    CRASH = 58


class Ballot(IntEnum):
    """What a vote can be besides a player id."""

    DEAD = 252
    SKIP = 253
    MISSED = 254
    NOT_YET = 255


class Ending(IntEnum):
    CREW_BY_VOTE = 0
    CREW_BY_TASKS = 1
    IMPOSTORS_BY_VOTE = 2
    IMPOSTORS_BY_KILL = 3
    IMPOSTORS_BY_SABOTAGE = 4
    IMPOSTORS_LEFT = 5
    CREW_LEFT = 6
    HIDERS_BY_TIMER = 7
    SEEKER_BY_KILLS = 8


CREW_WINS = frozenset(
    {Ending.CREW_BY_VOTE, Ending.CREW_BY_TASKS, Ending.IMPOSTORS_LEFT, Ending.HIDERS_BY_TIMER}
)


@dataclass(frozen=True, slots=True)
class RoleOptions:
    """How likely a role is, and those of its settings that it has."""

    count: int = 0
    chance: int = 0  # Per cent.
    cooldown: int = 15
    duration: int = 10  # Also a battery, the time in a vent, an alert or a body's dissolving.
    visible: int = 0  # A shield or an alert to impostors; a Shapeshifter's skin.
    extra: int = 0  # A Tracker's delay, a Detective's suspects, a Judge's share of tasks.


@dataclass(frozen=True, slots=True)
class Options:
    """The lobby's settings."""

    version: int = 10
    mode: int = 1
    special_mode: int = 0
    preset: int = 100
    max_players: int = 15
    language: int = 256
    map_id: int = 0
    speed: float = 1.0
    crew_vision: float = 1.0
    impostor_vision: float = 1.5
    kill_cooldown: float = 25.0
    common_tasks: int = 1
    long_tasks: int = 1
    short_tasks: int = 2
    emergencies: int = 1
    impostors: int = 1
    kill_distance: int = 1
    discussion_time: int = 15
    voting_time: int = 120  # 0 is unlimited.
    is_default: bool = False
    emergency_cooldown: int = 15
    confirm_ejects: bool = True
    visual_tasks: bool = True
    anonymous_votes: bool = False
    task_bar: int = 0  # 0 always, 1 in meetings, 2 never.
    tag: int = 0
    roles: Mapping[Role, RoleOptions] = field(default_factory=dict)

    @property
    def hide_and_seek(self) -> bool:
        return self.mode in (2, 4)

    def of(self, role: Role) -> RoleOptions:
        return self.roles.get(role) or RoleOptions()

    def allows(self, role: Role) -> bool:
        return self.of(role).count > 0 and self.of(role).chance > 0


class Kind(Enum):
    """What a net id stands for."""

    INFO = auto()
    CONTROL = auto()
    PHYSICS = auto()
    TRANSFORM = auto()
    LOBBY = auto()
    MANAGER = auto()
    VOTE_BAN = auto()
    SHIP = auto()
    MEETING = auto()


@dataclass(slots=True, eq=False)
class Player:
    player_id: PlayerId
    name: str = ""
    color: int = 0
    is_alive: bool = True
    client_id: ClientId = ClientId(-1)
    disconnected: bool = False
    role: Role | None = None  # As dealt.
    ghost_role: Role | None = None
    net_ids: dict[Kind, NetId] = field(default_factory=dict)
    tasks: tuple[int, ...] = ()  # The map's task ids.
    tasks_done: frozenset[int] = frozenset()  # Indexes into `tasks`.
    position: complex = 0j
    sequence: int = 0  # Of the newest position.
    vent: int | None = None
    disguise: PlayerId | None = None
    vanished: bool = False
    scanning: bool = False
    shielded_until: float = -inf
    kill_ready_at: float = inf
    emergencies_used: int = 0
    spoke_at: float = -inf

    @property
    def in_play(self) -> bool:
        return self.is_alive and not self.disconnected

    @property
    def is_impostor(self) -> bool:
        return self.role in IMPOSTORS

    @property
    def current_role(self) -> Role | None:
        return self.role if self.ghost_role is None else self.ghost_role


class NetObject(NamedTuple):
    kind: Kind
    owner: ClientId
    player: Player | None = None


class Body(NamedTuple):
    player: PlayerId
    position: complex
    gone_at: float = inf  # A Viper's victim dissolves.


class Emergency(NamedTuple):
    """A sabotage that is under way."""

    system: System
    deadline: float = inf
    held: frozenset[int] = frozenset()  # Consoles that someone is at.
    done: frozenset[int] = frozenset()  # Consoles that are mended.
    switches: tuple[int, ...] = ()  # Light switches that are wrong.


class Trip(NamedTuple):
    """A ride that is under way. Each client animates it, so no position need follow."""

    start: complex
    end: complex
    ends_at: float


@dataclass(slots=True, eq=False)
class Ship:
    map_id: int
    net_id: NetId
    emergencies: dict[System, Emergency] = field(default_factory=dict)
    sabotage_ready_at: float = 0.0
    shut_doors: frozenset[int] = frozenset()  # Indexes into the map's doors.
    doors_ready_at: dict[int, float] = field(default_factory=dict)  # By room. Impostors share it.
    unplaced: bool = False  # On an unknown map, until someone moves and shows where all stand.
    platform_left: bool = True
    platform_rider: PlayerId | None = None
    trips: dict[Player, Trip] = field(default_factory=dict)


@dataclass(slots=True)
class Meeting:
    caller: PlayerId | None
    body: PlayerId | None
    began_at: float
    net_id: NetId | None = None  # None until the voting screen has spawned.
    votes: dict[PlayerId, int] = field(default_factory=dict)  # A player id or Ballot.SKIP.
    decided: bool = False


class ChatMessage(TypedDict):
    sender: str
    message: str


@dataclass(slots=True)
class GameState:
    game_code: int = 0
    my_client_id: ClientId | None = None
    host_id: ClientId | None = None
    clients: set[ClientId] = field(default_factory=set)  # Also those still on the end screen.
    hello_names: dict[ClientId, str] = field(default_factory=dict)  # Of the other clients.
    options: Options = field(default_factory=Options)
    now: float = 0.0

    phase: GamePhase = GamePhase.LOBBY
    my_player_id: PlayerId | None = None
    players: dict[PlayerId, Player] = field(default_factory=dict)
    objects: dict[NetId, NetObject] = field(default_factory=dict)
    ship: Ship | None = None
    bodies: list[Body] = field(default_factory=list)
    meeting: Meeting | None = None
    meetings: int = 0
    free_at: float = 0.0  # When the intro or the last ejection lets players move.
    chat_messages: deque[ChatMessage] = field(default_factory=lambda: deque(maxlen=CHAT_HISTORY))

    @property
    def me(self) -> Player | None:
        return None if self.my_player_id is None else self.players.get(self.my_player_id)

    @property
    def my_role(self) -> PlayerRole:
        if self.me is None or self.me.role is None:
            return PlayerRole.UNKNOWN
        return PlayerRole.IMPOSTOR if self.me.is_impostor else PlayerRole.CREWMATE

    def player_of(self, client_id: ClientId) -> Player | None:
        return next((p for p in self.players.values() if p.client_id == client_id), None)

    def get_alive_players(self) -> list[Player]:
        return [player for player in self.players.values() if player.in_play]

    def get_dead_players(self) -> list[Player]:
        return [player for player in self.players.values() if not player.is_alive]

    def get_player_names(self) -> list[str]:
        return [player.name for player in self.players.values()]

    def get_alive_player_names(self) -> list[str]:
        return [player.name for player in self.get_alive_players()]

    def reset_for_new_game(self) -> None:
        """Forget the game and keep the lobby. Player ids and net ids are dealt anew."""
        self.phase = GamePhase.LOBBY
        self.my_player_id = self.ship = self.meeting = None
        self.meetings, self.free_at = 0, 0.0
        self.players, self.objects, self.bodies = {}, {}, []
        self.chat_messages.clear()
