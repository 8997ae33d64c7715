"""Hazel, the reliable layer over UDP that Among Us speaks.

`HazelConnection` is the protocol, with no socket or clock. `HazelClient` runs one on asyncio.
Delivery is reliable but unordered.
"""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import lru_cache
from math import inf

from crewmate.address import DEFAULT_PORT
from crewmate.peer import Peer
from crewmate.rules import STEP
from crewmate.wire.codec import encode
from crewmate.wire.handshake import FAREWELL, Farewell, Hello, Reason, read_farewell
from crewmate.wire.versions import NEWEST, Version

NORMAL, RELIABLE, HELLO, DISCONNECT, ACK, PING = 0x00, 0x01, 0x08, 0x09, 0x0A, 0x0C

FIRST_RESEND = 0.3  # At most. On a quick link it is two round trips.
GIVE_UP = 5.0
PING_AFTER = 1.5
MISSED_PINGS = 6
LOSS_MEMORY = 60.0  # Seconds for which a repeat is taken to show that acks are being lost.
TIMER = 0.1
BACKLOG = 4096  # Payloads that may wait for `on_data_received`.

_WINDOW = 0x8000  # Nonces up to this far ahead of the newest are new; the rest are old.
_WHOLE_WINDOW = (1 << _WINDOW) - 1


@dataclass(frozen=True, slots=True)
class Effort:
    """How hard one end works at keeping a lossy link alive."""

    resend_gap: float  # Seconds between two tries at a packet, at most.
    ack_copies: int  # While acks are being lost.
    ack_again_after: float  # Seconds without even a ping, after which the last ack is repeated.


# Impostor's Hazel drops a client after six tries at one packet, so ours makes every try count.
STOCK = Effort(resend_gap=1.0, ack_copies=1, ack_again_after=inf)
DOGGED = Effort(resend_gap=0.4, ack_copies=3, ack_again_after=PING_AFTER + 0.4)


@dataclass(slots=True)
class _Unacked:
    datagram: bytes
    sent_at: float
    resend_after: float  # Seconds from `sent_at`.


