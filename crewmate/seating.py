"""Getting into a seat for one game, and getting out without harming the host."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from math import inf

from crewmate import events
from crewmate.character import Character
from crewmate.effects.world import has_character
from crewmate.refusals import Cause
from crewmate.rules import MAX_PLAYERS
from crewmate.wire import messages as wire
from crewmate.wire import rpcs
from game_state import GamePhase, GameState, Kind, Player

SPAWN_PATIENCE = 8.0  # The server kicks us long before, unless its time-out has been raised.
END_SCREEN = 3.0  # Also lets the last game's packets land before the next one's begin.
# Impostor can give one player id to two players whose SceneChanges it handles at the same moment.
# So bots that come back together take turns, this far apart.
TURN = 0.2
LEVEL = 11

_CHARACTER = (Kind.CONTROL, Kind.PHYSICS, Kind.TRANSFORM)


class _Step(Enum):
    OUTSIDE = auto()
    ASKED = auto()  # JoinGame is sent.
    WAITING = auto()  # For the host to come back. No spawn time-out runs after that.
    INSIDE = auto()
    SPAWNING = auto()  # SceneChange is sent. Leaving now gets the host banned.
    DRESSING = auto()  # The host has yet to name us.
    SEATED = auto()
    READY = auto()
    FINISHED = auto()  # The game is over, and we look at the end screen.


class Seating:
    def __init__(self, state: GameState, character: Character, hosting: bool) -> None:
        self.cause: Cause | None = None  # Of leaving, unless we were asked to.
        self._state = state
        self._name = character.name
        self._requests = (rpcs.CheckName(character.name), rpcs.CheckColor(character.color or 0))
        self._hosting = hosting
        self._step = _Step.OUTSIDE
        self._next_game_at = inf
        self._enter_at = self._wait_until = -inf
        self._leaving = False

    @property
    def seated(self) -> bool:
        inside = self._step in (_Step.SEATED, _Step.READY, _Step.FINISHED)
        return inside and has_character(self._state.me)

    @property
    def done(self) -> bool:
        half_in = self._step in (_Step.SPAWNING, _Step.DRESSING)
        return self._leaving and not (half_in and self._state.now < self._wait_until)

    def leave(self, cause: Cause | None = None) -> None:
        if not self._leaving:
            self._leaving, self.cause = True, cause

    def wants_next_game(self, now: float) -> bool:
        return now >= self._next_game_at and not self._leaving

    def should_join(self) -> bool:
        """True once, when JoinGame is due."""
        if self._step is not _Step.OUTSIDE or self._leaving:
            return False
        self._step = _Step.ASKED
        return True

    def messages(self, happened: Sequence[events.Event]) -> Iterator[wire.Inner]:
        state, me = self._state, self._state.me
        for event in happened:
            yield from self._notice(event, me)
        if state.my_client_id is None:
            return
        if state.host_id == state.my_client_id and not self._hosting:
            self._leave_at_once(Cause.MADE_HOST)  # Nobody is left to spawn us, or to be banned.
        if state.phase is GamePhase.LOBBY and not self._hosting and self._has_namesake():
            self.leave(Cause.NAMESAKE)
        if self._step is _Step.INSIDE and state.now >= self._enter_at and not self._leaving:
            self._step, self._wait_until = _Step.SPAWNING, state.now + SPAWN_PATIENCE
            yield wire.SceneChange(state.my_client_id)
        if me and has_character(me):
            yield from self._settle_in(me)

    def _notice(self, event: events.Event, me: Player | None) -> Iterator[wire.Inner]:
        now = self._state.now
        match event:
            case events.Kicked(banned):
                kick = Cause.KICKED if self._was_spawned(me) else Cause.NOT_SPAWNED
                self._leave_at_once(Cause.BANNED if banned else kick)
            case events.KeptWaiting() if self._step is _Step.ASKED:
                self._step = _Step.WAITING
            case events.Joined():
                self._enter_at = now + (self._my_turn() if self._step is _Step.WAITING else 0)
                self._step = _Step.INSIDE
            case events.HostChanged() if self._step is _Step.DRESSING and me:
                # The old host took our requests with it, and the server has forgotten them too.
                if self._state.phase is GamePhase.LOBBY and has_character(me) and not me.name:
                    yield from _calls(me, self._requests)
            case events.GameOver():
                self._step, self._next_game_at = _Step.FINISHED, now + END_SCREEN + self._my_turn()
                if me and has_character(me):  # Or the server keeps a stale character for us.
                    yield from (wire.Despawn(me.net_ids[kind]) for kind in _CHARACTER)

    def _has_namesake(self) -> bool:
        """Impostor bans a host that numbers a name, unless another is the same to the letter.

        The host's game may take `mango` and `Mango` for the same. A newcomer asks for its name only
        after it has spawned, which leaves us time to go.
        """
        others = set(self._state.hello_names.values()) - {self._name}
        return self._name.lower() in map(str.lower, others)

    def _my_turn(self) -> float:
        mine = self._state.my_client_id or 0
        return TURN * min(sum(client < mine for client in self._state.clients), MAX_PLAYERS)

    def _settle_in(self, me: Player) -> Iterator[wire.Inner]:
        if self._step is _Step.SPAWNING:
            self._step = _Step.DRESSING
            yield from _calls(me, (*rpcs.PLAIN_OUTFIT, rpcs.SetLevel(LEVEL), *self._requests))
        elif self._step is _Step.DRESSING and me.name:
            self._step = _Step.SEATED
        # Not before we have a name: that proves the outfit arrived, which is a ban after the deal.
        if self._step is _Step.SEATED and self._state.phase is GamePhase.TASKS:
            self._step = _Step.READY
            yield wire.Ready(me.client_id)

    def _was_spawned(self, me: Player | None) -> bool:
        return self._step not in (_Step.INSIDE, _Step.SPAWNING) or has_character(me)

    def _leave_at_once(self, cause: Cause) -> None:
        self.leave(cause)
        self._wait_until = -inf


def _calls(me: Player, calls: Sequence[object]) -> list[wire.Inner]:
    return [wire.Rpc(me.net_ids[Kind.CONTROL], call) for call in calls]
