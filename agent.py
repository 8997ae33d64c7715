"""An AI player for Among Us. Run `python agent.py LOBBYCODE`.

`Bot` is the player: bytes and the time go in, and bytes come out, always by the same road:

    ProtocolParser -> GameState -> Senses -> View -> mind and body -> Action -> Legality -> packet

`AmongUsAgent` puts one on a real server.
"""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from ai_brain import Brain, connect_model
from among_us_protocol import (
    ProtocolParser,
    build_chat_message,
    build_game_data,
    build_join_game_packet,
    build_vote_packet,
    game_code_to_int,
    int_to_game_code,
)
from crewmate.actions import Action, Say, Step, Vote
from crewmate.address import Address, parse_server
from crewmate.character import DEFAULT_NAME, Character, Skill
from crewmate.doorway import Doorway
from crewmate.events import Event, GameOver
from crewmate.hands import Hands
from crewmate.journal import Entry, Journal
from crewmate.legality import Legality
from crewmate.llm import DEFAULT_MODEL, Model
from crewmate.maps import Trails
from crewmate.notices import Notices
from crewmate.player import Body, Mind
from crewmate.preload import preload
from crewmate.refusals import Cause, RefusedError, cause_of, text_of
from crewmate.seating import Seating
from crewmate.senses.senses import Senses
from crewmate.tactics import Tactics
from crewmate.trail_book import TrailBook
from crewmate.turn import Order, Turn
from crewmate.wire.handshake import Farewell, Reason, checked_name
from crewmate.wire.messages import Packet
from crewmate.wire.versions import Version
from game_state import ClientId, GameState, Kind, Player
from hazel_client import DisconnectedError, HazelClient, drive

Observer = Callable[["Bot", Turn], None]

MOST_SILENCES = 5  # Hazel sends a refusal only once, so a lossy link can swallow several.


class Bot:
    """One player in one lobby, game after game, with no socket and no clock.

    Each game starts afresh from the character's seed and `game`, its number, so any one game can
    be re-run from its recording. `trails` gives what has been learnt of a map with no wall data;
    None trusts the floor plans. `hosting` is for the seat of a practice host. A `mind` or `body`
    stands in for the bot's own.
    """

    def __init__(
        self,
        code: int,
        character: Character,
        model: Model,
        *,
        game: int = 0,
        viper_fixed: bool = True,
        trails: Callable[[str], Trails] | None = None,
        hosting: bool = False,
        mind: Mind | None = None,
        body: Body | None = None,
    ) -> None:
        self.character = character.completed()
        self.game = game
        self.viper_fixed = viper_fixed
        self.hosting = hosting
        self.orders: list[Order] = []
        self.observers: list[Observer] = []
        self._model, self._trails, self._stand_ins = model, trails, (mind, body)
        self._begin(code)

    def _begin(self, code: int) -> None:
        me, (mind, body) = self.character, self._stand_ins

        def dice(purpose: str) -> Random:
            return Random(f"{me.seed} {self.game} {purpose}")

        self.state = GameState(game_code=code)
        self.parser = ProtocolParser(self.state)
        self.seating = Seating(self.state, me, self.hosting)
        self.mind: Mind = mind or Brain(dice("mind"), self._model, me.persona, me.skill)
        self.body: Body = body or Tactics(dice("body"), me.skill)
        self._legality = Legality(self.state, me.name, self.viper_fixed)
        self._notices = Notices(dice("notices"), self.viper_fixed)
        self._echoes: list[Event] = []  # What our own packets did, for the next step to notice.
        self._faculties: tuple[object, Senses, Hands] | None = None

    @property
    def done(self) -> bool:
        return self.seating.done

    def step(self, now: float, inbox: Sequence[bytes]) -> list[Packet]:
        if self.seating.wants_next_game(now):
            self.game += 1
            self._begin(self.state.game_code)
        turn = Turn(now, inbox, self.orders, self._echoes)
        self.orders, self._echoes = [], []
        self.parser.advance(now)
        for payload in inbox:
            turn.events += self.parser.parse_message(payload)
        for order in turn.orders:
            self._obey(order)

        state = self.state
        if self.seating.should_join():
            self._send(turn, build_join_game_packet(state.game_code))
        if messages := list(self.seating.messages(turn.events)):
            self._send(turn, build_game_data(state.game_code, self._host, messages))
        if state.me and self.seating.seated:
            self._play(turn, state.me)

        for observer in self.observers:
            observer(self, turn)
        return turn.packets

    def _obey(self, order: Order) -> None:
        match order.verb:
            case "leave":
                self.seating.leave()
            case "announce":
                self._notices.announce(order.text)
            case "skill":
                self.character = replace(self.character, skill=Skill(order.text))
                self.mind.skill = self.body.skill = self.character.skill

    def _play(self, turn: Turn, me: Player) -> None:
        senses, hands = self._senses_and_hands(me)
        view = turn.view = senses.look(turn.events)
        notice = self._notices.act(view)
        if self._notices.excused:
            self.seating.leave(Cause.HIDE_AND_SEEK)
            return
        self._legality.watch_partners()
        actions = [notice] if notice else []
        for action in (*actions, *self.mind.act(view), *self.body.act(view, self.mind.outlook)):
            payload = self._build(action, me, hands)
            if payload and self._send(turn, payload, reliable=not isinstance(action, Step)):
                turn.actions.append(action)

    def _senses_and_hands(self, me: Player) -> tuple[Senses, Hands]:
        """Each lobby and each game gets new ones, so that nothing stale is carried over."""
        scene = me, self.state.ship, me.role
        if self._faculties is None or self._faculties[0] != scene:
            senses = Senses(self.state, me, self.viper_fixed, self._trails)
            self._faculties = scene, senses, Hands(self.state, me, senses)
        return self._faculties[1:]

    def _build(self, action: Action, me: Player, hands: Hands) -> bytes | None:
        code, meeting = self.state.game_code, self.state.meeting
        if isinstance(action, Say):
            return build_chat_message(code, me.net_ids[Kind.CONTROL], action.text)
        if isinstance(action, Vote) and meeting and meeting.net_id is not None:
            return build_vote_packet(code, self._host, meeting.net_id, me.player_id, action.target)
        return build_game_data(code, self._host, hands.do(action))

    def _send(self, turn: Turn, payload: bytes, reliable: bool = True) -> bool:
        if objection := self._legality.objection(payload):
            turn.objections.append(objection)
            return False
        self._echoes += self.parser.parse_sent(payload)
        turn.packets.append(Packet(payload, reliable))
        return True

    @property
    def _host(self) -> ClientId:
        return self.state.host_id or ClientId(0)


