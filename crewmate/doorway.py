"""The way into one server, which all the bots in a process share."""

import asyncio
import time

from crewmate.address import Address
from crewmate.wire.handshake import Farewell
from crewmate.wire.versions import VERSIONS, VIPER_FIX, VIPER_PROBE, Version

# Impostor takes five new connections at once from an address and then one a second. The owner's
# own game may have just used one.
BURST = 4
INTERVAL = 1.1

# How Impostor refuses a version when it knows a later one.
_OUTGROWN = ("version is unsupported", "update your game to play on this server")


class Doorway:
    def __init__(self, server: Address, version: Version | None = None) -> None:
        self.server = server
        self._spoken = (version,) if version else VERSIONS
        self.versions = (VIPER_PROBE, *self._spoken)  # In the order to try them.
        self._knows_vipers: bool | None = None  # Until the probe has been refused.
        self._drained_at = 0.0

    async def wait_turn(self) -> None:
        now = time.monotonic()
        self._drained_at = max(self._drained_at, now) + INTERVAL
        await asyncio.sleep(self._drained_at - now - BURST * INTERVAL)

    def admitted(self, version: Version) -> None:
        """The lobby took this version, so the next bot should begin with it."""
        self.versions = (version, *(other for other in self.versions if other != version))

    def refused(self, version: Version, farewell: Farewell) -> None:
        if version is VIPER_PROBE:
            self._knows_vipers = any(words in (farewell.text or "") for words in _OUTGROWN)

    def knows_vipers(self, version: Version) -> bool:
        """Whether a server that admits us with this version lets a Viper kill."""
        return version.number >= VIPER_FIX if self._knows_vipers is None else self._knows_vipers

    def forget(self) -> None:
        """The server went away, and a different one may come back."""
        self.versions, self._knows_vipers = (VIPER_PROBE, *self._spoken), None
