"""A host and its bots on real sockets and a real clock, with the embedded server or a real one."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import Any

from agent import AmongUsAgent, Bot
from crewmate.address import Address
from crewmate.doorway import Doorway
from crewmate.events import Event, GameOver, Joined
from crewmate.llm import Model
from crewmate.refusals import Cause, RefusedError, cause_of, text_of
from crewmate.rules import STEP
from crewmate.turn import Order
from crewmate.wire.codes import int_to_game_code
from crewmate.wire.handshake import Reason
from crewmate.wire.versions import Version
from game_state import GameState
from gamenight.arena.match import Result, Setup
from gamenight.practice.host import Host
from gamenight.practice.referee import Leeway, Violation
from gamenight.practice.server.udp import serve
from gamenight.recording.recorded_agent import RecordedAgent
from gamenight.recording.recorder import Recorder
from hazel_client import DisconnectedError, HazelClient, drive

# A busy machine delays steps, and a network may also lose some.
ON_LOOPBACK, ON_A_NETWORK = Leeway(lag=1.0), Leeway(lag=1.5, lossy=True)
LAST_WORD = 0.5  # For every bot to hear that the game is over.


class LiveMatch:
    """`await LiveMatch(setup, model).run()` plays the setup's games.

    Without a `server` it starts its own on loopback. The host tries `versions` in turn, or only
    the setup's. `open_seats` of the setup's players are left for others to take.
    """

    def __init__(
        self,
        setup: Setup,
        model: Model,
        *,
        server: Address | None = None,
        port: int = 0,
        versions: tuple[Version, ...] = (),
        open_seats: int = 0,
        recorder: Recorder | None = None,
    ) -> None:
        self.setup = setup
        self.server = server
        self.host: Host | None = None
        self.observers: list[Callable[[GameState, Event], None]] = []  # Of the host, who sees all.
        self.opened = asyncio.Event()  # From here on, `code` and `server` say where to join.
        self.code = ""
        self._model = model
        self._port = port
        self._versions = versions or (setup.version,)
        self._cast = [setup.character(seat) for seat in range(setup.players - open_seats)]
        self._recorder = recorder
        self._own_seat: Bot | None = None
        self._drops: list[Violation] = []
        self._stopping = asyncio.Event()

    def stop(self) -> None:
        """Have everyone leave, which makes `run` return."""
        self._stopping.set()

    async def run(self) -> Result:
        """Raises a UserError if the host cannot get in, or is cut off."""
        async with AsyncExitStack() as stack:
            embedded = None
            if self.server is None:
                udp = await stack.enter_async_context(serve(self._port, self.setup.server))
                self.server, embedded = udp.address, udp.server
            doorway = Doorway(self.server)
            hosting = asyncio.create_task(self._host_lobby(doorway))
            filling = asyncio.create_task(self._fill(doorway))
            try:
                await asyncio.wait([hosting, filling], return_when=asyncio.FIRST_COMPLETED)
            finally:
                await self._close(hosting, filling)
        assert self.host is not None
        return Result.of(self.host, embedded, self._drops)

    async def _close(self, hosting: asyncio.Task[None], filling: asyncio.Task[None]) -> None:
        """The host leaves last, since a bot in mid-spawn waits for it."""
        self.stop()
        await asyncio.wait([filling])
        if self._own_seat:
            self._own_seat.orders.append(Order("leave"))
        else:
            hosting.cancel()
        await asyncio.wait([hosting])
        for task in (hosting, filling):
            if not task.cancelled():
                task.result()

    async def _host_lobby(self, doorway: Doorway) -> None:
        for version in self._versions:
            client = HazelClient(*doorway.server)
            self.host = self._make_host(doorway, version)
            await doorway.wait_turn()
            try:
                await client.connect(self._cast[0].name, version)
                return await drive(client, self.host)
            except DisconnectedError as error:
                silent = error.farewell.reason == Reason.TIMEOUT and not self.code
                cause = Cause.NO_SERVER if silent else cause_of(error.farewell)
                if cause is not Cause.VERSION or version is self._versions[-1]:
                    text = text_of(error.farewell)
                    raise RefusedError(cause, self.code, doorway.server, text) from None
            except OSError as error:
                if client.connected:
                    raise  # It came from a step of the host, and not from the network.
                text = error.strerror or str(error)
                raise RefusedError(Cause.UNREACHABLE, self.code, doorway.server, text) from error
            finally:
                await client.disconnect()
        return None

    def _make_host(self, doorway: Doorway, version: Version) -> Host:
        def make_guest(code: int) -> Bot:
            doorway.admitted(version)
            self.code = int_to_game_code(code)
            fixed = doorway.knows_vipers(version)
            make = self._recorder.bot if self._recorder else Bot
            self._own_seat = make(code, self._cast[0], self._model, viper_fixed=fixed, hosting=True)
            return self._own_seat

        plan = replace(self.setup, version=version).plan([who.name for who in self._cast])
        near = doorway.server.host == Address().host
        usual, faults = ON_LOOPBACK if near else ON_A_NETWORK, self.setup.faults
        leeway = Leeway(usual.lag + faults.lag, usual.lossy or faults.lag > 0)
        host = Host(plan, make_guest, leeway)
        host.observers += [self._follow, *self.observers]
        return host

    def _follow(self, state: GameState, event: Event) -> None:
        if isinstance(event, Joined):
            self.opened.set()
        elif isinstance(event, GameOver) and self.host and self.host.finished:
            asyncio.get_running_loop().call_later(LAST_WORD, self.stop)

    async def _fill(self, doorway: Doorway) -> None:
        """One at a time: Impostor can give one player id to two who come in together."""
        visits: dict[AmongUsAgent, asyncio.Task[None]] = {}
        await self._until(lambda: _is_seated(self._own_seat))
        for who in self._cast[1:]:
            if not self._stopping.is_set():
                agent = _Guest(self.code, who, doorway, self._recorder)
                visits[agent] = asyncio.create_task(self._visit(agent))
                await self._until(
                    lambda: all(_is_seated(a.bot) or visits[a].done() for a in visits)
                )
        await self._stopping.wait()
        for each in visits:
            each.stop()
        await asyncio.gather(*visits.values())

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not (self._stopping.is_set() or condition()):  # noqa: ASYNC110
            await asyncio.sleep(STEP / 2)

    async def _visit(self, agent: AmongUsAgent) -> None:
        """A bot that is put out is a violation, and the rest play on. A bug stops them all."""
        try:
            await agent.visit(self._model)
        except RefusedError as refusal:
            assert self.host is not None
            self.host.wanted -= not self.host.played
            why = str(refusal).partition("\n")[0]
            self._drops.append(Violation(self.host.state.now, agent.character.name, "dropped", why))
        except Exception:
            self.stop()
            raise


def _is_seated(bot: Bot | None) -> bool:
    return bot is not None and bot.seating.seated


class _Guest(RecordedAgent):
    def parts(self) -> dict[str, Any]:
        """No trails: in practice the floor plans are trusted."""
        return {}

    def log(self, text: str) -> None:
        """The host's narrator tells the game, once for all."""
