"""The game port: whether it answers, and to which game versions.

A probe says Hello and leaves. It never joins a lobby: a client that joins and quits can get
the lobby's host banned.
"""

import asyncio
import bisect
import socket
from enum import Enum, auto

from crewmate.address import Address
from crewmate.doorway import Doorway
from crewmate.wire.handshake import Reason
from crewmate.wire.versions import NEWEST, RELEASE_NUMBERS, VERSIONS, VIPER_PROBE, Version
from gamenight.checks.findings import Finding, Status
from hazel_client import DisconnectedError, HazelClient

NAME = "Check"
REFUSAL_SECONDS = 0.1  # A Hello that was acknowledged can still be refused.

UPDATE = "run setup with --update and restart Impostor"
TOO_NEW = "https://github.com/Impostor/Impostor/blob/master/docs/TROUBLESHOOTING.md"
UNPIN = "Take game_version out of the settings file, and the bot finds the right one."


class Answer(Enum):
    ACCEPTED = auto()
    REFUSED = auto()
    SILENT = auto()


class Prober:
    """Says Hello, no faster than Impostor allows."""

    def __init__(self, server: Address) -> None:
        self._doorway = Doorway(server)  # The server's public address counts against it too.

    def hello(self, server: Address, version: Version) -> Answer:
        asyncio.run(self._doorway.wait_turn())
        return asyncio.run(_hello(server, version))


async def _hello(server: Address, version: Version) -> Answer:
    client = HazelClient(*server)
    try:
        await client.connect(NAME, version)
        await asyncio.sleep(REFUSAL_SECONDS)
        return Answer.ACCEPTED if client.connected else Answer.REFUSED
    except DisconnectedError as error:
        return Answer.SILENT if error.farewell.reason == Reason.TIMEOUT else Answer.REFUSED
    except OSError:
        return Answer.SILENT
    finally:
        await client.disconnect()


def ipv4_addresses(host: str) -> list[str]:
    """Empty if the name is unknown. The game and Impostor use nothing but IPv4."""
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, None, socket.AF_INET)]
    except socket.gaierror:
        return []


def udp_finding(server: Address, answer: Answer, web_is_up: bool) -> Finding:
    if answer is not Answer.SILENT:
        return Finding("UDP", Status.OK, f"{server} answers")
    if not ipv4_addresses(server.host):
        detail, cure = f"{server.host} has no IPv4 address", "Check the spelling of --server."
    elif web_is_up:
        detail = f"no answer from {server}, though Impostor is running"
        cure = (
            f"Let UDP {server.port} through the firewall and the router: TCP is not enough.\n"
            "If Impostor's log says 'Listen loop error', restart it."
        )
    else:
        detail = f"no answer from {server}"
        cure = "Start Impostor (setup says how), or name yours with --server HOST[:PORT]."
    return Finding("UDP", Status.FAIL, detail, cure)


def accepted_versions(server: Address, prober: Prober, newest: Answer) -> list[Version]:
    """The groups that the server accepts, newest first, cut down to the releases it knows."""
    if newest is Answer.ACCEPTED and prober.hello(server, VIPER_PROBE) is Answer.ACCEPTED:
        newest = Answer.REFUSED  # It lets that game in, but cannot read its lobby's settings.
    answers = [newest] + [prober.hello(server, group) for group in VERSIONS[1:]]
    groups = [g for g, answer in zip(VERSIONS, answers, strict=True) if answer is Answer.ACCEPTED]
    if groups:
        last = groups[0]

        def unknown(release: str) -> bool:
            number = RELEASE_NUMBERS.get(release, last.number)
            return prober.hello(server, last._replace(number=number)) is not Answer.ACCEPTED

        known = bisect.bisect_left(last.releases, True, lo=1, key=unknown)
        groups[0] = last._replace(releases=last.releases[:known])
    return groups


def versions_finding(accepted: list[Version], pinned: Version | None) -> Finding:
    if not accepted:
        return Finding(
            "Game versions",
            Status.FAIL,
            f"the server refuses all that the bot speaks, {VERSIONS[-1].releases[0]} to {NEWEST}",
            f"If the server is the older, {UPDATE}. If not, update the bot.",
        )
    detail = "accepts " + ", ".join(map(str, reversed(accepted)))
    if pinned and all(version.number != pinned.number for version in accepted):
        return Finding("Game versions", Status.FAIL, f"{detail}; the bot is set to {pinned}", UNPIN)
    if accepted[0] == NEWEST:
        return Finding("Game versions", Status.OK, detail)
    known = accepted[0].releases[-1]
    releases = [release for group in reversed(VERSIONS) for release in group.releases]
    return Finding(
        "Game versions",
        Status.FIX,
        f"{detail}; refuses {releases[releases.index(known) + 1]} and later",
        f"If anyone's main menu shows a version above {known}, {UPDATE}.\n"
        f"If the latest release is too old as well, see {TOO_NEW}",
    )
