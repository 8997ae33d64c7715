"""The way into one server, which all the bots in a process share."""

import asyncio
import time
from collections.abc import Mapping

from crewmate.address import Address
from crewmate.wire.versions import VERSIONS, VIPER_FIX, VIPER_PROBE, Version

# Impostor takes five new connections at once from an address and then one a second. The owner's
# own game may have just used one.
BURST = 4
INTERVAL = 1.1

# Impostor's words for a version that it or the lobby's host finds too new or too old.
_TOO_NEW, _TOO_OLD = "too new", "update your game to play"
# How it refuses a version when it knows a later one.
_OUTGROWN = ("version is unsupported", "update your game to play on this server")


class Doorway:
    def __init__(self, server: Address, version: Version | None = None) -> None:
        self.server = server
        self._spoken = (version,) if version else VERSIONS
        self._admitted: Version | None = None
        self._knows_vipers: bool | None = None  # Until the probe has been refused.
        self._drained_at = 0.0

    async def wait_turn(self) -> None:
        now = time.monotonic()
        self._drained_at = max(self._drained_at, now) + INTERVAL
        await asyncio.sleep(self._drained_at - now - BURST * INTERVAL)

    def next_version(self, refusals: Mapping[Version, str]) -> Version | None:
        """What to try after these were refused in these words, or None if nothing is left.

        No message states the host's version. Halving the range finds it within one burst.
        """
        if VIPER_PROBE in refusals:
            self._knows_vipers = any(words in refusals[VIPER_PROBE] for words in _OUTGROWN)
        if self._admitted and self._admitted not in refusals:
            return self._admitted
        if self._knows_vipers is None:
            return VIPER_PROBE
        left = [version for version in self._spoken if not _is_ruled_out(version, refusals)]
        return left[(len(left) - 1) // 2] if left else None

    def admitted(self, version: Version) -> None:
        """The lobby took this version, so the next bot should begin with it."""
        self._admitted = version

    def knows_vipers(self, version: Version) -> bool:
        """Whether a server that admits us with this version lets a Viper kill."""
        return version.number >= VIPER_FIX if self._knows_vipers is None else self._knows_vipers

    def forget(self) -> None:
        """The server went away, and a different one may come back."""
        self._admitted = self._knows_vipers = None


def _is_ruled_out(version: Version, refusals: Mapping[Version, str]) -> bool:
    return version in refusals or any(
        (_TOO_NEW if version.number > tried.number else _TOO_OLD) in words
        for tried, words in refusals.items()
    )
