"""Connections: who may have one, and which lobby their messages belong to."""

from collections.abc import Callable
from itertools import count
from math import inf
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

from crewmate.anticheat import Sender
from crewmate.wire import messages as wire
from crewmate.wire.codec import MalformedError, Unreadable, decode
from crewmate.wire.codes import game_code_to_int
from crewmate.wire.handshake import NAME_LENGTH, Farewell, Hello, Reason
from crewmate.wire.versions import NEWEST, VERSIONS, VIPER_FIX, Version
from game_state import ClientId
from gamenight.practice.server.client import Client, in_words
from gamenight.practice.server.lobby import Lobby
from gamenight.practice.server.relay import CheatError
from hazel_client import DOGGED, HELLO, NORMAL, Effort, HazelConnection

SPAWN_TIMEOUT = 2.5
LARGEST_PAYLOAD = 1203

Endpoint = tuple[str, int]
Transmit = Callable[[bytes], None]

_HOSTS_COMMANDS = (wire.StartGame, wire.EndGame, wire.AlterGame, wire.KickPlayer, wire.RemovePlayer)


class Cheat(NamedTuple):
    time: float
    name: str
    problem: str


class Server:
    """`line_to` gives the means to send to an endpoint.

    `newest` is the last game version that it knows. With one before 18.0 it bans a Viper's kill,
    as Impostor did then.
    """

    def __init__(
        self,
        line_to: Callable[[Endpoint], Transmit],
        rng: Random,
        newest: Version = NEWEST,
        spawn_timeout: float = SPAWN_TIMEOUT,
        effort: Effort = DOGGED,
    ) -> None:
        self.lobbies: dict[int, Lobby] = {}
        self.cheats: list[Cheat] = []
        self._line_to = line_to
        self._rng = rng
        self._newest = newest
        self._spawn_timeout = spawn_timeout
        self._effort = effort
        self._ids = map(ClientId, count(1))
        self._clients: dict[Endpoint, Client] = {}
        self._lobby_of: dict[Client, Lobby] = {}
        self.next_code = self._draw_code()

    def receive(self, endpoint: Endpoint, datagram: bytes, now: float) -> None:
        client = self._clients.get(endpoint)
        if client is None:
            if datagram[:1] == bytes([HELLO]):
                self._greet(endpoint, datagram, now)
            return
        if payload := client.link.receive(datagram, now):
            self._read(client, payload, datagram[0] != NORMAL, now)
        if client.link.farewell:
            self._drop(endpoint)

    def tick(self, now: float) -> None:
        for lobby in self.lobbies.values():
            lobby.tick(now)
        for endpoint, client in list(self._clients.items()):
            client.link.tick(now)
            if now >= client.hang_up_at:
                banned = client.ip in self._lobby_of[client].banned
                client.link.close(Farewell(Reason.BANNED if banned else Reason.KICKED))
            if client.link.farewell:
                self._drop(endpoint)

    def _greet(self, endpoint: Endpoint, datagram: bytes, now: float) -> None:
        link = HazelConnection(self._line_to(endpoint), now, self._effort)
        try:
            hello = decode(Hello, datagram[3:])
        except MalformedError:
            link.close()
            return
        version = next((known for known in VERSIONS if known.number == hello.version), None)
        refusal = self._refusal(hello, version)
        if refusal or version is None:
            link.close(in_words(refusal))
            return
        link.receive(datagram, now)
        sender = Sender(next(self._ids), hello.name, self._newest.number >= VIPER_FIX)
        self._clients[endpoint] = Client(sender, version, endpoint[0], link)

    def _refusal(self, hello: Hello, version: Version | None) -> str:
        """Impostor's own words, since they are all that tells a client what went wrong."""
        faults = {
            "Please update your game to play on this server.": hello.version < VERSIONS[-1].number,
            "Your client is too new, please update your Impostor server to play.": (
                hello.version > self._newest.number
            ),
            "Your client version is unsupported, please update your Game and/or Impostor server.": (
                version is None
            ),
            "Your username is too long, please make it shorter.": len(hello.name) > NAME_LENGTH,
            "Your username contains illegal characters, please remove them.": (
                not hello.name.strip()
            ),
        }
        return next((text for text, applies in faults.items() if applies), "")

    def _read(self, client: Client, payload: bytes, reliable: bool, now: float) -> None:
        roots = wire.from_client(payload)
        try:
            if len(payload) > LARGEST_PAYLOAD:
                raise CheatError("a packet that is too large")
            for root in roots:
                if not client.link.farewell:
                    self._on_root(client, root, payload if len(roots) == 1 else b"", reliable, now)
        except CheatError as error:
            self._punish(client, str(error), now)

    def _on_root(
        self, client: Client, root: object, raw: bytes, reliable: bool, now: float
    ) -> None:
        lobby = self._seated_in(client)
        if isinstance(root, wire.GameData | wire.GameDataTo):
            if any(map(_is_damaged, root.messages)):
                client.link.close()
            elif lobby and root.code == lobby.code:
                lobby.relay(client, root, raw, reliable)
        elif isinstance(root, wire.HostGame):
            code, self.next_code = self.next_code, self._draw_code()
            self.lobbies[code] = Lobby(code, root.options, self._spawn_timeout)
            client.send(now, wire.GameCreated(code))
        elif isinstance(root, wire.JoinGame):
            self._join(client, root.code, now)
        elif isinstance(root, _HOSTS_COMMANDS):
            if lobby and root.code == lobby.code and client.id == lobby.host:
                lobby.command(root)
        elif _is_damaged(root):
            client.link.close()

    def _join(self, client: Client, code: int, now: float) -> None:
        lobby = self.lobbies.get(code)
        if lobby is None:
            client.link.close(Farewell(Reason.NOT_FOUND))
        elif refusal := lobby.refusal(client):
            client.link.close(refusal)
        else:
            if self._seated_in(client) is not lobby:
                self._unseat(client, Reason.LEFT)
            self._lobby_of[client], client.hang_up_at = lobby, inf
            lobby.tick(now)
            lobby.join(client)

    def _punish(self, client: Client, problem: str, now: float) -> None:
        self.cheats.append(Cheat(now, client.sender.name, problem))
        if lobby := self._seated_in(client):
            lobby.banned.add(client.ip)
        self._unseat(client, Reason.HACKING)
        text = f"You have been caught cheating and were banned from the lobby: {problem}."
        client.link.close(in_words(text))

    def _drop(self, endpoint: Endpoint) -> None:
        client = self._clients.pop(endpoint)
        timed_out = client.link.farewell == Farewell(Reason.TIMEOUT)
        self._unseat(client, Reason.ERROR if timed_out else Reason.LEFT)
        lobby = self._lobby_of.pop(client, None)
        if lobby and not lobby.members:
            self.lobbies.pop(lobby.code, None)

    def _unseat(self, client: Client, reason: Reason) -> None:
        if lobby := self._seated_in(client):
            lobby.remove(client, reason)

    def _seated_in(self, client: Client) -> Lobby | None:
        lobby = self._lobby_of.get(client)
        return lobby if lobby and client.id in lobby.members else None

    def _draw_code(self) -> int:
        return game_code_to_int("".join(self._rng.choices(ascii_uppercase, k=6)))


def _is_damaged(message: object) -> bool:
    return isinstance(message, Unreadable) and not message.unknown
