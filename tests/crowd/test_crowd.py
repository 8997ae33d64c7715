"""Bots on loopback UDP, against the embedded server."""

import asyncio
import contextlib
import signal
import socket
import sys
from random import Random

import pytest
from lobbies import connected, crowd_in, hosted, person, until

from agent import AmongUsAgent
from crewmate import doorway
from crewmate.character import Skill
from crewmate.llm import NoModel
from crewmate.refusals import Cause, RefusedError
from crewmate.turn import Order
from crewmate.wire.versions import VERSIONS
from game_state import GamePhase, Options
from gamenight.crowd import crowd as crowd_module
from gamenight.crowd import headcount
from gamenight.crowd.cast import cast
from gamenight.crowd.lobby_commands import HELP
from gamenight.practice.server.udp import serve


@pytest.fixture(autouse=True)
def _hurry(monkeypatch):
    monkeypatch.setattr(doorway, "INTERVAL", 0.01)
    for pause in ("KNOCK_EVERY", "STEP_ASIDE", "GOODBYE"):
        monkeypatch.setattr(crowd_module, pause, 0.4)


@pytest.fixture
async def address():
    async with serve() as udp:
        yield udp.address


def said(crowd, words):
    return sum(words in line for line in crowd.lines)


async def test_fourteen_bots_have_their_own_names_colours_and_personas(address):
    async with hosted(address) as lobby, crowd_in(lobby.code, address, bots=14) as crowd:
        await until(lambda: len(lobby.names) == 15)
        assert len(set(lobby.names)) == len({p.color for p in lobby.state.players.values()}) == 15
        assert len({agent.character.persona for agent in crowd.agents}) == 14


@pytest.mark.parametrize("version", VERSIONS, ids=str)
async def test_it_finds_the_hosts_version(address, version):
    async with hosted(address, version=version) as lobby, crowd_in(lobby.code, address) as crowd:
        await until(lambda: len(lobby.names) == 2)
        (agent,) = crowd.agents
        assert (agent.doorway.next_version({}), agent.bot.viper_fixed) == (version, True)


async def test_it_knows_an_old_server_by_the_version_that_it_refuses():
    async with (
        serve(newest=VERSIONS[1]) as udp,
        hosted(udp.address, version=VERSIONS[1]) as lobby,
        crowd_in(lobby.code, udp.address) as crowd,
    ):
        await until(lambda: len(lobby.names) == 2)
        assert [agent.bot.viper_fixed for agent in crowd.agents] == [False]


async def test_a_bot_gives_its_seat_to_a_friend_and_takes_it_back(address):
    async with hosted(address) as lobby, crowd_in(lobby.code, address, bots=14, fill=4) as crowd:
        await until(lambda: len(lobby.names) == 4)
        async with connected(address, person(lobby.state.game_code, "Friend"), "Friend"):
            await until(lambda: "Friend" in lobby.names and len(crowd.agents) == 2)
            await asyncio.sleep(0.5)
            assert len(lobby.names) == 4
        await until(lambda: "Friend" not in lobby.names and len(lobby.names) == 4)


async def test_a_bot_never_asks_for_a_players_name_in_other_capitals(address):
    name = next(cast(Random(0), Skill.NORMAL)).name
    async with (
        hosted(address) as lobby,
        connected(address, person(lobby.state.game_code, name.lower()), name.lower()),
    ):
        await until(lambda: name.lower() in lobby.names)
        async with crowd_in(lobby.code, address) as crowd:
            await until(lambda: len(lobby.names) == 3)
            assert not any(other.startswith(name) for other in lobby.names)
            assert said(crowd, f"called {name} too") == 1


async def test_filling_leaves_a_seat_for_a_friend_to_come_in_by(address):
    async with (
        hosted(address, options=Options(max_players=4)) as lobby,
        crowd_in(lobby.code, address, bots=14, fill=4) as crowd,
    ):
        await until(lambda: len(lobby.names) == 3)
        await asyncio.sleep(0.6)
        assert (len(lobby.names), said(crowd, "One seat stays free")) == (3, 1)


@pytest.mark.parametrize("matchmaker", [True, False])
async def test_when_people_fill_the_lobby_it_still_sees_one_leave(address, monkeypatch, matchmaker):
    async with hosted(address) as lobby, crowd_in(lobby.code, address, bots=14, fill=2) as crowd:
        count = (lambda *_: len(lobby.state.clients)) if matchmaker else (lambda *_: None)
        monkeypatch.setattr(headcount, "count_players", count)
        await until(lambda: len(lobby.names) == 2)
        async with connected(address, person(lobby.state.game_code, "Friend"), "Friend"):
            await until(lambda: "Friend" in lobby.names)
            await asyncio.sleep(1)
            assert len(crowd.agents) == (0 if matchmaker else 1)
        await until(lambda: "Friend" not in lobby.names and len(lobby.names) == 2)


async def test_it_waits_for_a_seat_in_a_full_lobby(address):
    async with (
        hosted(address, options=Options(max_players=2)) as lobby,
        contextlib.AsyncExitStack() as friend,
    ):
        await friend.enter_async_context(
            connected(address, person(lobby.state.game_code, "F"), "F")
        )
        await until(lambda: "F" in lobby.names)
        async with crowd_in(lobby.code, address) as crowd:
            await asyncio.sleep(1.2)
            assert said(crowd, "full") == 1
            await friend.aclose()
            await until(lambda: "F" not in lobby.names and len(lobby.names) == 2)


