"""What the parser saw happen. These tell all: `crewmate.senses` decides who may know of them."""

from dataclasses import asdict, dataclass
from typing import Any

from game_state import Ballot, ClientId, PlayerId, System


@dataclass(frozen=True, slots=True)
class Event:
    def fields(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class Joined(Event):
    """We are in the lobby, for the first time or after a game."""


@dataclass(frozen=True, slots=True)
class KeptWaiting(Event):
    """The host is still on the end screen. All who wait for it will be let in together."""


@dataclass(frozen=True, slots=True)
class Kicked(Event):
    banned: bool


@dataclass(frozen=True, slots=True)
class Left(Event):
    player: PlayerId
    client_id: ClientId
    reason: int
    name: str  # A lobby forgets a leaver at once, so the state cannot say.


@dataclass(frozen=True, slots=True)
class HostChanged(Event):
    client_id: ClientId


@dataclass(frozen=True, slots=True)
class GameStarted(Event):
    pass


@dataclass(frozen=True, slots=True)
class RoleDealt(Event):
    player: PlayerId


@dataclass(frozen=True, slots=True)
class Chatted(Event):
    player: PlayerId
    text: str
    dead: bool


@dataclass(frozen=True, slots=True)
class TaskCompleted(Event):
    player: PlayerId
    index: int
    task: int | None


@dataclass(frozen=True, slots=True)
class Killed(Event):
    killer: PlayerId
    victim: PlayerId
    position: complex


@dataclass(frozen=True, slots=True)
class KillBlocked(Event):
    killer: PlayerId
    victim: PlayerId


@dataclass(frozen=True, slots=True)
class Shielded(Event):
    angel: PlayerId
    player: PlayerId


@dataclass(frozen=True, slots=True)
class Deed(Event):
    """Something that anyone who can see `position` sees `player` do."""

    player: PlayerId
    position: complex


class Animated(Deed):
    """A visual task or a scan began."""


@dataclass(frozen=True, slots=True)
class VentEntered(Deed):
    vent: int


@dataclass(frozen=True, slots=True)
class VentLeft(Deed):
    vent: int


@dataclass(frozen=True, slots=True)
class Shifted(Deed):
    was: PlayerId
    into: PlayerId


class Vanished(Deed):
    pass


class Appeared(Deed):
    pass


@dataclass(frozen=True, slots=True)
class Boarded(Event):
    """The host put a player on the platform or the zipline."""

    player: PlayerId


@dataclass(frozen=True, slots=True)
class Sabotaged(Event):
    system: System


@dataclass(frozen=True, slots=True)
class Repaired(Event):
    system: System


@dataclass(frozen=True, slots=True)
class MeetingCalled(Event):
    caller: PlayerId | None
    body: PlayerId | None


@dataclass(frozen=True, slots=True)
class Voted(Event):
    voter: PlayerId
    target: int  # A player id or Ballot.SKIP.


@dataclass(frozen=True, slots=True)
class VotingEnded(Event):
    votes: dict[PlayerId, int]  # A player id or a Ballot.
    tie: bool
    ejected: PlayerId | None

    @property
    def counted(self) -> dict[PlayerId, int]:
        """The votes that were cast, for a player or to skip."""
        votes = self.votes.items()
        return {voter: vote for voter, vote in votes if vote < Ballot.DEAD or vote == Ballot.SKIP}


@dataclass(frozen=True, slots=True)
class MeetingClosed(Event):
    pass


@dataclass(frozen=True, slots=True)
class GameOver(Event):
    reason: int  # An Ending, unless the game has a new one.