class HazelConnection:
    """One end of a connection. Feed it datagrams and the time, and it calls `transmit`."""

    def __init__(
        self, transmit: Callable[[bytes], None], now: float, effort: Effort = DOGGED
    ) -> None:
        self.answered = False
        self.farewell: Farewell | None = None  # Set once the connection has ended.
        self._transmit = transmit
        self._effort = effort
        self._nonce = 0
        self._unacked: dict[int, _Unacked] = {}
        self._round_trip = FIRST_RESEND
        self._ping_at = now + PING_AFTER
        self._missed_pings = 0
        self._last_ack, self._repeat_ack_at = b"", inf
        self._lossy_until = now
        self._newest = 0xFFFF
        self._seen = _WHOLE_WINDOW  # Bit k: the nonce k before the newest has arrived.

    @property
    def settled(self) -> bool:
        """Whether the peer has acknowledged all that was sent reliably."""
        return not self._unacked

    def send_hello(self, name: str, version: Version, now: float) -> None:
        self._send_until_acked(HELLO, encode(Hello(version=version.number, name=name)), now)

    def send(self, payload: bytes, reliable: bool, now: float) -> None:
        if self.farewell:
            return
        if reliable:
            self._send_until_acked(RELIABLE, payload, now)
        else:
            self._transmit(b"\0" + payload)

    def close(self, farewell: Farewell | None = None) -> None:
        """Say so once, and then nothing: a late datagram can stop Impostor 1.10's UDP loop."""
        if not self.farewell:
            self._transmit(bytes([DISCONNECT]) + FAREWELL.write(farewell))
            self.farewell = farewell or Farewell(Reason.LEFT)

    def receive(self, datagram: bytes, now: float) -> bytes | None:
        """Return the payload that the datagram brings, unless it has come before."""
        if self.farewell or not datagram:
            return None
        kind = datagram[0]
        if kind == NORMAL:
            return datagram[1:]
        if kind == DISCONNECT:
            self.farewell = read_farewell(datagram[1:])
        elif len(datagram) >= 3:
            nonce = int.from_bytes(datagram[1:3])
            if kind == ACK:
                self._on_ack(nonce, int.from_bytes(datagram[3:4]), now)
            elif kind in (RELIABLE, HELLO, PING) and self._acknowledge(nonce, now) and kind != PING:
                return datagram[3:]
        return None

    def tick(self, now: float) -> None:
        """Resend, keep alive and time out."""
        if self.farewell:
            return
        for packet in self._unacked.values():
            if now - packet.sent_at >= GIVE_UP:
                self.farewell = Farewell(Reason.TIMEOUT)
            elif now - packet.sent_at >= packet.resend_after:
                packet.resend_after += min(2 * packet.resend_after, self._effort.resend_gap)
                self._transmit(packet.datagram)
        if now >= self._repeat_ack_at:
            # The peer's ping must have been lost. It counts those, but any ack resets the count.
            self._repeat_ack_at = now + self._effort.resend_gap
            self._transmit(self._last_ack)
        if now >= self._ping_at and self.answered:
            if self._missed_pings >= MISSED_PINGS:
                self.farewell = Farewell(Reason.TIMEOUT)
            else:
                self._missed_pings += 1
                self._send_numbered(PING, b"", now)

    def _send_numbered(self, kind: int, body: bytes, now: float) -> bytes:
        self._nonce = (self._nonce + 1) & 0xFFFF
        self._ping_at = now + PING_AFTER
        datagram = bytes([kind]) + self._nonce.to_bytes(2) + body
        self._transmit(datagram)
        return datagram

    def _send_until_acked(self, kind: int, body: bytes, now: float) -> None:
        datagram = self._send_numbered(kind, body, now)
        first_resend = min(max(2 * self._round_trip, TIMER), FIRST_RESEND)
        self._unacked[self._nonce] = _Unacked(datagram, now, first_resend)

    def _on_ack(self, nonce: int, earlier: int, now: float) -> None:
        self.answered = True
        self._missed_pings = 0
        if packet := self._unacked.pop(nonce, None):
            self._round_trip += 0.3 * (now - packet.sent_at - self._round_trip)
        if self._unacked:
            for bit in range(8):
                if earlier >> bit & 1:
                    self._unacked.pop((nonce - 1 - bit) & 0xFFFF, None)

    def _acknowledge(self, nonce: int, now: float) -> bool:
        """Ack a nonce, new or not, and return whether it is new."""
        self.answered = True
        self._missed_pings = 0
        ahead = (nonce - self._newest) & 0xFFFF
        if 0 < ahead <= _WINDOW:
            self._newest, self._seen = nonce, (self._seen << ahead) & _WHOLE_WINDOW
        behind = (self._newest - nonce) & 0xFFFF
        recent = (self._seen & 0x1FF << behind) >> behind
        self._seen |= 1 << behind
        # The peer stops resending whatever these bits name, so they must be true.
        ack = bytes([ACK, *nonce.to_bytes(2), recent >> 1])
        if recent & 1:
            self._lossy_until = now + LOSS_MEMORY
        for _ in range(self._effort.ack_copies if now < self._lossy_until else 1):
            self._transmit(ack)
        self._last_ack, self._repeat_ack_at = ack, now + self._effort.ack_again_after
        return not recent & 1


class DisconnectedError(ConnectionError):
    """The server refused the connection, ended it, or never answered."""

    def __init__(self, farewell: Farewell) -> None:
        super().__init__(farewell.text or f"disconnected with reason {farewell.reason}")
        self.farewell = farewell


