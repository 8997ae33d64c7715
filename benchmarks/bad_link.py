"""Games on a very bad link, to a server that resends as seldom as Impostor does.

    python -m benchmarks.bad_link [GAMES]

Impostor drops a client when all six tries at one packet are lost on the way to it, which no client
can prevent. So the drops are held against the number that such losses alone would cause.
"""

import sys
from collections import Counter
from dataclasses import replace

from gamenight.arena.setups import BAD_LINK
from gamenight.arena.tournament import Tournament
from gamenight.practice.network import Station
from hazel_client import RELIABLE, STOCK

TRIES = 6  # A seventh leaves too late to be acknowledged.


def count_reliable(station: Station, counts: Counter[str]) -> None:
    receive = station.link.receive

    def counting(datagram: bytes, now: float) -> bytes | None:
        payload = receive(datagram, now)
        counts["packets"] += payload is not None and datagram[0] == RELIABLE
        return payload

    station.link.receive = counting


def main(games: int = 200) -> None:
    tournament = Tournament(games, 9300, faults=replace(BAD_LINK, server_effort=STOCK))
    counts, violations = Counter[str](), Counter[str]()
    for seed in tournament.seeds:
        match = tournament.match(seed)
        match.run(until=lambda match=match: len(match.stations) == len(match.bots))
        for station in match.stations:
            count_reliable(station, counts)
        while not match.over:
            match.step()
            if match.state.ship is None and any(each.farewell for each in match.stations):
                break  # One was dropped in the lobby, and the host would wait for it for ever.
        counts["finished"] += match.host.finished
        violations.update(violation.kind for violation in match.result().violations)
    unavoidable = counts["packets"] * BAD_LINK.loss**TRIES
    print(f"{counts['finished']} of {games} games finished; violations: {dict(violations)}")
    print(f"of {counts['packets']} reliable packets, {unavoidable:.0f} should lose every try")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
