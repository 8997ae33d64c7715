"""All of one server's games: who sits where, and which are running."""

import asyncio
import traceback
from collections.abc import Callable, Iterator
from typing import TypeVar

from gamenight.web.guards import RequestError
from gamenight.web.seats.seat import Seat
from gamenight.web.seats.table import Table
from gamenight.web.seats.wording import legal_name

S = TypeVar("S", bound=Seat)

MOST_GAMES = 8
GAMES_KEPT = 20  # Finished ones, which can still be asked about.


class Hall:
    def __init__(self, make_table: Callable[[], Table]) -> None:
        self._make_table = make_table
        self._tables: dict[str, Table] = {}
        self._running: dict[Table, asyncio.Task[None]] = {}
        self._closed = False

    @property
    def active(self) -> list[Table]:
        return [table for table in self._tables.values() if not table.ending]

    @property
    def recent(self) -> list[Table]:
        """The latest to end is first."""
        return [table for table in reversed(self._tables.values()) if table.ending]

    def table(self, game_id: str) -> Table:
        if game_id not in self._tables:
            raise RequestError(404, "There is no such game. /api/games/active lists them.")
        return self._tables[game_id]

    def seats(self, kind: type[S]) -> Iterator[tuple[Table, S]]:
        for table in self._tables.values():
            yield from ((table, seat) for seat in table.seats if isinstance(seat, kind))

    def sit(self, name: str, make_seat: Callable[[str], S]) -> tuple[Table, S]:
        """Seat a guest at the table that is filling, under a name that nobody there has."""
        table = next((table for table in self.active if table.is_open), None) or self._open_table()
        seat = make_seat(legal_name(name, (other.name for other in table.guests)))
        table.sit(seat)
        table.house.log(f"Game {table.id}: {seat.name} ({seat.played_by}) sat down")
        return table, seat

    async def filed(self) -> None:
        """Wait until each game that has ended is whole on the disk."""
        if closing := [task for table, task in self._running.items() if table.ending]:
            await asyncio.wait(closing)

    async def close(self) -> None:
        self._closed = True
        for table in self._tables.values():
            table.stop()
        await self.filed()

    def _open_table(self) -> Table:
        if self._closed:
            raise RequestError(503, "The server is stopping.")
        if len(self.active) >= MOST_GAMES:
            message = f"All {MOST_GAMES} games are under way. Try again when one has ended."
            raise RequestError(429, message, {"Retry-After": "30"})
        table = self._make_table()
        self._tables[table.id] = table
        self._running[table] = asyncio.create_task(self._run(table))
        return table

    async def _run(self, table: Table) -> None:
        try:
            await table.run()
        except Exception:  # A fault in one game must not take the others with it.
            table.house.log(traceback.format_exc())
            table.end("the server failed")
            table.stop()
        table.house.log(f"Game {table.id}: {table.ending and table.ending['reason']}")
        del self._running[table]
        self._tables.pop(table.id, None)
        self._tables[table.id] = table  # Last, so that a long game is not the first forgotten.
        for old in self.recent[GAMES_KEPT:]:
            del self._tables[old.id]
