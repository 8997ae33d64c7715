"""A simulated game, paced by the real clock, with bots in the seats that no guest takes."""

import asyncio
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random

from agent import Bot
from crewmate.character import Character, Skill
from crewmate.rules import STEP
from crewmate.turn import Order
from gamenight.arena.match import Match, Setup
from gamenight.crowd.cast import cast
from gamenight.recording.recorder import Recorder
from gamenight.web.guards import RequestError
from gamenight.web.seats.seat import Seat
from gamenight.web.seats.table import LEFT, House, Table
from gamenight.web.seats.wording import folded

LAST_STEPS = 3  # For every seat to hear that the game is over.
BACKLOG = 0.2  # Real seconds. After a longer stall it does not rush to catch up.


class PracticeTable(Table):
    """The bots take the first seats, so that a guest is the host only when there is no bot."""

    others = "bot"

    def __init__(self, house: House, setup: Setup, fill_after: float, speed: float) -> None:
        super().__init__(house, setup.players)
        self.match: Match | None = None
        self._setup = setup
        self._speed = speed
        self._start_at = time.monotonic() + fill_after
        self._starting = asyncio.Event()
        self._bots: dict[Seat, Bot] = {}

    @property
    def is_open(self) -> bool:
        return super().is_open and not self._starting.is_set()

    @property
    def starts_in(self) -> float | None:
        return None if self._starting.is_set() else max(0, round(self._start_at - time.monotonic()))

    @property
    def pace(self) -> float:
        """An agent polls and thinks in real time, so the game slows down while one is awaited."""
        is_held = any(seat.holds_the_clock for seat in self.guests)
        return min(self._speed, 1.0) if is_held else self._speed

    def sit(self, seat: Seat) -> None:
        super().sit(seat)
        if len(self.guests) == self.capacity:
            self._starting.set()

    def start_now(self, seat: Seat) -> None:
        if seat not in self.guests[:1]:
            raise RequestError(403, "Only the first to sit down can start the game early.")
        self._starting.set()

    def stop(self) -> None:
        self.end("the server stopped" if self.guests else "every guest left")
        self._starting.set()

    def leave(self, seat: Seat, why: str = LEFT) -> None:
        super().leave(seat, why)
        if (bot := self._bots.get(seat)) and not bot.hosting:
            bot.orders.append(Order("leave"))
            del self._bots[seat]
            assert self.match is not None
            self.match.host.wanted -= 1  # If it has yet to start, it must not wait for this seat.
        if not self.guests:
            self.stop()

    async def run(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._starting.wait(), self._start_at - time.monotonic())
        self._starting.set()
        if self.ending:
            return
        stack = ExitStack()
        try:
            recorder = stack.enter_context(self.house.recording())
            await self._play(self.deal(recorder))
            self.recording = recorder.paths[-1].name if recorder and recorder.paths else None
        finally:
            await asyncio.to_thread(stack.close)  # It waits for the disk.

    def deal(self, recorder: Recorder | None) -> Match:
        """Seat the guests and the bots in a match that is yet to take its first step."""
        guests: list[Seat | None] = [None] * (self.capacity - len(self.guests))
        guests += self.guests
        characters = self._characters(guests)

        def make_bot(code: int, number: int, hosting: bool) -> Bot:
            seat = guests[number]
            played_by = seat.played_by if seat else "bot"
            make = partial(recorder.bot, played_by=played_by) if recorder else Bot
            who, body = characters[number], seat.body if seat else None
            bot = make(code, who, self.house.model, hosting=hosting, mind=seat, body=body)
            bot.observers.append(self.watch)
            if seat:
                self._bots[seat] = bot
            return bot

        self.match = Match(self._setup, make_bot)
        return self.match

    def _characters(self, guests: list[Seat | None]) -> list[Character]:
        taken = {folded(seat.name) for seat in guests if seat}
        everyone = list(cast(Random(f"{self._setup.seed} cast"), Skill.NORMAL))
        everyone.sort(key=lambda who: folded(who.name) in taken)  # A guest's namesake stays out.
        pairs = zip(guests, islice(everyone, len(guests)), strict=True)
        return [replace(who, name=seat.name) if seat else who for seat, who in pairs]

    async def _play(self, match: Match) -> None:
        due = time.monotonic()
        while not (self.ending or match.over):
            match.step()
            due = max(due + (self.phase != "lobby") * STEP / self.pace, time.monotonic() - BACKLOG)
            await asyncio.sleep(due - time.monotonic())
        for _ in range(LAST_STEPS):
            match.step()
        self.end("the game ran out of time")
