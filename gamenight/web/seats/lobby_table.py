"""One game in a real lobby. Each seat is a connection of its own, which leaves when that ends."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from agent import AmongUsAgent, Observer
from crewmate.character import Character
from crewmate.doorway import Doorway
from crewmate.errors import UserError
from crewmate.journal import Entry
from crewmate.llm import NoModel
from crewmate.refusals import RefusedError
from crewmate.rules import MAX_PLAYERS
from gamenight.crowd.crowd import Crowd
from gamenight.recording.recorded_agent import RecordedAgent
from gamenight.recording.recorder import Recorder
from gamenight.web.seats.seat import Seat
from gamenight.web.seats.table import LEFT, House, Table

LAST_WORD = 0.5  # For every seat to hear that the game is over.


class LobbyTable(Table):
    def __init__(self, house: House, code: str, doorway: Doorway) -> None:
        super().__init__(house, MAX_PLAYERS - 1)
        self.code = code
        self.doorway = doorway
        self._stack = ExitStack()
        self.recorder: Recorder | None = self._stack.enter_context(house.recording())
        self._crowds: dict[Seat, Crowd] = {}
        self._visits: set[asyncio.Task[None]] = set()

    def sit(self, seat: Seat) -> None:
        """A crowd of one, since a crowd knows how to wait at a full lobby and ride out a drop."""

        def tell(text: str) -> None:
            seat.notice = text
            self.house.log(f"{seat.name}: {text}")

        def make_agent(character: Character, observer: Observer) -> AmongUsAgent:
            return _Guest(self, seat, character, observer, tell)

        super().sit(seat)
        seat.among_retail, seat.notice = True, f"Joining lobby {self.code}."
        character = Character(seat.name, secrets.randbits(32))
        crowd = self._crowds[seat] = Crowd(self.code, self.doorway, [character], make_agent, tell)
        self._visits.add(asyncio.create_task(self._visit(seat, crowd, tell)))

    def stop(self) -> None:
        self.end("the server stopped")
        self._dismiss_all()

    def leave(self, seat: Seat, why: str = LEFT) -> None:
        super().leave(seat, why)
        self._crowds[seat].stop()

    def end(self, reason: str, winner: str | None = None) -> None:
        super().end(reason, winner)
        asyncio.get_running_loop().call_later(LAST_WORD, self._dismiss_all)

    async def run(self) -> None:
        try:
            while self._visits:
                done, _ = await asyncio.wait(self._visits)
                self._visits -= done
                for visit in done:
                    visit.result()
            self.end("no guest is left in the lobby")
            paths = self.recorder.paths if self.recorder else []
            self.recording = paths[-1].name if paths else None
        finally:
            await asyncio.to_thread(self._stack.close)

    def _dismiss_all(self) -> None:
        for crowd in self._crowds.values():
            crowd.stop()

    async def _visit(self, seat: Seat, crowd: Crowd, tell: Callable[[str], None]) -> None:
        try:
            await crowd.run()
        except UserError as error:
            tell(str(error))
        if not seat.over:
            seat.close(seat.notice or "The lobby's host sent this seat away.")


class _Guest(RecordedAgent):
    def __init__(
        self,
        table: LobbyTable,
        seat: Seat,
        character: Character,
        observer: Observer,
        tell: Callable[[str], None],
    ) -> None:
        observers = observer, table.watch
        super().__init__(table.code, character, table.doorway, table.recorder, observers)
        self.played_by = seat.played_by
        self._table, self._seat, self._tell = table, seat, tell

    def parts(self) -> dict[str, Any]:
        seat = self._seat
        trails = None if seat.body else self.trails.open  # A person walks the floor they see.
        return {"trails": trails, "mind": seat, "body": seat.body}

    async def start(self) -> None:
        try:
            await self.visit(NoModel())
        except RefusedError as error:
            if self._seat.role is None:
                raise
            self._table.leave(self._seat, str(error))  # Nobody gets back into a running game.
        finally:
            self._table.forget(self.bot)

    def log(self, text: str) -> None:
        self._tell(text)

    def narrate(self, entry: Entry) -> None:
        """The owner may be playing too, so the terminal is told nothing of the game."""
