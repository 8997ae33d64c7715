"""A copy of a recording without names and chat, to send with a bug report.

Text is overwritten where it stands, with as many bytes. Whatever the bot could not decode is
therefore still there to be studied.
"""

import gzip
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from crewmate.errors import UserError
from crewmate.wire import messages as wire
from crewmate.wire import objects, rpcs
from crewmate.wire.codec import TEXT, MalformedError, decode
from crewmate.wire.handshake import Hello
from gamenight.recording.datagrams import Datagram
from gamenight.recording.files import FORMAT, blaming, line_of, read_recording
from hazel_client import HELLO, NORMAL, RELIABLE

_CHAT = bytes([next(tag for tag, call in rpcs.CALLS.items() if call is rpcs.SendChat)])
_LONGEST_MOVEMENT = 40  # A PlayerInfo, with its five cosmetics, is always longer.


def write_anonymous_copy(source: Path, target: Path) -> None:
    scrub = _scrubber(source)
    try:
        with gzip.open(target, "xb") as copy:
            copy.write(line_of("header", format=FORMAT, lobby="", anonymous=True))
            for seat, steps in _batches(source):
                rows = [(now, [scrub(datagram).to_row() for datagram in ds]) for now, ds in steps]
                copy.write(line_of("steps", seat=seat, steps=rows))
    except OSError as error:
        raise UserError(f"Cannot write {target}: {error.strerror}. Give another name.") from None


def _batches(path: Path) -> Iterator[tuple[int, list[tuple[object, list[Datagram]]]]]:
    for number, record in read_recording(path, ["steps"]):
        if number > 1:
            with blaming(path, number):
                steps = [(t, [Datagram.from_row(*r) for r in rows]) for t, rows in record["steps"]]
                seat = int(record["seat"])
            yield seat, steps


def _scrubber(path: Path) -> Callable[[Datagram], Datagram]:
    fillers: dict[bytes, bytes] = {}
    datagrams = (d for _, steps in _batches(path) for _, batch in steps for d in batch)
    for prefix, text in (found for datagram in datagrams for found in _personal(datagram)):
        original, size = prefix + TEXT.write(text), len(text.encode())
        if text and original not in fillers:
            filler = "" if prefix else f"P{len(fillers)}"
            fillers[original] = prefix + TEXT.write(filler.ljust(size, "x")[:size])
    pattern = re.compile(
        b"|".join(map(re.escape, sorted(fillers, key=len, reverse=True))) or b"(?!)"
    )

    def scrub(datagram: Datagram) -> Datagram:
        header = 1 if datagram.data[:1] == bytes([NORMAL]) else 3
        if not any(_personal(datagram)) and header == 1:
            return datagram  # Movement, in which a short name's bytes could turn up by chance.
        body = pattern.sub(lambda found: fillers[found[0]], datagram.data[header:])
        return datagram._replace(data=datagram.data[:header] + body)

    return scrub


def _personal(datagram: Datagram) -> Iterator[tuple[bytes, str]]:
    """Each name, account or chat line, with the byte that must stand before it, if any."""
    kind = datagram.data[0] if datagram.data else None
    if kind == HELLO:
        with suppress(MalformedError):
            yield b"", decode(Hello, datagram.data[3:]).name
    elif kind in (NORMAL, RELIABLE):
        read = wire.from_client if datagram.sent else wire.from_server
        for root in read(datagram.packet.payload):
            yield from _in_root(root)


def _in_root(root: object) -> Iterator[tuple[bytes, str]]:
    match root:
        case wire.PlayerJoined(profile=profile) | wire.Member(profile=profile):
            texts = profile.name, profile.platform[1], profile.account, profile.friend_code
            yield from ((b"", text) for text in texts)
        case wire.JoinedGame(others=members):
            yield from (found for member in members for found in _in_root(member))
        case wire.GameData(messages=parts) | wire.GameDataTo(messages=parts):
            yield from (found for part in parts for found in _in_root(part))
        case wire.Rpc(call=rpcs.SendChat(text)):
            yield _CHAT, text
        case wire.Rpc(call=rpcs.SetName(name=name) | rpcs.CheckName(name)):
            yield b"", name
        case wire.Spawn(spawn_type=objects.INFO, components=[wire.Component(state=state)]):
            yield from _in_info(state)
        case wire.Data(state=state) if len(state) > _LONGEST_MOVEMENT:
            yield from _in_info(state)


def _in_info(state: bytes) -> Iterator[tuple[bytes, str]]:
    with suppress(MalformedError):
        info = decode(objects.PlayerInfo, state)
        texts = (*(outfit.name for outfit in info.outfits), info.friend_code, info.account)
        yield from ((b"", text) for text in texts)
