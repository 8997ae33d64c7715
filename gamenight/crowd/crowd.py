"""Keeps the right number of bots in a lobby, whatever happens to it."""

import asyncio
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from math import inf
from weakref import WeakSet

from agent import AmongUsAgent, Bot, Observer
from among_us_protocol import game_code_to_int
from crewmate.character import Character
from crewmate.doorway import Doorway
from crewmate.errors import UserError
from crewmate.events import Chatted
from crewmate.refusals import Cause, RefusedError
from crewmate.rules import MAX_PLAYERS
from crewmate.turn import Order, Turn
from game_state import ClientId, GamePhase, GameState
from gamenight.crowd.lobby_commands import Command, read_command

LOOK_EVERY = 0.05
KNOCK_EVERY = 5.0  # At a lobby that is full or playing.
STEP_ASIDE = 2.0
RETRY_FOR = 120.0
LONGEST_BACK_OFF = 15.0
GOODBYE = 4.0  # Time for the answer to a command to go out, before the bot that gives it leaves.

_WAITS = {
    Cause.FULL: "The lobby is full. Waiting for a seat.",
    Cause.STARTED: "The game has already started. Waiting for it to end.",
}
# Impostor gives no reason when it times a client out or shuts down.
_OUTAGES = (
    *(Cause.LOST, Cause.OTHER, Cause.NO_SERVER, Cause.UNREACHABLE),
    *(Cause.FELL_SILENT, Cause.NOT_FOUND, Cause.NOT_SPAWNED),
)
_PERSONAL = (Cause.KICKED, Cause.CHEAT)  # Any other refusal would meet the next bot too.


