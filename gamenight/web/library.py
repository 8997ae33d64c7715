"""The recordings in a folder. All that a page learns of them comes through here."""

import json
import threading
import time
from contextlib import suppress
from functools import lru_cache
from math import inf
from pathlib import Path
from typing import Any

from crewmate.errors import UserError
from gamenight.recording.files import SUFFIX
from gamenight.web.tale import Tale

INDEX = ".summaries-2.json"  # Spares reading each finished game again. It is safe to delete.
TALES_KEPT = 8

Summary = dict[str, Any]


class Library:
    """Its methods read files, so call them off the event loop. Any thread will do."""

    def __init__(self, folder: Path, *, spoilers: bool = False, only: str | None = None) -> None:
        """With `only`, it holds just the file of that name."""
        self.folder = folder
        self._spoilers = spoilers
        self._only = only
        self._lock = threading.Lock()
        self._tale = lru_cache(TALES_KEPT)(lambda name, inode: Tale(folder / name))
        self._settled: dict[str, Summary] = self._read_index()

    def names(self) -> list[str]:
        """Newest first."""
        if self._only:
            return [self._only]
        return sorted((path.name for path in self.folder.glob(f"*{SUFFIX}")), reverse=True)

    def newest(self) -> str | None:
        return next(iter(self.names()), None)

    def story(self, name: str, after: int = 0) -> dict[str, Any]:
        """A game's records from the `after`th on. While it is sealed, only public ones count."""
        with self._lock:
            tale, now = self._caught_up(name), time.time()
            if not tale.players and not tale.is_live(now):
                raise UserError(tale.problem or f"{name} holds no game that can be replayed.")
            sealed = self._is_sealed(tale, now)
            return {
                "began": tale.header.get("began"),
                "live": tale.is_live(now),
                "sealed": sealed,
                "problem": tale.problem,
                "records": (tale.public if sealed else tale.records)[after:],
            }

    def summaries(self, seconds: float = inf) -> tuple[list[Summary], int]:
        """Each game in brief, and how many files there was no time to read within `seconds`."""
        deadline = time.monotonic() + seconds
        with self._lock:
            known = set(self._settled)
        found, unread, keys = [], 0, set()
        for name in self.names():
            with self._lock, suppress(FileNotFoundError):
                status = (self.folder / name).lstat()
                key = f"{name} {status.st_size} {status.st_mtime_ns}"
                keys.add(key)
                if key in self._settled:
                    found.append(self._settled[key])
                elif time.monotonic() < deadline:
                    found.append(self._summary(name, key))
                else:
                    unread += 1
        with self._lock:  # A recording that is deleted takes its players' names with it.
            self._settled = {key: each for key, each in self._settled.items() if key in keys}
            if self._settled.keys() != known:
                self._write_index()
        return [each for each in found if each["players"] or each["problem"]], unread

    def _caught_up(self, name: str) -> Tale:
        try:
            tale = self._tale(name, (self.folder / name).stat().st_ino)
        except OSError as error:
            raise UserError(f"Cannot open {self.folder / name}: {error.strerror}.") from None
        tale.catch_up()
        return tale

    def _is_sealed(self, tale: Tale, now: float) -> bool:
        return tale.is_sealed(now) and not self._spoilers

    def _summary(self, name: str, key: str) -> Summary:
        try:
            tale, now = self._caught_up(name), time.time()
        except UserError as error:
            return {"name": name, "players": [], "crew_won": None, "problem": str(error)}
        sealed = self._is_sealed(tale, now)
        records = tale.public if sealed else tale.records
        shown = ("name", "color", "played_by")
        summary = {
            "name": name,
            "began": tale.header.get("began"),
            "map": tale.map,
            "players": [{k: p[k] for k in (shown if sealed else p)} for p in tale.players.values()],
            "seconds": max((record["t"] for record in records), default=0),
            "meetings": sum(record["kind"] == "meeting" for record in records),
            "crew_won": tale.crew_won,
            "live": tale.is_live(now),
            "problem": tale.problem,
        }
        if not sealed:
            summary["ended_at"] = tale.ended_at
        if not tale.is_live(now) and not (tale.players and tale.is_sealed(now)):
            self._settled[key] = summary
        return summary

    def _read_index(self) -> dict[str, Summary]:
        with suppress(OSError, ValueError, TypeError):
            return {} if self._only else dict(json.loads((self.folder / INDEX).read_bytes()))
        return {}

    def _write_index(self) -> None:
        if not self._only:
            with suppress(OSError):
                (self.folder / INDEX).write_text(json.dumps(self._settled), encoding="utf-8")
