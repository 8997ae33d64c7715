"""Start-up, and each public function and file command on an input and on ten times as much.

python -m benchmarks.interfaces
"""

import contextlib
import io
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

from ai_brain import decide_vote, generate_meeting_chat, read_claims
from among_us_protocol import ProtocolParser
from crewmate.character import Skill
from crewmate.llm import NoModel
from crewmate.maps import load_map
from crewmate.mind.agenda import Agenda
from crewmate.mind.aptitude import APTITUDES
from crewmate.mind.crew import Crewmate
from crewmate.mind.memory import Memory
from crewmate.senses.view import Member
from crewmate.wire import messages
from game_state import GameState, Options, Role
from gamenight.arena.match import Match, Setup
from gamenight.commands import main as command
from gamenight.recording.datagrams import read_datagrams
from gamenight.recording.recorder import Recorder
from hazel_client import HazelConnection

Job = Callable[[], object]
NAMES = ["Ada", "Bruno", "Cleo", "Dmitri", "Edie", "Farid", "Greta", "Hugo", "Ines", "Jonas"]
PHRASES = ["{} vented in nav", "i was with {}", "where were you {}", "not {} imo", "{} is sus"]
ENDLESS = Options(long_tasks=9, short_tasks=15, speed=0.75, emergencies=0)

rng = Random(2027)


def line() -> str:
    """Never the same twice, so that no cache can answer."""
    return f"{rng.choice(PHRASES).format(rng.choice(NAMES))} {rng.randrange(10**6)}"


def meeting(function: Callable, lines: int) -> None:
    chat = [{"sender": rng.choice(NAMES[1:]), "message": line()} for _ in range(lines)]
    context = {"my_name": "Ada", "my_role": "crewmate", "alive_players": NAMES, "recent_chat": chat}
    function(context, NoModel())


def rethinking(lines: int) -> Job:
    """What a live bot does about one more line, in the largest game, after so many lines."""
    names = [*NAMES, "Kofi", "Lena", "Milo", "Nadia", "Omar"]
    roster = {seat: Member(seat, name, seat, True, False) for seat, name in enumerate(names)}
    memory = Memory(0, roster, Options(impostors=3), load_map("skeld"), APTITUDES[Skill.NORMAL])
    crewmate, meeting = Crewmate(memory, rng), memory.convene(1, None)
    for number in range(lines):
        meeting.chat.hear(number, 1 + number % 14, line())
    return lambda: (crewmate.think(), Agenda(crewmate, meeting).remarks())


def hazel(packets: int) -> None:
    ends = [HazelConnection(lambda d, to=1 - n: wires[to].append(d), 0) for n in range(2)]
    wires = [[], []]
    for _ in range(packets):
        ends[0].send(b"payload", True, 0)
        ends[1].receive(wires[1].pop(), 0)
        ends[0].receive(wires[0].pop(), 0)


def parse(payloads: list[bytes]) -> None:
    messages.from_server.cache_clear()
    parser = ProtocolParser(GameState())
    for payload in payloads:
        parser.parse_message(payload)


def inspect(*words: object) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        assert command(["inspect", *map(str, words)]) == 0


class Idle:
    """An impostor's body that does nothing, so that no meeting breaks the walking off."""

    def act(self, view, outlook):
        return []


def record(folder: Path, seconds: int) -> Path:
    setup = Setup(11, 9, ENDLESS, roles={8: Role.IMPOSTOR})
    with Recorder(folder, print, {}) as recorder:

        def make_bot(code: int, seat: int, hosting: bool):
            idle = {"body": Idle(), "played_by": "person"} if seat == 8 else {}
            return recorder.bot(code, setup.character(seat), NoModel(), hosting=hosting, **idle)

        Match(setup, make_bot).run(seconds=15 + seconds)  # The lobby and the intro come first.
    return recorder.paths[0]


def jobs(folder: Path, scale: int) -> Iterator[tuple[str, Job]]:
    path = record(folder, 25 * scale)
    heard = [d.packet.payload for d in read_datagrams(path, 1) if d.news and not d.sent]
    yield "Hazel, 2,000 reliable packets", partial(hazel, 2000 * scale)
    yield "parse_message, 25 s of nine players", partial(parse, heard)
    yield "inspect, the same", partial(inspect, path)
    yield "inspect --verify, the same", partial(inspect, path, "--verify")
    yield "read_claims, 20 lines", lambda: [read_claims(line(), NAMES) for _ in range(20 * scale)]
    yield "a belief update, 3 impostors among 15, after 80 lines", rethinking(80 * scale)
    yield "generate_meeting_chat, 8 lines", partial(meeting, generate_meeting_chat, 8 * scale)
    yield "decide_vote, 8 lines", partial(meeting, decide_vote, 8 * scale)


def cost(job: Job) -> tuple[float, float]:
    """Milliseconds of CPU, and peak megabytes."""
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    began = time.process_time()
    job()
    return (time.process_time() - began) * 1000, peak / 1e6


def main() -> None:
    for words in (
        ["--help"],
        ["inspect", "--help"],
        ["practice", "--fast", "--no-record", "--seed", "1"],
    ):
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", "agent", *words], capture_output=True, check=True)
        print(f"agent.py {' '.join(words)}: {time.perf_counter() - began:.2f} s")
    meeting(decide_vote, 1)  # Loads the reader.
    with tempfile.TemporaryDirectory() as folder:
        small, large = (jobs(Path(folder), scale) for scale in (1, 10))
        for (name, once), (_, tenfold) in zip(small, large, strict=True):
            (ms, mb), (more_ms, more_mb) = cost(once), cost(tenfold)
            print(
                f"{name}: {ms:.1f} ms, {mb:.2f} MB; ten times: {more_ms:.1f} ms, {more_mb:.2f} MB"
            )


if __name__ == "__main__":
    main()