class Crowd:
    """`bots` is how many to seat. With `fill`, seat as many as bring the lobby to that number."""

    def __init__(
        self,
        lobby_code: str,
        doorway: Doorway,
        characters: Iterable[Character],
        make_agent: Callable[[Character, Observer], AmongUsAgent],
        log: Callable[[str], None],
        *,
        bots: int = 1,
        fill: int | None = None,
        retry_for: float = RETRY_FOR,
    ) -> None:
        self.agents: dict[AmongUsAgent, asyncio.Task[None]] = {}
        self._code, self._doorway = game_code_to_int(lobby_code), doorway
        self._bench = deque(characters)
        self._make_agent, self._log = make_agent, log
        self._bots, self._fill, self._retry_for = bots, fill, retry_for
        self._leaving: set[AmongUsAgent] = set()
        self._clients: deque[ClientId] = deque(maxlen=256)  # Ours, lately gone ones too.
        self._seated: WeakSet[Bot] = WeakSet()
        self._people = 0
        self._seats = MAX_PLAYERS + 1  # Until a bot has seen the options.
        self._has_played = False
        self._hold_until = -inf  # No bot comes or goes before this.
        self._outage: tuple[float, float] | None = None  # When to give up, and the next pause.
        self._said: set[str] = set()
        self._error: UserError | None = None

    async def run(self) -> None:
        """Return when no bot is wanted any more, or raise the reason why none can play."""
        try:
            while self.agents or self._bots:
                self._reap()
                if time.monotonic() >= self._hold_until:
                    await self._balance()
                await asyncio.sleep(LOOK_EVERY)
        finally:
            self.stop()
            await asyncio.gather(*self.agents.values(), return_exceptions=True)
        if self._error:
            raise self._error

    def stop(self) -> None:
        self._bots = 0
        self._dismiss(self.agents)

    # Coming and going

    async def _balance(self) -> None:
        staying = [agent for agent in self.agents if agent not in self._leaving]
        if self._leaving or not all(agent.admitted for agent in staying):
            return  # One at a time, so that only one knocks at a closed door.
        lobby = self._lobby()
        if staying and lobby is None:
            return  # Nobody comes or goes during a game.
        if lobby:
            self._people = len(lobby.clients.difference(self._clients))
            seats = lobby.options.max_players
            if self._fill and seats != self._seats and seats <= self._fill:
                self._log("One seat stays free, or a friend could not come in to take a bot's.")
            self._seats = seats
        wanted = self._wanted()
        if not wanted and self._bots and self._has_played:
            wanted = await self._keep_lookout(inside=bool(staying))
        if len(staying) > wanted:
            self._dismiss(staying[wanted:])
        elif len(staying) < wanted and self._bench and self._bots:
            agent = self._make_agent(self._bench.popleft(), self._observe)
            self.agents[agent] = asyncio.create_task(agent.start())

    def _wanted(self) -> int:
        if self._fill is None:
            return self._bots
        return max(0, min(self._bots, min(self._fill, self._seats - 1) - self._people))

    async def _keep_lookout(self, inside: bool) -> int:
        """People fill the lobby. Return how many bots must stay to see one of them leave."""
        from gamenight.crowd.headcount import count_players

        players = await asyncio.to_thread(count_players, self._doorway.server, self._code)
        if players is None:
            self._say_once("The matchmaker does not answer, so one bot stays to watch the lobby.")
        elif not inside:
            self._people = players
        if not inside or players is None:
            self._hold_until = time.monotonic() + KNOCK_EVERY
        return 1 if players is None else self._wanted()

    def _dismiss(self, agents: Iterable[AmongUsAgent]) -> None:
        for agent in agents:
            self._leaving.add(agent)
            agent.stop()

    def _bots_inside(self) -> list[Bot]:
        return [agent.bot for agent in self.agents if agent.bot and agent not in self._leaving]

    def _lobby(self) -> GameState | None:
        """The lobby as the newest bot sees it, once all are seated in it: that is up to date."""
        bots = self._bots_inside()
        settled = all(bot.seating.seated and bot.state.phase is GamePhase.LOBBY for bot in bots)
        return bots[-1].state if bots and settled else None

    # When a visit ends

    def _reap(self) -> None:
        for agent, task in [item for item in self.agents.items() if item[1].done()]:
            del self.agents[agent]
            self._leaving.discard(agent)
            self._has_played |= agent.admitted
            character = agent.bot.character if agent.bot else agent.character
            error = task.exception()
            refusal = error if isinstance(error, RefusedError) else None
            if refusal and refusal.cause is Cause.NAMESAKE and self._bench:
                self._log(f"A player is called {character.name} too, so another bot comes instead.")
            elif error is None or (refusal and self._can_return(refusal)):
                self._bench.appendleft(replace(character, seed=character.seed + agent.admitted))
            else:
                self._retire(character, error)

    def _can_return(self, refusal: RefusedError) -> bool:
        now, cause = time.monotonic(), refusal.cause
        if cause in _WAITS:
            self._say_once(_WAITS[cause])
            self._hold_until, self._outage = now + KNOCK_EVERY, None
        elif cause is Cause.MADE_HOST:
            self._say_once("The host left. The bots step aside so that a person becomes the host.")
            self._dismiss(self.agents)
            self._hold_until = now + STEP_ASIDE
        elif cause is Cause.NOT_FOUND and self._has_played and not self._outage:
            self._log("The lobby has closed.")
            self.stop()
        elif cause in _OUTAGES and self._has_played:
            return self._back_off(refusal, now)
        else:
            return False
        return True

    def _back_off(self, refusal: RefusedError, now: float) -> bool:
        give_up_at, pause = self._outage or (now + self._retry_for, 1.0)
        if now >= give_up_at:
            return False
        self._say_once(f"{refusal} Trying again for up to {self._retry_for:.0f} s.")
        self._doorway.forget()
        if not self.agents:
            self._clients.clear()  # A new server numbers its clients afresh.
        if now >= self._hold_until:  # The rest of the bots fall out in the same moment.
            self._hold_until = min(now + pause, give_up_at)
            pause = min(pause * 2, LONGEST_BACK_OFF)
        self._outage = give_up_at, pause
        return True

    def _retire(self, character: Character, error: BaseException) -> None:
        """This bot stays out, and none takes its place."""
        if not isinstance(error, UserError):
            self._log("".join(traceback.format_exception(error)))
            error = UserError(f"{character.name} failed. Please report that, with the recording.")
        if isinstance(error, RefusedError) and error.cause not in _PERSONAL:
            self._bots = len(self.agents) - len(self._leaving)
        else:
            self._bots = max(0, self._wanted() - 1)
        if self._bots:
            self._log(f"{character.name} stays out. {error}")
        else:
            self._error = error

    def _say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._log(text)

    # The host's commands

    def _observe(self, bot: Bot, turn: Turn) -> None:
        state = bot.state
        if turn.view and state.my_client_id and bot not in self._seated:
            self._seated.add(bot)
            self._clients.append(state.my_client_id)
            self._has_played, self._outage = True, None
            self._said.clear()
        if not turn.events or [bot] != self._bots_inside()[:1]:
            return
        for event in turn.events:
            if isinstance(event, Chatted) and state.phase is GamePhase.LOBBY:
                speaker = state.players.get(event.player)
                if speaker and speaker.client_id == state.host_id:
                    self._obey(read_command(event.text), bot)

    def _obey(self, command: Command | None, spokesbot: Bot) -> None:
        if command is None:
            return
        spokesbot.orders.append(Order("announce", command.reply))
        if command.bots is not None:
            self._bots, self._fill = command.bots, None
            self._hold_until = time.monotonic() + (0 if command.bots else GOODBYE)
        if skill := command.skill:
            self._bench = deque(replace(character, skill=skill) for character in self._bench)
            for bot in self._bots_inside():
                bot.orders.append(Order("skill", skill))
