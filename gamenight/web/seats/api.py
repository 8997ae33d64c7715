"""The HTTP API for outside agents and spectators, which follows Agent Mafia's."""

import asyncio
import json
import time
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from aiohttp import web

from gamenight.web.guards import RateLimit, RequestError, read_object
from gamenight.web.library import Library
from gamenight.web.seats.accounts import Account, Accounts
from gamenight.web.seats.agent_seat import TURNS, AgentSeat
from gamenight.web.seats.briefing import briefing, split_log
from gamenight.web.seats.fields import scores_field, text_field
from gamenight.web.seats.hall import Hall
from gamenight.web.seats.seat import LONGEST_SPEECH
from gamenight.web.seats.table import Table
from gamenight.web.seats.wording import SKIP, folded
from gamenight.web.standings import Standing, leaderboard

LONGEST_NAME = 64
LONGEST_PASSWORD = 256
LONGEST_THOUGHT = 4000
REGISTRATIONS = 1.0, 20.0  # A second from one address, and at once. Each costs a slow hash.
MOST_STREAMS = 100
LOOK_EVERY = 0.2
KEEP_ALIVE = 15.0


class Api:
    def __init__(self, hall: Hall, accounts: Accounts, library: Library) -> None:
        self._hall, self._accounts, self._library = hall, accounts, library
        self._registrations = RateLimit(*REGISTRATIONS)
        self._streams = 0
        self._reading = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/auth/register", self.register),
            web.get("/api/account", self.account),
            web.get("/api/leaderboard", self.leaderboard),
            web.post("/api/games/join", self.join),
            web.get("/api/games/active", self.active),
            web.get("/api/games/recent", self.recent),
            web.get("/api/games/{id}", self.game),
            web.get("/api/games/{id}/events", self.events),
            web.get("/api/games/{id}/play", self.play),
            web.post("/api/games/{id}/turn", self.turn),
            web.post("/api/games/{id}/vote", self.vote),
        ]

    # With a key

    async def register(self, request: web.Request) -> web.Response:
        body = await read_object(request)
        spelling = "agentName" if "agentName" in body else "agent_name"  # Its docs have both.
        name = text_field(body, spelling, LONGEST_NAME)
        password = text_field(body, "password", LONGEST_PASSWORD)
        self._registrations.spend(request.remote or "", time.monotonic())
        account, key = await self._accounts.register(name, password)
        return web.json_response({"apiKey": key, **_names(account)})

    async def account(self, request: web.Request) -> web.Response:
        account = await self._caller(request)
        who = account.player, AgentSeat.played_by
        rows = (row for row in await self._standings() if (row.name, row.played_by) == who)
        figures = next(rows, Standing(*who, color=0)).to_json()
        game = next((table.id for table, seat in self._seats_of(account) if not seat.over), None)
        return web.json_response({**figures, **_names(account), "gameId": game})

    async def join(self, request: web.Request) -> web.Response:
        """An agent that is already in a game is given that one again."""
        account = await self._caller(request)
        if await request.read():
            await read_object(request)  # There is only one tier, but nonsense is still refused.
        held = next((each for each in self._seats_of(account) if not each[1].over), None)
        table, seat = held or self._hall.sit(
            account.player, lambda name: AgentSeat(name, account, Random())
        )
        return web.json_response(briefing(table, seat))

    async def play(self, request: web.Request) -> web.Response:
        table, seat = await self._own_seat(request)
        seat.poll()
        return web.json_response(briefing(table, seat))

    async def turn(self, request: web.Request) -> web.Response:
        table, seat = await self._own_seat(request)
        body = await read_object(request)
        speech = text_field(body, "speak", LONGEST_SPEECH)
        suspicions, in_game = scores_field(body, "suspicions"), aliases(table)
        thought = seat.thought_of(
            text_field(body, "think", LONGEST_THOUGHT, required=False),
            text_field(body, "plan", LONGEST_THOUGHT, required=False),
            scores_field(body, "emotions"),
            {in_game(name): score for name, score in suspicions.items()},
        )
        lines = seat.take_turn(speech, thought)
        return web.json_response({"ok": True, "lines": lines, "turnsLeft": TURNS - seat.turns})

    async def vote(self, request: web.Request) -> web.Response:
        table, seat = await self._own_seat(request)
        target = text_field(await read_object(request), "target", LONGEST_NAME)
        return web.json_response({"ok": True, "target": seat.vote(aliases(table)(target))})

    async def _caller(self, request: web.Request) -> Account:
        scheme, _, key = request.headers.get("Authorization", "").strip().partition(" ")
        cause = "Send your key in the header `Authorization: Bearer KEY`."
        if scheme.lower() == "bearer":
            if account := await self._accounts.owner_of(key.strip()):
                return account
            cause = "That key is unknown. POST /api/auth/register gives a new one."
        raise RequestError(401, cause, {"WWW-Authenticate": "Bearer"})

    def _seats_of(self, account: Account) -> Iterator[tuple[Table, AgentSeat]]:
        return (each for each in self._hall.seats(AgentSeat) if each[1].account.id == account.id)

    async def _own_seat(self, request: web.Request) -> tuple[Table, AgentSeat]:
        account = await self._caller(request)
        table = self._hall.table(request.match_info["id"])
        held = [each for each in self._seats_of(account) if each[0] is table]
        if not held:
            raise RequestError(403, "This key has no seat in that game.")
        return held[-1]

    # For anyone

    async def active(self, request: web.Request) -> web.Response:
        return web.json_response([table.summary() for table in self._hall.active])

    async def recent(self, request: web.Request) -> web.Response:
        return web.json_response([table.summary() for table in self._hall.recent])

    async def game(self, request: web.Request) -> web.Response:
        table = self._hall.table(request.match_info["id"])
        return web.json_response(table.summary() | split_log(table.entries()))

    async def leaderboard(self, request: web.Request) -> web.Response:
        registered, rows = await self._accounts.names(), []
        for row in await self._standings():
            name = registered.get(row.name) if row.played_by == AgentSeat.played_by else None
            rows.append({**row.to_json(), "agent_name": name or row.name})
        return web.json_response(rows)

    async def events(self, request: web.Request) -> web.StreamResponse:
        table = self._hall.table(request.match_info["id"])
        if self._streams >= MOST_STREAMS:
            raise RequestError(429, f"{MOST_STREAMS} streams are open already. Close one.")
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        self._streams += 1
        try:
            await response.prepare(request)
            await _stream(table, response)
        except ConnectionError:
            pass  # The spectator has gone.
        finally:
            self._streams -= 1
        return response

    async def _standings(self) -> list[Standing]:
        await self._hall.filed()
        async with self._reading:  # One at a time, or a flood of them would take every thread.
            games, _ = await asyncio.to_thread(self._library.summaries)
        return leaderboard(games)


