"""What the play command costs: time to a seat, and 14 bots' CPU, memory and event-loop lag.

    python -m benchmarks.crowd [--model M] [--seconds S]

The server and the host run here, and the bots in a process of their own, recording as they do by
default. Give a model that Ollama has, to measure the lag while it is busy.
"""

import argparse
import asyncio
import contextlib
import os
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence

from crewmate.address import parse_server
from crewmate.llm import DEFAULT_MODEL, NoModel
from crewmate.wire.versions import VERSIONS, Version
from game_state import Options
from gamenight.commands.play import play
from gamenight.settings import Settings

BOTS = 14
PROBE = 0.005
PIPE = asyncio.subprocess.PIPE


@contextlib.asynccontextmanager
async def lobby(version: Version) -> AsyncIterator:
    # Imported here, so that the bots' process does not hold them in memory.
    from gamenight.arena.live import LiveMatch
    from gamenight.arena.match import Setup

    setup = Setup(7, BOTS + 1, Options(impostors=2), version, games=9)
    match = LiveMatch(setup, NoModel(), open_seats=BOTS)
    running = asyncio.create_task(match.run())
    await match.opened.wait()
    try:
        yield match
    finally:
        match.stop()
        await running


async def seconds_to_a_seat(match) -> float:
    began = time.perf_counter()
    words = ["-m", "agent", match.code, "--server", str(match.server)]
    bot = await asyncio.create_subprocess_exec(sys.executable, *words, stdout=PIPE)
    async for line in bot.stdout:
        if b"Joined lobby" in line:
            break
    seconds = time.perf_counter() - began
    bot.terminate()
    await bot.communicate()
    return seconds


async def measure(args: argparse.Namespace) -> None:
    for version in (*VERSIONS[:2], VERSIONS[-1]):
        async with lobby(version) as match:
            times = [await seconds_to_a_seat(match) for _ in range(5)]
        print(f"command to seat, host on {version}: {statistics.median(times):.2f} s", flush=True)
    async with lobby(VERSIONS[0]) as match:
        words = ["--model", args.model, "--seconds", str(args.seconds)]
        words += ["--as-bots", match.code, str(match.server)]
        bots = await asyncio.create_subprocess_exec(
            sys.executable, "-m", __spec__.name, *words, stdout=PIPE, stdin=PIPE
        )
        output = asyncio.create_task(bots.stdout.read())
        while not match.host.state.ship and bots.returncode is None:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        bots.stdin.close()  # That starts its clock.
        lines = (await output).decode().splitlines()
    print(*(line for line in lines if "Ollama" in line or "[Agent]" not in line), sep="\n")
    print(f"lines said: {sum('Says:' in line for line in lines)}")


async def be_the_bots(args: argparse.Namespace) -> None:
    code, server = args.as_bots
    settings = Settings(parse_server(server), model=args.model, bots=BOTS)
    playing = asyncio.create_task(play(code, settings))
    await asyncio.to_thread(sys.stdin.read)
    began, cpu, lags = time.perf_counter(), time.process_time(), []
    while (before := time.perf_counter()) < began + args.seconds:
        await asyncio.sleep(PROBE)
        lags.append(time.perf_counter() - before - PROBE)
    share = (time.process_time() - cpu) / args.seconds
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    playing.cancel()
    await asyncio.wait([playing])
    lag = [1000 * each for each in (*statistics.quantiles(lags, n=1000), max(lags))]
    print(f"{BOTS} bots in play, with this probe: {share:.0%} of a core, {megabytes:.0f} MB")
    print(
        f"loop lag, ms: median {lag[499]:.1f}, 99.9th percentile {lag[-2]:.1f}, most {lag[-1]:.1f}"
    )


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--seconds", type=float, default=150)
    parser.add_argument("--as-bots", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as data:
        os.environ["XDG_DATA_HOME"] = data
        asyncio.run(be_the_bots(args) if args.as_bots else measure(args))


if __name__ == "__main__":
    main()
