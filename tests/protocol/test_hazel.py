import asyncio
import socket
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crewmate.wire.handshake import Farewell, Reason
from crewmate.wire.versions import find_version
from hazel_client import (
    BACKLOG,
    DOGGED,
    STOCK,
    DisconnectedError,
    HazelClient,
    HazelConnection,
    drive,
)


def connection():
    sent = []
    return HazelConnection(sent.append, 0.0), sent


def reliable(nonce, payload=b"x"):
    return b"\1" + nonce.to_bytes(2) + payload


def test_hello_matches_the_layout_that_impostor_reads():
    link, sent = connection()
    link.send_hello("Bot", find_version("17.0.0"), 0)
    expected = (
        "08 0001 00 0eae0403 03426f74 00000000 00000000 01 0900 02 08544553544e414d45 0000000000"
    )
    assert sent == [bytes.fromhex(expected)]


def test_a_repeat_is_acked_again_and_delivered_once():
    link, sent = connection()
    assert [link.receive(reliable(1), 0) for _ in range(2)] == [b"x", None]
    assert [ack[:3] for ack in sent] == [b"\x0a\0\1"] * (1 + DOGGED.ack_copies)


def test_ack_bits_name_only_what_arrived():
    link, sent = connection()
    for nonce in (*range(1, 10), 11, 13):
        link.receive(reliable(nonce), 0)
    assert sent[-1] == bytes([0x0A, 0, 13, 0b11111010])
    assert link.receive(reliable(10), 0) == b"x"
    assert sent[-1] == bytes([0x0A, 0, 10, 0xFF])


def test_ack_bits_settle_earlier_packets():
    link, sent = connection()
    for payload in (b"a", b"b", b"c"):
        link.send(payload, True, 0)
    link.receive(bytes([0x0A, 0, 3, 0b10]), 0)
    sent.clear()
    link.tick(0.4)
    assert sent == [reliable(2, b"b")]


def test_a_ping_is_acked_and_not_delivered():
    link, sent = connection()
    assert link.receive(b"\x0c\0\1", 0) is None
    assert sent[0][:3] == b"\x0a\0\1"


def test_five_seconds_without_an_ack_ends_the_connection():
    link, sent = connection()
    link.send(b"x", True, 0)
    for tenth in range(50):
        link.tick(tenth / 10)
    assert link.farewell is None
    assert len(sent) > 7
    link.tick(5.0)
    assert link.farewell == Farewell(Reason.TIMEOUT)


def test_stock_resends_come_when_those_of_impostors_hazel_do():
    times, now = [], 0
    link = HazelConnection(lambda _: times.append(now), 0, STOCK)
    link.send(b"x", True, 0)
    for now in range(5, 5100, 100):
        link.tick(now / 1000)
    assert times == [0, 305, 905, 1905, 2905, 3905, 4905]
    assert link.farewell == Farewell(Reason.TIMEOUT)


def test_an_idle_link_pings_and_gives_up_after_six():
    link, sent = connection()
    link.receive(bytes([0x0A, 0, 0, 0]), 0)
    for tenth in range(120):
        link.tick(tenth / 10)
    assert [datagram[0] for datagram in sent] == [0x0C] * 6
    assert link.farewell == Farewell(Reason.TIMEOUT)


def test_when_the_peers_pings_stop_coming_the_last_ack_is_repeated():
    link, sent = connection()
    link.receive(b"\x0c\0\1", 0)
    link.tick(1.6)
    assert sent.count(sent[0]) == 1
    link.tick(2.0)
    assert sent.count(sent[0]) == 2


def test_nothing_follows_a_disconnect():
    link, sent = connection()
    link.send(b"x", True, 0)
    link.close()
    link.close()
    link.send(b"y", False, 0)
    link.receive(reliable(1), 0)
    link.tick(1)
    assert sent[1:] == [b"\x09"]


@pytest.mark.parametrize(
    ("datagram", "farewell"),
    [
        ("0901070000080548656c6c6f", Farewell(Reason.TEXT, "Hello")),
        ("090101000007", Farewell(Reason.KICKED)),
        ("09", Farewell(Reason.ERROR)),
        ("0901ff", Farewell(Reason.ERROR)),
    ],
)
def test_disconnect_reasons(datagram, farewell):
    link, _ = connection()
    link.receive(bytes.fromhex(datagram), 0)
    assert link.farewell == farewell