class HazelClient(asyncio.DatagramProtocol):
    """A connection to a server.

    Acks go out as each datagram arrives, and never wait for a callback.
    """

    def __init__(self, server_ip: str, server_port: int = DEFAULT_PORT) -> None:
        self.server_ip = server_ip
        self.server_port = server_port
        self.on_data_received: Callable[[bytes], Awaitable[None]] | None = None
        self.on_disconnect: Callable[[Farewell], Awaitable[None]] | None = None
        self.on_datagram: Callable[[bool, bytes], None] | None = None  # Sent?, and the bytes.
        self._link = HazelConnection(self._transmit, time.monotonic())
        self._socket: asyncio.DatagramTransport | None = None
        self._inbox: asyncio.Queue[bytes | Farewell] = asyncio.Queue()
        self._heard = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    @property
    def answered(self) -> bool:
        return self._link.answered

    @property
    def connected(self) -> bool:
        return self.answered and not self._link.farewell

    @property
    def farewell(self) -> Farewell | None:
        """Why the connection ended, if it has."""
        return self._link.farewell

    async def connect(self, username: str, version: Version = NEWEST) -> None:
        """Say Hello and wait for the answer. The server may still refuse a moment later."""
        self._link = HazelConnection(self._transmit, time.monotonic())
        self._inbox, self._heard = asyncio.Queue(), asyncio.Event()
        self._socket, _ = await asyncio.get_running_loop().create_datagram_endpoint(
            lambda: self, remote_addr=(self.server_ip, self.server_port)
        )
        self._tasks = [asyncio.create_task(self._keep_time()), asyncio.create_task(self._deliver())]
        self._link.send_hello(username, version, time.monotonic())
        await self._heard.wait()
        if self._link.farewell:
            raise DisconnectedError(self._link.farewell)

    async def send_reliable(self, data: bytes) -> None:
        self._link.send(data, True, time.monotonic())

    async def send_normal(self, data: bytes) -> None:
        self._link.send(data, False, time.monotonic())

    async def disconnect(self) -> None:
        """Give what was sent a moment to arrive, then leave. Safe to call at any time."""
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(1):
                    while self.connected and not self._link.settled:  # noqa: ASYNC110
                        await asyncio.sleep(TIMER / 10)
        finally:
            self._link.close()
            self._notice_change()
        await asyncio.gather(*(task for task in self._tasks if task is not asyncio.current_task()))

    def datagram_received(self, data: bytes, addr: object) -> None:
        if self._inbox.qsize() >= BACKLOG:
            return  # As if lost on the way: unacknowledged, it will come again.
        if self.on_datagram:
            self.on_datagram(False, data)
        if payload := self._link.receive(data, time.monotonic()):
            self._inbox.put_nowait(payload)
        self._notice_change()

    def error_received(self, exc: Exception) -> None:
        """Nothing listens there. Once connected, only silence is believed: a link may blink."""
        if not self._link.answered:
            self._link.farewell = Farewell(Reason.TIMEOUT)
            self._notice_change()

    def _transmit(self, datagram: bytes) -> None:
        if self._socket:
            self._socket.sendto(datagram)
            if self.on_datagram:
                self.on_datagram(True, datagram)

    def _notice_change(self) -> None:
        if self._link.answered or self._link.farewell:
            self._heard.set()
        if self._link.farewell and self._socket:
            self._socket.close()
            self._socket = None
            self._inbox.put_nowait(self._link.farewell)

    async def _keep_time(self) -> None:
        link = self._link
        while not link.farewell:
            link.tick(time.monotonic())
            self._notice_change()
            await asyncio.sleep(TIMER)

    async def _deliver(self) -> None:
        inbox = self._inbox
        while not isinstance(item := await inbox.get(), Farewell):
            if self.on_data_received:
                await self.on_data_received(item)
        if self.on_disconnect:
            await self.on_disconnect(item)


async def drive(client: HazelClient, peer: Peer) -> None:
    """Step a peer over a connected client until it is done, or raise DisconnectedError."""
    inbox: list[bytes] = []
    ended = asyncio.Event()

    async def collect(payload: bytes) -> None:
        inbox.append(payload)

    async def wake(farewell: Farewell) -> None:
        ended.set()

    client.on_data_received, client.on_disconnect = collect, wake
    loop = asyncio.get_running_loop()
    due = loop.time()
    while True:
        async with _turns_on(loop):
            arrived, inbox[:] = inbox[:], ()
            for payload, reliable in peer.step(round(loop.time(), 4), arrived):
                await (client.send_reliable if reliable else client.send_normal)(payload)
            await asyncio.sleep(0)
        if client.farewell:
            raise DisconnectedError(client.farewell)
        if peer.done:
            return
        due = max(due + STEP, loop.time() + STEP / 2)  # After a stall, do not rush to catch up.
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout_at(due):
                await ended.wait()


@lru_cache(maxsize=1)
def _turns_on(loop: asyncio.AbstractEventLoop) -> asyncio.Lock:
    """A line of chat sets a whole crowd thinking. In turns, the sockets are read between two."""
    return asyncio.Lock()
