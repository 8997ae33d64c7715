"""The story in one recording, read as the file grows, and how much of it may be told."""

import zlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from crewmate.errors import UserError
from game_state import Ballot
from gamenight.recording.datagrams import seconds
from gamenight.recording.files import LONGEST_LINE, Record, blaming, parse_line, read_header

LIVE_FOR = 10.0  # Seconds since the last write. A recorder writes twice a second.
SEALED_FOR = 3600.0  # The bots may have left a game that people are still playing.
LARGEST_STORY = 128 << 20

# The fields of each kind that anyone in the lobby knows. All else is a secret until the game ends.
_PUBLIC = {
    "cast": ("map", "players"),
    "plays": ("player", "played_by"),
    "meeting": ("player", "body", "text"),
    "line": ("player", "text"),
    "result": ("ejected", "text"),
    "round": (),
}
_SECRET = ("places", "scene", "deed", "vote", "thought", "beliefs", "ending")
_PREFIXES = tuple(f'{{"kind":"{kind}",'.encode() for kind in (*_PUBLIC, *_SECRET, "seat", "finish"))
_STEPS = b'{"kind":"steps",'
_CHUNK = 1 << 14


class Tale:
    """`catch_up` reads only what is new, which keeps a live game cheap to follow."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.header: Record = {}
        self.records: list[Record] = []
        self.public: list[Record] = []
        self.map = ""
        self.players: dict[int, dict[str, Any]] = {}
        self.crew_won: bool | None = None
        self.ended_at: float | None = None  # In Unix time, to within a second or two.
        self.problem: str | None = None
        self._first_step: float | None = None  # By the bots' clock, when the file began.
        self._seats: dict[int, Record] = {}
        self._unzip = zlib.decompressobj(zlib.MAX_WBITS | 16)
        self._rest = b""
        self._offset = self._number = self._size = 0
        self._written_at = 0.0
        self._in_meeting = False

    def catch_up(self) -> None:
        """Raises UserError if this is no recording. Damage further in only sets `problem`."""
        self.header = self.header or read_header(self.path)
        try:
            self._written_at = self.path.stat().st_mtime
            for line in () if self.problem else self._new_lines():
                self._number += 1
                if line.startswith(_PREFIXES) or (
                    self._first_step is None and line.startswith(_STEPS)
                ):
                    self._take(line)
        except zlib.error as error:
            self.problem = f"{self.path} is damaged: {error}."
        except OSError as error:
            self.problem = f"Cannot read {self.path}: {error.strerror}."
        except UserError as error:
            self.problem = str(error)

    def is_live(self, now: float) -> bool:
        is_open = self.crew_won is None and not (self._unzip.eof or self.problem)
        return is_open and now < self._written_at + LIVE_FOR

    def is_sealed(self, now: float) -> bool:
        """Whether someone who is not a bot could still be playing this game."""
        only_bots = {player["played_by"] for player in self.players.values()} == {"bot"}
        return self.crew_won is None and not only_bots and now < self._written_at + SEALED_FOR

    def _new_lines(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            file.seek(self._offset)
            while not self._unzip.eof and (chunk := file.read(_CHUNK)):
                self._offset += len(chunk)
                *lines, self._rest = (self._rest + self._unzip.decompress(chunk)).split(b"\n")
                yield from lines
                if len(self._rest) > LONGEST_LINE:
                    raise UserError(f"{self.path} has a line of over {LONGEST_LINE >> 20} MB.")

    def _take(self, line: bytes) -> None:
        self._size += len(line)
        if self._size > LARGEST_STORY:
            raise UserError(f"{self.path} holds over {LARGEST_STORY >> 20} MB of story.")
        record = parse_line(self.path, self._number, line)
        with blaming(self.path, self._number):
            match record:
                case {"kind": "seat"}:
                    self._seats[record["seat"]] = record
                case {"kind": "steps"}:
                    self._first_step = next((seconds(now) for now, _ in record["steps"]), None)
                case {"kind": "finish"}:
                    self._finish(seconds(record["t"]))
                case _:
                    record = self._note({**record, "t": seconds(record["t"])})
                    if self._is_public(record):
                        self.public.append(_public_part(record))
                    self.records.append(record)

    def _finish(self, now: float) -> None:
        if self._first_step is not None and "began" in self.header:
            began = datetime.fromisoformat(self.header["began"]).timestamp()
            self.ended_at = began + now - self._first_step

    def _is_public(self, record: Record) -> bool:
        """The living hear no chat in a round, even a victim's that overtakes the kill."""
        if record["kind"] == "line":
            return self._in_meeting and not record.get("ghost")
        return record["kind"] in _PUBLIC

    def _note(self, record: Record) -> Record:
        """Keep the score. A seat's `plays` may reach the file before the narrator's `cast`."""
        match record["kind"]:
            case "cast":
                self.map = str(record["map"])
                self.players = {int(each["id"]): _player(each) for each in record["players"]}
                for earlier in self.records:
                    self._seat(earlier)
            case "plays":
                seat = self._seats[record["seat"]]
                persona = seat["character"]["persona"]
                record = {**record, "played_by": str(seat["played_by"]), "persona": persona}
                self._seat(record)
            case "meeting" | "round":
                self._in_meeting = record["kind"] == "meeting"
            case "result":
                for voter, target in record["votes"].items():
                    if target != Ballot.SKIP and {int(voter), target} <= self.players.keys():
                        self.players[int(voter)]["votes"] += 1
                        self.players[int(voter)]["right_votes"] += self.players[target]["impostor"]
            case "ending":
                self.crew_won = bool(record["crew_won"])
        return record

    def _seat(self, record: Record) -> None:
        if record["kind"] == "plays" and record["player"] in self.players:
            self.players[record["player"]]["played_by"] = record["played_by"]


def _player(cast: Record) -> dict[str, Any]:
    """Whoever turns out not to be in one of our seats is a person."""
    who = {"name": str(cast["name"]), "color": int(cast["color"]), "played_by": "person"}
    return {**who, "impostor": bool(cast["impostor"]), "votes": 0, "right_votes": 0}


def _public_part(record: Record) -> Record:
    part = {key: record[key] for key in ("kind", "t", *_PUBLIC[record["kind"]])}
    if "players" in part:
        part["players"] = [
            {k: each[k] for k in ("id", "name", "color")} for each in part["players"]
        ]
    return part