def test_everything_arrives_once_across_the_wrap_on_a_link_that_drops_a_quarter():
    rng, flying, got, total = Random(1), [], [], 70_000
    ends = [HazelConnection(lambda d, to=1 - n: flying.append((to, d)), 0) for n in range(2)]
    for step in range(total // 100 + 50):
        now = step / 10
        for number in range(step * 100, min(step * 100 + 100, total)):
            ends[0].send(number.to_bytes(3), True, now)
        batch, flying[:] = flying[:], []
        rng.shuffle(batch)
        for to, datagram in batch:
            for _ in range(rng.choices((0, 1, 2), (25, 70, 5))[0]):
                if payload := ends[to].receive(datagram, now):
                    got.append(int.from_bytes(payload))
        for end in ends:
            end.tick(now)
    assert [end.farewell for end in ends] == [None, None]
    assert sorted(got) == list(range(total))
    assert ends[0].settled


@given(st.lists(st.binary(max_size=12)))
def test_no_bytes_draw_more_than_acks(datagrams):
    link, sent = connection()
    for datagram in datagrams:
        link.receive(datagram, 0)
    assert len(sent) <= DOGGED.ack_copies * len(datagrams)
    assert all(len(ack) == 4 and ack[0] == 0x0A for ack in sent)


@pytest.fixture
def server():
    with socket.socket(type=socket.SOCK_DGRAM) as listening:
        listening.bind(("127.0.0.1", 0))
        listening.setblocking(False)
        yield listening


async def hear(server):
    return await asyncio.wait_for(asyncio.get_running_loop().sock_recvfrom(server, 2000), 10)


async def connected_to(server):
    client = HazelClient(*server.getsockname())
    connecting = asyncio.create_task(client.connect("Bot"))
    _, address = await hear(server)
    assert not client.connected
    server.sendto(b"\x0a\0\1\xff", address)
    await connecting
    assert client.connected
    return client, address


async def test_acks_do_not_wait_for_a_callback_that_is_stuck(server):
    client, address = await connected_to(server)
    release, got, farewells = asyncio.Event(), [], []

    async def stuck(payload):
        await release.wait()
        got.append(payload)

    async def closed(farewell):
        farewells.append(farewell)

    client.on_data_received, client.on_disconnect = stuck, closed
    for nonce in (1, 2):
        server.sendto(reliable(nonce, bytes([nonce])), address)
        while (ack := (await hear(server))[0])[0] != 0x0A:
            pass
        assert ack[:3] == bytes([0x0A, 0, nonce])
    release.set()
    await client.disconnect()
    assert got == [b"\1", b"\2"]
    assert farewells == [Farewell(Reason.LEFT)]
    assert not client.connected


async def test_an_ack_waits_for_few_of_a_crowd_that_all_think_at_once(server):
    clients = [await connected_to(server) for _ in range(14)]
    (first, address), order = clients[0], []
    first.on_datagram = lambda sent, datagram: order.append(datagram[0] if sent else None)

    class Thinker:
        done = True

        def step(self, now, inbox):
            if not order:
                server.sendto(reliable(1), address)
            order.append("step")
            return []

    await asyncio.gather(*(drive(client, Thinker()) for client, _ in clients))
    await asyncio.gather(*(client.disconnect() for client, _ in clients))
    assert order.count("step") == 14
    assert order[: order.index(0x0A)].count("step") == 1


async def test_a_flood_waits_in_a_bounded_queue(server):
    client, _ = await connected_to(server)
    got = []

    async def collect(payload):
        got.append(payload)

    client.on_data_received = collect
    for _ in range(2 * BACKLOG):
        client.datagram_received(b"\0x", None)
    await client.disconnect()
    assert len(got) == BACKLOG


async def test_a_refused_hello_raises_with_its_reason(server):
    client = HazelClient(*server.getsockname())
    connecting = asyncio.create_task(client.connect("Bot"))
    _, address = await hear(server)
    server.sendto(bytes.fromhex("0901070000080548656c6c6f"), address)
    with pytest.raises(DisconnectedError, match="Hello"):
        await connecting
    await client.disconnect()
