"""A server and its clients on a simulated clock, passing real Hazel datagrams in memory."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from heapq import heappop, heappush
from itertools import count
from math import ceil, inf, log
from random import Random

from crewmate.peer import Peer
from crewmate.rules import STEP
from crewmate.wire.handshake import Farewell
from crewmate.wire.versions import NEWEST, Version
from gamenight.practice.server import SPAWN_TIMEOUT, Endpoint, Server
from hazel_client import DOGGED, Effort, HazelConnection

Transmit = Callable[[bytes], None]

RARE = 1e-4  # A run of losses that is less likely than this is not allowed for.
PARTING = 1.0  # How long a leaver waits for its last packets to be acknowledged.


@dataclass(frozen=True, slots=True)
class Faults:
    """What befalls each datagram, on its way to the server and again on its way from it."""

    loss: float = 0.0  # A share, like `duplicates`.
    delay: float = 0.0  # Seconds.
    jitter: float = 0.0  # Up to this much more, which also reorders.
    duplicates: float = 0.0
    server_effort: Effort = DOGGED  # With Impostor's, some runs of losses drop any client.

    @property
    def lag(self) -> float:
        """The longest that a reliable message takes from one client to another."""
        resends = ceil(log(RARE, self.loss)) if self.loss else 0
        return 2 * (self.delay + self.jitter) + resends * self.server_effort.resend_gap

    def delays(self, rng: Random) -> list[float]:
        """When each copy of a datagram arrives. There is none if it is lost."""
        copies = 0 if rng.random() < self.loss else 1 + (rng.random() < self.duplicates)
        return [self.delay + self.jitter * rng.random() for _ in range(copies)]


class Station:
    """One client's machine: a peer and its connection."""

    def __init__(self, network: "Network", endpoint: Endpoint, peer: Peer) -> None:
        self.peer = peer
        self.endpoint = endpoint
        self.link = HazelConnection(network.line_from(endpoint), network.now)
        self._network = network
        self._inbox: list[bytes] = []
        self._close_by = inf

    @property
    def farewell(self) -> Farewell | None:
        """Why its connection ended, if it has."""
        return self.link.farewell

    def quit(self) -> None:
        """Disconnect at once, as a person who closes the game does."""
        self.link.close()

    def unplug(self) -> None:
        """Fall silent, and leave the server to time the connection out."""
        self.link.farewell = Farewell()

    def deliver(self, datagram: bytes) -> None:
        if payload := self.link.receive(datagram, self._network.now):
            self._inbox.append(payload)

    def step(self, now: float) -> None:
        link = self.link
        link.tick(now)
        if self._close_by < inf:
            if link.settled or now >= self._close_by:
                link.close()
        elif link.answered and not link.farewell:
            inbox, self._inbox = self._inbox, []
            for payload, reliable in self.peer.step(now, inbox):
                link.send(payload, reliable, now)
            if self.peer.done:
                self._close_by = now + PARTING


class Network:
    """The same seed and the same peers give the same datagrams, at the same times."""

    def __init__(self, seed: int = 0, faults: Faults | None = None, newest: Version = NEWEST):
        self.now = 0.0
        self.faults = faults or Faults()
        # Joining takes two round trips, so on a bad link the owner must raise the time-out.
        spawn_timeout = SPAWN_TIMEOUT + 2 * self.faults.lag
        dice, effort = Random(f"{seed} server"), self.faults.server_effort
        self.server = Server(self._line_to, dice, newest, spawn_timeout, effort)
        self._perfect = self.faults == Faults()
        self._rng = Random(f"{seed} network")
        self._steps = 0
        self._serials = count()
        self._stations: dict[Endpoint, Station] = {}
        self._arrived: deque[tuple[Endpoint, bytes]] = deque()
        self._in_flight: list[tuple[float, int, Transmit, bytes]] = []

    def connect(self, peer: Peer, name: str, version: Version = NEWEST, ip: str = "") -> Station:
        """Each station has an address of its own, unless given one to share."""
        number = next(self._serials)
        station = Station(self, (ip or f"station {number}", number), peer)
        self._stations[station.endpoint] = station
        station.link.send_hello(name, version, self.now)
        return station

    def step(self) -> None:
        """Let a tenth of a second pass, and give each peer its turn."""
        self._steps += 1
        now = round(self._steps * STEP, 4)
        while self._in_flight and self._in_flight[0][0] <= now:
            self.now, _, deliver, datagram = heappop(self._in_flight)
            deliver(datagram)
            self._serve()
        self.now = now
        self.server.tick(now)
        self._serve()
        for station in list(self._stations.values()):
            station.step(now)
            self._serve()
            if station.link.farewell:
                del self._stations[station.endpoint]

    def line_from(self, endpoint: Endpoint) -> Transmit:
        # Queued, so that no answer can come back in the middle of a send.
        return self._spoil(lambda datagram: self._arrived.append((endpoint, datagram)))

    def _line_to(self, endpoint: Endpoint) -> Transmit:
        station = self._stations.get(endpoint)
        return self._spoil(station.deliver) if station else lambda datagram: None

    def _serve(self) -> None:
        while self._arrived:
            endpoint, datagram = self._arrived.popleft()
            self.server.receive(endpoint, datagram, self.now)

    def _spoil(self, deliver: Transmit) -> Transmit:
        return deliver if self._perfect else partial(self._carry, deliver)

    def _carry(self, deliver: Transmit, datagram: bytes) -> None:
        for delay in self.faults.delays(self._rng):
            heappush(self._in_flight, (self.now + delay, next(self._serials), deliver, datagram))
