"""What the bots conclude about a server from the way that it turns a version down."""

import asyncio

import pytest
from impostor_server import RealImpostor, impostor_executable
from lobbies import crowd_in, hosted, until

from crewmate.address import Address
from crewmate.doorway import Doorway
from crewmate.wire.handshake import Farewell, Reason
from crewmate.wire.versions import NEWEST, VIPER_PROBE, find_version
from gamenight.checks.udp import Answer, Prober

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
    first, *rest = doorway.versions
    assert not doorway.knows_vipers(first)
    doorway.refused(first, Farewell(Reason.TEXT, ANSWERS[server]))
    doorway.refused(NEWEST, Farewell(Reason.TEXT, ANSWERS["lax, older host"]))
    assert {doorway.knows_vipers(version) for version in rest} == {server.startswith("new")}


def test_a_server_that_comes_back_is_asked_again():
    doorway = Doorway(Address())
    doorway.refused(VIPER_PROBE, Farewell(Reason.TEXT, ANSWERS["new"]))
    doorway.admitted(V17)
    assert doorway.versions[0] is V17
    doorway.forget()
    assert doorway.versions[0] is VIPER_PROBE
    assert not doorway.knows_vipers(V17)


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