class AmongUsAgent:
    """Plays in a lobby until it is stopped. `start` raises a UserError if it cannot, or no more.

    `model` is an Ollama model's name, or a Model to share. Bots in one process share a `doorway`
    as well, which stands for the server.
    """

    def __init__(
        self,
        lobby_code: str,
        server_ip: str = Address().host,
        server_port: int = Address().port,
        name: str = DEFAULT_NAME,
        model: str | Model = DEFAULT_MODEL,
        *,
        character: Character | None = None,
        doorway: Doorway | None = None,
    ) -> None:
        self.code = game_code_to_int(lobby_code)
        self.lobby_code = int_to_game_code(self.code)
        self.character = character or Character(checked_name(name), secrets.randbits(32))
        self.doorway = doorway or Doorway(parse_server(str(Address(server_ip, server_port))))
        self.model = model
        self.bot: Bot | None = None
        self.admitted = False  # Whether the server has let it into the lobby.
        self.trails = TrailBook(self.log)
        self._journal = Journal()
        self._stopping = asyncio.Event()

    async def start(self) -> None:
        self.log(f"Connecting to {self.doorway.server} for lobby {self.lobby_code}")
        if isinstance(self.model, str):
            with connect_model(self.model, self.log) as model:
                await self.visit(model)
        else:
            await self.visit(self.model)
        self.log("Left the lobby")

    async def visit(self, model: Model) -> None:
        playing = asyncio.create_task(self._find_version(model))
        try:
            await asyncio.shield(playing)
        except asyncio.CancelledError:
            self.stop()  # Even when cancelled, never leave in the middle of a spawn.
            await asyncio.gather(playing, return_exceptions=True)
            raise
        finally:
            await self.trails.close()

    def stop(self) -> None:
        """Leave as soon as that is safe, which makes `start` return."""
        self._stopping.set()
        if self.bot:
            self.bot.orders.append(Order("leave"))

    def log(self, text: str) -> None:
        print(f"[Agent] {text}", flush=True)

    def make_bot(self, client: HazelClient, model: Model, viper_fixed: bool) -> Bot:
        """Called for each connection. Override it to watch the bot or to replace a part of it."""
        return Bot(
            self.code, self.character, model, viper_fixed=viper_fixed, trails=self.trails.open
        )

    def narrate(self, entry: Entry) -> None:
        self.log(entry.text)

    async def _find_version(self, model: Model) -> None:
        """Try versions until the lobby takes one. The host sees nothing of a refusal."""
        refusals: dict[Version, str] = {}
        silences = 0
        while version := self.doorway.next_version(refusals):
            try:
                return await self._play_as(version, model)
            except RefusedError as refusal:
                if refusal.cause is Cause.VERSION:
                    refusals[version], last = refusal.said, refusal
                elif refusal.cause is Cause.FELL_SILENT and silences < MOST_SILENCES:
                    silences += 1
                else:
                    raise
        raise last

    async def _play_as(self, version: Version, model: Model) -> None:
        doorway = self.doorway
        await doorway.wait_turn()
        if self._stopping.is_set():
            return
        client = HazelClient(*doorway.server)
        bot = self.bot = self.make_bot(client, model, doorway.knows_vipers(version))
        bot.observers.append(partial(self._follow, version))
        try:
            await client.connect(self.character.name, version)
            await drive(client, bot)
        except DisconnectedError as error:
            if not bot.done and not self._stopping.is_set():
                raise self._refusal(error.farewell, client.answered) from None
        except OSError as error:
            if client.connected:
                raise  # It came from a step of the bot, and not from the network.
            raise self._error(Cause.UNREACHABLE, error.strerror or str(error)) from error
        finally:
            await client.disconnect()
        if bot.seating.cause:
            raise self._error(bot.seating.cause)

    def _follow(self, version: Version, bot: Bot, turn: Turn) -> None:
        if turn.inbox and not self.admitted:
            self.admitted = True
            self.doorway.admitted(version)
            preload()
        for entry in self._journal.entries(bot.state, turn):
            self.narrate(entry)
        if any(isinstance(event, GameOver) for event in turn.events):
            self.trails.put_away()

    def _refusal(self, farewell: Farewell, answered: bool) -> RefusedError:
        if farewell.reason == Reason.TIMEOUT and not self.admitted:
            return self._error(Cause.FELL_SILENT if answered else Cause.NO_SERVER)
        return self._error(cause_of(farewell), text_of(farewell))

    def _error(self, cause: Cause, text: str = "") -> RefusedError:
        return RefusedError(cause, self.lobby_code, self.doorway.server, text)


if __name__ == "__main__":
    from gamenight.commands import main

    raise SystemExit(main())
