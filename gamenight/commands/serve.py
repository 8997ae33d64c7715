"""Offer seats to people in a browser and to outside agents.

Each game is a practice game, with bots in the empty seats. Given a lobby's code, every seat is in
that real lobby instead.
"""

import argparse
import asyncio
import secrets
import socket
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from ai_brain import connect_model
from among_us_protocol import game_code_to_int, int_to_game_code
from crewmate.address import Address, parse_server
from crewmate.doorway import Doorway
from crewmate.errors import UserError
from crewmate.llm import DEFAULT_MODEL, NoModel
from crewmate.maps import MAP_NAMES, load_map
from crewmate.text import printable
from gamenight.arena import setups
from gamenight.arena.flags import SEEDS, add_lobby_flags, between, word
from gamenight.recording.files import default_folder
from gamenight.signals import stopping_on_signals
from gamenight.web.app import LOOPBACK, serving
from gamenight.web.guards import is_loopback
from gamenight.web.library import Library
from gamenight.web.seats.accounts import Accounts, default_path
from gamenight.web.seats.hall import Hall
from gamenight.web.seats.lobby_table import LobbyTable
from gamenight.web.seats.practice_table import PracticeTable
from gamenight.web.seats.server import seats_app
from gamenight.web.seats.table import House, Table
from gamenight.web.show import recording

PORT = 8080
FILL_AFTER = 60.0

_PRACTICE_ONLY = ("fill_after", "speed", "players", "map", "model")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("code", nargs="?", help="a real lobby's code, such as REDSUS")
    add("--server", metavar="HOST[:PORT]", help=f"that lobby's server (default {Address()})")
    about = f"default {PORT}; 0 takes any free one"
    add("--port", type=between(0, 65535), default=PORT, metavar="P", help=about)
    add(
        "--host",
        type=_host,
        default=LOOPBACK,
        help="0.0.0.0 lets your network in (default: no one)",
    )
    about = f"seconds until bots take the empty seats (default {FILL_AFTER:.0f})"
    add("--fill-after", type=between(0.0, 86400), metavar="S", help=about)
    add("--speed", type=between(0.1, 1000), metavar="X", help="scales the game's clock (default 1)")
    add_lobby_flags(parser)
    add("--model", type=str.strip, help=f"the bots' Ollama model (default {DEFAULT_MODEL})")
    add("--spoilers", action="store_true", help="show spectators everything during a game")
    add("--no-record", action="store_true", help="do not record the games, or count them")


def _host(text: str) -> str:
    return word(text) or LOOPBACK  # To the system, a blank means every address.


def run(args: argparse.Namespace) -> int:
    make_table = _practice_games(args) if args.code is None else _real_games(args)
    with ExitStack() as stack:
        accounts = stack.enter_context(Accounts(default_path()))
        name = None if args.code else args.model or DEFAULT_MODEL
        model = stack.enter_context(connect_model(name, _log)) if name else NoModel()
        noted = {"command": "serve", "model": name}
        record = partial(recording, _log, noted, keep=not args.no_record, watch=False)
        house = House(model, _log, record, args.spoilers)
        asyncio.run(_serve(Hall(lambda: make_table(house)), accounts, args))
    return 0


def _practice_games(args: argparse.Namespace) -> Callable[[House], Table]:
    if args.server is not None:
        raise UserError("--server needs a lobby's code too, as in: serve REDSUS --server HOST")
    fill_after = FILL_AFTER if args.fill_after is None else args.fill_after
    usual = setups.usual(0, args.map, args.players)
    setup = replace(usual, options=replace(usual.options, roles=setups.SHOW_ROLES))
    load_map(MAP_NAMES[setup.options.map_id])  # Now, rather than in the middle of a request.

    def make_table(house: House) -> Table:
        seeded = replace(setup, seed=secrets.randbelow(SEEDS))
        return PracticeTable(house, seeded, fill_after, args.speed or 1.0)

    return make_table


def _real_games(args: argparse.Namespace) -> Callable[[House], Table]:
    code = int_to_game_code(game_code_to_int(args.code))
    for flag in _PRACTICE_ONLY:
        if getattr(args, flag) is not None:
            flag = flag.replace("_", "-")
            raise UserError(f"--{flag} is for practice games. Leave it out in a real lobby.")
    doorway = Doorway(Address() if args.server is None else parse_server(args.server))
    return lambda house: LobbyTable(house, code, doorway)


async def _serve(hall: Hall, accounts: Accounts, args: argparse.Namespace) -> None:
    stopping = asyncio.Event()
    app = seats_app(hall, accounts, Library(default_folder(), spoilers=args.spoilers), args.host)
    with stopping_on_signals(stopping.set):
        async with serving(app, args.port) as url:
            _log(f"Take a seat at {url}/\nOutside agents use the same address. Ctrl+C stops.")
            if is_loopback(args.host):
                _log(f"Replays and the leaderboard are at {url}/replays")
            else:
                elsewhere = url.replace(LOOPBACK, socket.gethostname().lower())
                _log(f"Anyone who can reach {elsewhere}/ can play. Nothing is encrypted.")
            try:
                await stopping.wait()
            finally:
                await hall.close()


def _log(text: str) -> None:
    print("\n".join(map(printable, text.splitlines())), flush=True)
