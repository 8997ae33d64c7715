"""An error of the operating system is told as what it is."""

import errno
import socket

import pytest
from lobbies import hosted

from agent import AmongUsAgent
from crewmate.address import Address
from crewmate.llm import NoModel
from crewmate.refusals import RefusedError
from gamenight.arena.live import LiveMatch
from gamenight.arena.match import Setup
from gamenight.practice.server.udp import serve


def fail_with(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize(
    "visit",
    [
        lambda server: AmongUsAgent("ABCDEF", *server, model=NoModel()).start(),
        lambda server: LiveMatch(Setup(), NoModel(), server=server).run(),
    ],
    ids=["bot", "practice"],
)
async def test_a_name_that_does_not_resolve(visit, monkeypatch):
    unknown = socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    monkeypatch.setattr(socket, "getaddrinfo", fail_with(unknown))
    with pytest.raises(RefusedError, match=r"typo\.invalid:22023: Name or service not known"):
        await visit(Address("typo.invalid"))


async def test_a_closed_pipe_is_not_blamed_on_the_server():
    closed = fail_with(BrokenPipeError(errno.EPIPE, "Broken pipe"))
    async with serve() as udp, hosted(udp.address) as lobby:
        agent = AmongUsAgent(lobby.code, *udp.address, model=NoModel())
        agent.narrate = closed
        with pytest.raises(BrokenPipeError):
            await agent.start()
    match = LiveMatch(Setup(), NoModel())
    match.observers.append(closed)
    with pytest.raises(BrokenPipeError):
        await match.run()
