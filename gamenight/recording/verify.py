"""Runs each recorded bot again, with no model and no network, and compares what it sends."""

from collections import defaultdict, deque
from dataclasses import dataclass
from pathlib import Path

from agent import Bot
from among_us_protocol import game_code_to_int
from crewmate.character import Character, Skill
from crewmate.errors import UserError
from crewmate.llm import Call, Prompt, Reply
from crewmate.maps import Trails
from crewmate.turn import Order
from crewmate.wire.messages import Packet
from gamenight.recording.datagrams import Datagram, seconds
from gamenight.recording.files import Record, blaming, read_recording

_MOST_UNMATCHED = 16  # A file that was cut short may lack the packets of its last two steps.


@dataclass
class Verdict:
    name: str
    packets: int = 0
    difference: str | None = None


def verify(path: Path) -> list[Verdict]:
    """One verdict for each bot. A seat that a person or an outside agent played has none."""
    replays: dict[int, _Replay] = {}
    for number, record in read_recording(path, ["seat", "steps", "order", "reply", "trails"]):
        with blaming(path, number):
            if record.get("anonymous"):
                raise UserError(f"{path} has had its names and chat removed, so cannot be re-run.")
            if record["kind"] == "seat" and record["played_by"] == "bot":
                replays[record["seat"]] = _Replay(record)
            elif replay := replays.get(record.get("seat", -1)):
                replay.take(record)
    return [replay.verdict for replay in replays.values()]


class _Replay:
    def __init__(self, seat: Record) -> None:
        who = seat["character"]
        character = Character(
            str(who["name"]),
            int(who["seed"]),
            int(who["color"]) % 256,
            who["persona"],
            Skill(who["skill"]),
        )
        self.verdict = Verdict(character.name)
        self._calls = 0
        self._replies: dict[int, _RecordedCall] = defaultdict(_RecordedCall)
        self._orders: dict[float, list[Order]] = defaultdict(list)
        self._trails: deque[Trails] = deque()
        self._unmatched: deque[Packet] = deque()  # Sent now, and yet to be met in the recording.
        self._bot = Bot(
            game_code_to_int(str(seat["lobby"])),
            character,
            self,
            game=int(seat["game"]),
            viper_fixed=bool(seat["viper_fixed"]),
            hosting=bool(seat["hosting"]),
            trails=self._next_trails if seat["trails"] else None,
        )

    def ask(self, prompt: Prompt, seconds: float) -> Call:
        self._calls += 1
        return self._replies[self._calls]

    def take(self, record: Record) -> None:
        """A batch's orders, replies and trails stand before its steps in the file."""
        match record["kind"]:
            case "order":
                self._orders[record["t"]].append(Order(record["verb"], str(record["text"])))
            case "reply":
                call, text = self._replies[record["call"]], record["text"]
                call.due, call.reply = int(record["polls"]), Reply(text and str(text))
            case "trails":
                self._trails.append(Trails.from_json(record["trails"]))
            case "steps":
                for now, rows in record["steps"]:
                    if not self.verdict.difference:
                        self._step(now, [Datagram.from_row(*row) for row in rows])

    def _next_trails(self, map_name: str) -> Trails:
        return self._trails.popleft() if self._trails else Trails()

    def _step(self, now: float | None, datagrams: list[Datagram]) -> None:
        """What a step sent is recorded before the next. The last row, with no time, is no step."""
        news = [datagram for datagram in datagrams if datagram.news]
        for datagram in news:
            if datagram.sent:
                self._compare(datagram)
        if now is not None:
            self._bot.orders = self._orders.pop(now, [])
            inbox = [datagram.packet.payload for datagram in news if not datagram.sent]
            self._unmatched += self._bot.step(seconds(now), inbox)
        if len(self._unmatched) > _MOST_UNMATCHED:
            self._differ(now or 0.0, self._unmatched[0], None)

    def _compare(self, recorded: Datagram) -> None:
        sent = self._unmatched.popleft() if self._unmatched else None
        if sent == recorded.packet:
            self.verdict.packets += 1
        else:
            self._differ(recorded.t, sent, recorded.packet)

    def _differ(self, now: float, sent: Packet | None, recorded: Packet | None) -> None:
        new, old = (packet.payload.hex() if packet else "nothing" for packet in (sent, recorded))
        difference = f"at {now:.1f} s it sends {new}, where the recording has {old}"
        self.verdict.difference = self.verdict.difference or difference


@dataclass
class _RecordedCall:
    due: int | None = None
    reply: Reply | None = None
    polls: int = 0

    def poll(self) -> Reply | None:
        self.polls += 1
        return self.reply if self.due is not None and self.polls >= self.due else None

    def cancel(self) -> None:
        pass