async def test_it_waits_for_a_game_to_end(address):
    async with hosted(address, players=4) as lobby, crowd_in(lobby.code, address, bots=3) as first:
        await until(lambda: lobby.state.ship)
        async with crowd_in(lobby.code, address) as late:
            await until(lambda: said(late, "already started"))
            first.stop()
            await until(lambda: lobby.state.phase is GamePhase.LOBBY and len(lobby.names) == 2)
            assert not late.task.done()


async def test_a_kicked_bot_stays_out_and_the_rest_play_on(address):
    async with hosted(address) as lobby, crowd_in(lobby.code, address, bots=2) as crowd:
        await until(lambda: len(lobby.names) == 3)
        lobby.kick(lobby.names[1])
        await until(lambda: said(crowd, "stays out"))
        await asyncio.sleep(0.6)
        assert len(lobby.names) == 2
        lobby.kick(lobby.names[1], ban=True)
        with pytest.raises(RefusedError, match="banned"):
            await crowd.task


async def test_one_bots_failure_does_not_stop_the_rest(address):
    async with hosted(address) as lobby, crowd_in(lobby.code, address, bots=3) as crowd:
        await until(lambda: len(lobby.names) == 4)
        next(iter(crowd.agents)).bot.observers.append(lambda bot, turn: 1 / 0)
        await until(lambda: len(lobby.names) == 3 and said(crowd, "ZeroDivisionError"))
        assert (len(crowd.agents), crowd.task.done()) == (2, False)


async def test_when_the_host_leaves_the_role_reaches_a_person_and_the_bots_return(address):
    async with hosted(address) as lobby, crowd_in(lobby.code, address, bots=3) as crowd:
        await until(lambda: len(lobby.names) == 4)
        friend = person(lobby.state.game_code, "Friend")
        async with connected(address, friend, "Friend"):
            await until(lambda: "Friend" in lobby.names)
            before = set(friend.state.clients)
            await lobby.client.disconnect()
            await until(lambda: friend.state.host_id == friend.state.my_client_id)
            await until(lambda: friend.state.clients - before)
            assert said(crowd, "step aside") == 1


async def test_no_bot_is_left_hosting_a_dead_lobby(address):
    async with hosted(address) as lobby, crowd_in(lobby.code, address, bots=3) as crowd:
        await until(lambda: len(lobby.names) == 4)
        await lobby.client.disconnect()
        await asyncio.wait_for(crowd.task, 20)
        assert crowd.lines[-1] == "The lobby has closed."


@pytest.mark.parametrize("lobby_returns", [True, False])
async def test_it_retries_for_a_stated_time_after_a_server_restart(lobby_returns):
    async with contextlib.AsyncExitStack() as old:
        udp = await old.enter_async_context(serve())
        lobby = await old.enter_async_context(hosted(udp.address))
        async with crowd_in(lobby.code, udp.address, bots=2, retry_for=3) as crowd:
            await until(lambda: len(lobby.names) == 3)
            udp.server.receive = lambda *_: None
            await old.aclose()
            await until(lambda: said(crowd, "Trying again for up to 3 s"))
            async with serve(udp.address.port) as new:
                if lobby_returns:
                    new.server.next_code = lobby.state.game_code
                    async with hosted(new.address) as again:
                        await until(lambda: len(again.names) == 3)
                else:
                    with pytest.raises(RefusedError, match="no lobby"):
                        await crowd.task


async def test_only_the_host_commands_the_bots(address):
    async with hosted(address) as lobby, crowd_in(lobby.code, address, bots=2) as crowd:
        friend = person(lobby.state.game_code, "Friend")

        def replies(text):
            return [line["message"] for line in lobby.state.chat_messages].count(text)

        async with connected(address, friend, "Friend"):
            await until(lambda: len(lobby.names) == 4)
            friend.orders.append(Order("announce", "!leave"))
            for line in ("!help", "!Skill EASY", "!bots 3"):
                lobby.say(line)
            await until(lambda: len(lobby.names) == 5)
            assert (replies("!leave"), replies(HELP)) == (1, 1)
            assert {agent.bot.mind.skill for agent in crowd.agents} == {Skill.EASY}
            lobby.say("!leave")
            await asyncio.wait_for(crowd.task, 20)
            await until(lambda: len(lobby.names) == 2)


async def test_an_agent_that_is_cancelled_leaves_cleanly(address, capsys):
    async with hosted(address) as lobby:
        running = asyncio.create_task(AmongUsAgent(lobby.code.lower(), *address).start())
        await until(lambda: len(lobby.state.players) == 2)  # In the middle of its spawn.
        running.cancel()
        await asyncio.wait([running])
        await until(lambda: len(lobby.state.players) == 1)
        assert lobby.client.connected
    assert "[Agent] Connecting to 127.0.0.1" in capsys.readouterr().out


async def test_no_server():
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(RefusedError) as refusal:
            await AmongUsAgent("ABCDEF", *silent.getsockname(), model=NoModel()).start()
    assert refusal.value.cause is Cause.NO_SERVER


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_the_command_plays_until_a_signal(address, number):
    async with hosted(address) as lobby:
        words = ["-m", "agent", lobby.code.lower(), "--server", str(address)]
        pipe = asyncio.subprocess.PIPE
        bot = await asyncio.create_subprocess_exec(sys.executable, *words, stdout=pipe, stderr=pipe)
        lines = []
        while not lines or "Phase: LOBBY" not in lines[-1]:
            lines.append((await asyncio.wait_for(bot.stdout.readline(), 30)).decode())
            assert lines[-1]
        bot.send_signal(number)
        out, err = await bot.communicate()
        await until(lambda: lobby.names == ["Host"])
    assert (bot.returncode, err) == (0, b"")
    assert f"[Agent] Joined lobby {lobby.code} as AICrewmate\n" in lines
    assert out.decode().endswith("[Agent] Left the lobby\n")
