"""One game, its guests' seats, and what anyone at all may know of it."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from agent import Bot
from crewmate.actions import Say, Vote
from crewmate.events import GameOver
from crewmate.llm import Model
from crewmate.senses.view import Member, Stage, View
from crewmate.turn import Turn
from game_state import CREW_WINS, IMPOSTORS, GameState, Role
from gamenight.narration import ENDINGS
from gamenight.recording.recorder import Recorder
from gamenight.web.plans import point
from gamenight.web.seats.minutes import Entry, Minutes, name_in
from gamenight.web.seats.seat import Seat
from gamenight.web.seats.wording import told_apart

LEFT = "You left the game."


@dataclass(frozen=True, slots=True)
class House:
    """What all the games of one server share."""

    model: Model
    log: Callable[[str], None]
    recording: Callable[[], AbstractContextManager[Recorder | None]]
    spoilers: bool = False


def mafia_role(role: Role) -> str:
    return "mafia" if role in IMPOSTORS else "detective" if role is Role.DETECTIVE else "citizen"


class Table(ABC):
    """One bot, the witness, tells it the game. Secrets come out only where `is_revealed`."""

    others = "other"  # Who plays those who are not our guests.

    def __init__(self, house: House, capacity: int) -> None:
        self.id = secrets.token_hex(6)
        self.house = house
        self.capacity = capacity
        self.seats: list[Seat] = []
        self.minutes = Minutes()
        self.ending: dict[str, str | None] | None = None
        self.recording: str | None = None  # The file's name.
        self._witness: Bot | None = None
        self._view: View | None = None
        self._state = GameState()

    @abstractmethod
    async def run(self) -> None:
        """Play the game, and return when it is over."""

    @abstractmethod
    def stop(self) -> None: ...

    def leave(self, seat: Seat, why: str = LEFT) -> None:
        if not seat.over:
            seat.close(why)

    @property
    def starts_in(self) -> float | None:
        """None if that is not ours to say."""
        return None

    def start_now(self, seat: Seat) -> None:  # noqa: B027
        """Wait for no more guests, if that is ours to decide."""

    def sit(self, seat: Seat) -> None:
        self.seats.append(seat)

    @property
    def is_open(self) -> bool:
        return self.phase == "lobby" and len(self.guests) < self.capacity

    @property
    def guests(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.over]

    @property
    def is_revealed(self) -> bool:
        """A game that our guests have left may still be going on for others."""
        return self.house.spoilers or bool(self.ending and self.ending["winner"])

    @property
    def phase(self) -> str:
        view = self._view
        if self.ending:
            return "ended"
        if view is None or view.stage is Stage.LOBBY or view.role is None:
            return "lobby"
        if view.meeting is None:
            return "night"
        polls_open = view.now >= view.meeting.voting_opens
        is_talking = any(seat.talking for seat in self.seats)
        return "day_vote" if polls_open and not is_talking else "day_discussion"

    def watch(self, bot: Bot, turn: Turn) -> None:
        """An observer for every bot at the table."""
        if self.ending:
            return
        for seat in self.guests:
            if seat.abandoned:
                self.leave(seat, "You were away for too long.")
        if view := turn.view and told_apart(turn.view):
            self._witness = self._witness or bot
            self._note_thoughts(turn, view)
        if bot is not self._witness or self.ending:
            return
        self._state = bot.state
        if view:
            self._view = view
            self.minutes.observe(view)
        for event in turn.events:
            if isinstance(event, GameOver):
                winner = "citizens" if event.reason in CREW_WINS else "mafia"
                self.end(ENDINGS.get(event.reason, "the game ended"), winner)

    def forget(self, bot: Bot | None) -> None:
        """This bot has gone, so another must be the witness."""
        if bot is self._witness:
            self._witness = None

    def end(self, reason: str, winner: str | None = None) -> None:
        if self.ending is None:
            self.ending = {"winner": winner, "reason": reason}
            self.minutes.add("end", **self.ending)
            for seat in self.guests:
                seat.close()

    def entries(self, start: int = 0) -> list[Entry]:
        entries = self.minutes.entries[start:]
        if self.is_revealed:
            return entries
        return [each for each in entries if each["type"] != "thought" and "ghost" not in each]

    def players(self) -> list[Entry]:
        view = self._view
        if view is None:
            return [{"name": s.name, "playedBy": s.played_by, "alive": True} for s in self.guests]
        return [dict(self._describe(member)) for member in view.roster.values() if member.name]

    def summary(self) -> dict[str, Any]:
        started = self._view and self.phase != "lobby"
        return {
            "gameId": self.id,
            "phase": self.phase,
            "round": self.minutes.round,
            "map": self._view.map.name if self._view and started else None,
            "players": self.players(),
            "startsIn": self.starts_in,
            **(self.ending or {}),
        }

    def _describe(self, member: Member) -> Iterator[tuple[str, object]]:
        yield from (("name", member.name), ("color", member.color))
        guests = (seat.played_by for seat in self.seats if seat.name == member.name)
        yield "playedBy", next(guests, self.others)
        yield "ejected", self.minutes.dead.get(member.id, False)
        player = self._state.players.get(member.id)
        if not (self.is_revealed and player and player.role is not None):
            yield "alive", member.id not in self.minutes.dead and not member.left
            return
        yield from (("alive", player.in_play), ("position", point(player.position)))
        yield from (("role", mafia_role(player.role)), ("gameRole", player.role.label))

    def _note_thoughts(self, turn: Turn, view: View) -> None:
        for action in turn.actions:
            if isinstance(action, Say | Vote) and (thought := action.thought):
                self.minutes.add(
                    "thought",
                    agent=name_in(view, view.me),
                    think=thought.reasoning,
                    plan=thought.plan,
                    mood=thought.mood,
                    suspicions={name_in(view, who): p for who, p in thought.suspicions.items()},
                )
