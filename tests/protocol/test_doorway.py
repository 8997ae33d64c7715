"""What the bots conclude about a server from the way that it turns a version down."""

import asyncio
from itertools import combinations_with_replacement
from types import SimpleNamespace

import pytest
from impostor_server import RealImpostor, impostor_executable
from lobbies import crowd_in, hosted, until

from agent import MOST_SILENCES
from crewmate.address import Address
from crewmate.doorway import BURST, Doorway
from crewmate.refusals import RefusedError
from crewmate.wire.versions import NEWEST, VERSIONS, VIPER_PROBE, find_version
from gamenight.checks.udp import Answer, Prober
from gamenight.practice.server.udp import serve
from hazel_client import ACK, DISCONNECT, HazelClient

V17 = find_version("17.0")
ANSWERS = {
    "new": "Your client version is unsupported, please update your Game and/or Impostor server.",
    "newer": "Please update your game to play on this server.",
    "old": "Your client is too new, please update your Impostor server to play.",
    "lax, older host": "Your game version is too new for this lobby.",
    "lax, newer host": "Please update your game to play in this lobby.",
}


@pytest.mark.parametrize("server", ANSWERS)
@pytest.mark.parametrize("pinned", [None, V17, NEWEST], ids=str)
def test_only_a_server_that_knows_a_later_version_is_trusted_with_vipers(server, pinned):
    doorway = Doorway(Address(), pinned)
    first = doorway.next_version({})
    assert not doorway.knows_vipers(first)
    doorway.next_version({first: ANSWERS[server], NEWEST: ANSWERS["lax, older host"]})
    assert {doorway.knows_vipers(version) for version in VERSIONS} == {server.startswith("new")}


def test_a_server_that_comes_back_is_asked_again():
    doorway = Doorway(Address())
    doorway.next_version({VIPER_PROBE: ANSWERS["new"]})
    doorway.admitted(V17)
    assert doorway.next_version({}) is V17
    doorway.forget()
    assert doorway.next_version({}) is VIPER_PROBE
    assert not doorway.knows_vipers(V17)


async def test_connections_keep_to_impostors_rate_limit(monkeypatch):
    waits = []

    async def note(seconds):
        waits.append(seconds)

    monkeypatch.setattr("crewmate.doorway.asyncio", SimpleNamespace(sleep=note))
    monkeypatch.setattr("crewmate.doorway.time", SimpleNamespace(monotonic=lambda: 100.0))
    doorway = Doorway(Address())
    for _ in range(15):
        await doorway.wait_turn()
    # It takes five at once, the owner's own game perhaps among them, and then one a second.
    assert all(max(wait, 0) >= number - 4 for number, wait in enumerate(waits, 1))
    assert max(waits[:BURST]) < 0.001


def versions_tried(doorway, newest, host):
    """The versions that a bot tries, on a server that knows those up to `newest`."""
    refusals = {}
    while (version := doorway.next_version(refusals)) not in (host, None):
        if version.number > newest.number:
            refusals[version] = ANSWERS["old"]
        elif version is VIPER_PROBE:
            refusals[version] = ANSWERS["new"]
        else:
            side = "older" if host.number < version.number else "newer"
            refusals[version] = ANSWERS[f"lax, {side} host"]
    return [*refusals, version]


@pytest.mark.parametrize(
    ("newest", "host"), list(combinations_with_replacement(VERSIONS, 2)), ids=str
)
def test_any_hosts_version_is_found_within_one_burst(newest, host):
    tried = versions_tried(Doorway(Address()), newest, host)
    assert tried[-1] is host
    assert len(tried) <= BURST


@pytest.mark.parametrize("host", VERSIONS, ids=str)
def test_it_is_found_again_in_a_lobby_of_another_version(host):
    doorway = Doorway(Address())
    doorway.admitted(versions_tried(doorway, NEWEST, V17)[-1])
    assert versions_tried(doorway, NEWEST, host)[-1] is host


def test_a_version_that_is_given_is_the_only_one_played():
    assert versions_tried(Doorway(Address(), V17), NEWEST, NEWEST) == [VIPER_PROBE, V17, None]


@pytest.mark.parametrize("lost", [2, 100])
async def test_a_refusal_that_is_lost_on_the_way_is_asked_for_again(monkeypatch, lost):
    losses, receive = iter(range(lost)), HazelClient.datagram_received

    def lossy(client, datagram, address):
        if datagram[0] == DISCONNECT and next(losses, None) is not None:
            datagram = bytes([ACK, 0, 1, 0])  # Only the Hello's ack comes through.
        receive(client, datagram, address)

    monkeypatch.setattr("crewmate.doorway.INTERVAL", 0)
    monkeypatch.setattr("hazel_client.GIVE_UP", 0.5)
    async with serve() as udp, hosted(udp.address) as lobby:
        monkeypatch.setattr(HazelClient, "datagram_received", lossy)
        async with crowd_in(lobby.code, udp.address) as crowd:
            if lost <= MOST_SILENCES:
                await until(lambda: len(lobby.names) == 2)
                assert next(losses, None) is None
            else:
                with pytest.raises(RefusedError, match="fell silent"):
                    await crowd.task


@pytest.mark.parametrize("mixing", [False, True])
async def test_letting_future_versions_in_does_not_make_a_real_server_new(tmp_path, mixing):
    executable = impostor_executable()
    with RealImpostor(executable, tmp_path / "strict") as server:
        address = Address(port=server.port)
        is_new = await asyncio.to_thread(Prober(address).hello, address, NEWEST) is Answer.ACCEPTED
    lax = {"AllowFutureGameVersions": True, "AllowVersionMixing": mixing}
    with RealImpostor(executable, tmp_path / "lax", Compatibility=lax) as server:
        address = Address(port=server.port)
        async with hosted(address, version=V17) as lobby, crowd_in(lobby.code, address) as crowd:
            await until(lambda: len(lobby.names) == 2)
            assert [agent.bot.viper_fixed for agent in crowd.agents] == [is_new]