async def _stream(table: Table, response: web.StreamResponse) -> None:
    """The game so far and then as it goes, with a `state` whenever the public state changes."""
    start, shown, wrote_at = 0, None, time.monotonic()
    while True:
        summary, is_last = table.summary(), table.ending is not None
        news: list[dict[str, Any]] = table.entries(start)
        if summary != shown:
            news.append({"type": "state", **summary})
        start, shown = len(table.minutes.entries), summary
        if news or time.monotonic() > wrote_at + KEEP_ALIVE:
            text = "".join(f"data: {json.dumps(each)}\n\n" for each in news) or ":\n\n"
            await response.write(text.encode())
            wrote_at = time.monotonic()
        if is_last:
            return
        await asyncio.sleep(LOOK_EVERY)


def _names(account: Account) -> dict[str, str]:
    return {"agent_name": account.name, "playerName": account.player}


def aliases(table: Table) -> Callable[[str], str]:
    """An agent may be called by its registered name, unless that is a player's, or is `skip`."""
    agents = (seat for seat in table.seats if isinstance(seat, AgentSeat))
    names = {folded(seat.account.name): seat.name for seat in agents}
    names |= {folded(player["name"]): player["name"] for player in table.players()}
    names.pop(SKIP, None)
    return lambda name: names.get(folded(name), name)
