"""Field types, and the means to build a message's layout from its annotations.

    @layout
    class CastVote:
        voter: Seat
        choice: U8

is all that it takes to both `encode` and `decode` one.
"""

import struct
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Generic, TypeVar, cast, dataclass_transform, get_type_hints

from game_state import ClientId, NetId, PlayerId

T = TypeVar("T")


class MalformedError(ValueError):
    """A peer's bytes do not fit their layout."""


class UnknownTagError(MalformedError):
    """A peer sent a kind of message that has no layout here."""


class Reader:
    __slots__ = ("_data", "_position")

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._position = 0

    def __bool__(self) -> bool:
        return self._position < len(self._data)

    def take(self, size: int) -> bytes:
        start, end = self._position, self._position + size
        if end > len(self._data):
            raise MalformedError("cut short")
        self._position = end
        return self._data[start:end]

    def rest(self) -> bytes:
        return self.take(len(self._data) - self._position)


@dataclass(frozen=True, slots=True)
class Codec(Generic[T]):
    read: Callable[[Reader], T]
    write: Callable[[T], bytes]


def read_packed_int(data: bytes, offset: int = 0) -> tuple[int, int]:
    """Return the value at `offset` and the offset after it. A negative comes back as its u32."""
    reader = Reader(data[offset : offset + 5])
    value = _read_packed(reader)
    return value, min(offset + 5, len(data)) - len(reader.rest())


def write_packed_int(value: int) -> bytes:
    """Seven bits to a byte, low bits first. The top bit says that more follow."""
    value &= 0xFFFFFFFF
    packed = bytearray()
    while value > 0x7F:
        packed.append(value & 0x7F | 0x80)
        value >>= 7
    packed.append(value)
    return bytes(packed)


def _read_packed(reader: Reader) -> int:
    value = 0
    for shift in (0, 7, 14, 21, 28):
        byte = reader.take(1)[0]
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value & 0xFFFFFFFF
    raise MalformedError("a packed integer runs past five bytes")


def to_signed(value: int) -> int:
    return value - (value >> 31 << 32)


def _scalar(code: str) -> Codec[Any]:
    shape = struct.Struct("<" + code)
    return Codec(lambda reader: shape.unpack(reader.take(shape.size))[0], shape.pack)


def _read_float(reader: Reader) -> float:
    value: float = struct.unpack("<f", reader.take(4))[0]
    if not abs(value) < 1e9:  # Also true of NaN, which would poison every sum that it reached.
        raise MalformedError("a number is out of range")
    return value


def _read_text(reader: Reader) -> str:
    return reader.take(_read_packed(reader)).decode(errors="replace")


def _write_text(text: str) -> bytes:
    data = text.encode(errors="replace")
    return write_packed_int(len(data)) + data


_PAIR = struct.Struct("<HH")
_UNITS = 65535 / 100  # Each axis spreads -50..50 over a u16.


def _read_vector(reader: Reader) -> complex:
    x, y = _PAIR.unpack(reader.take(4))
    return complex(x / _UNITS - 50, y / _UNITS - 50)


def _write_vector(point: complex) -> bytes:
    x, y = round((point.real + 50) * _UNITS), round((point.imag + 50) * _UNITS)
    return _PAIR.pack(min(max(x, 0), 65535), min(max(y, 0), 65535))


def rounded(point: complex) -> complex:
    """The nearest point that the wire can carry."""
    return _read_vector(Reader(_write_vector(point)))


BOOL, BYTE, SHORT, INT, UINT = map(_scalar, "?BHiI")
FLOAT = Codec(_read_float, struct.Struct("<f").pack)
PACKED = Codec(_read_packed, write_packed_int)
SIGNED_PACKED = Codec(lambda reader: to_signed(_read_packed(reader)), write_packed_int)
TEXT = Codec(_read_text, _write_text)
VECTOR = Codec(_read_vector, _write_vector)
REST = Codec(Reader.rest, bytes)

Bool = Annotated[bool, BOOL]
U8 = Annotated[int, BYTE]
I8 = Annotated[int, _scalar("b")]
U16 = Annotated[int, SHORT]
I32 = Annotated[int, INT]
U32 = Annotated[int, UINT]
F32 = Annotated[float, FLOAT]
Packed = Annotated[int, PACKED]
Text = Annotated[str, TEXT]
Vector = Annotated[complex, VECTOR]
Rest = Annotated[bytes, REST]
Net = Annotated[NetId, PACKED]
Seat = Annotated[PlayerId, BYTE]
Client = Annotated[ClientId, INT]
PackedClient = Annotated[ClientId, SIGNED_PACKED]


@dataclass_transform(frozen_default=True)
def layout(cls: type[T]) -> type[T]:
    """Declare a message. Its fields are on the wire in order, as their annotations say."""
    return dataclass(frozen=True, slots=True)(cls)


@cache
def record(cls: type) -> Codec[Any]:
    hints = get_type_hints(cls, include_extras=True)
    fields = [(name, hint.__metadata__[0]) for name, hint in hints.items()]
    return Codec(
        lambda reader: cls(*[codec.read(reader) for _, codec in fields]),
        lambda value: b"".join([codec.write(getattr(value, name)) for name, codec in fields]),
    )


def decode(cls: type[T], data: bytes) -> T:
    """Trailing bytes are ignored, since new versions of the game add fields at the end."""
    codec: Codec[T] = record(cast(type, cls))
    return codec.read(Reader(data))


def encode(message: object) -> bytes:
    cls: type = type(message)
    return record(cls).write(message)


def counted(item: Codec[T], count: Codec[int] = PACKED) -> Codec[tuple[T, ...]]:
    return Codec(
        lambda reader: tuple([item.read(reader) for _ in range(count.read(reader))]),
        lambda items: count.write(len(items)) + b"".join(map(item.write, items)),
    )


def to_the_end(item: Codec[T]) -> Codec[tuple[T, ...]]:
    def read(reader: Reader) -> Iterator[T]:
        while reader:
            yield item.read(reader)

    return Codec(lambda reader: tuple(read(reader)), lambda items: b"".join(map(item.write, items)))


def trailing(item: Codec[T]) -> Codec[T | None]:
    """A last field that only some versions of the game send."""
    return Codec(
        lambda reader: item.read(reader) if reader else None,
        lambda value: b"" if value is None else item.write(value),
    )


def flagged(item: Codec[T]) -> Codec[T | None]:
    """A bool, and then the value if that is true."""
    return Codec(
        lambda reader: item.read(reader) if BOOL.read(reader) else None,
        lambda value: b"\0" if value is None else b"\1" + item.write(value),
    )


_HEADER = struct.Struct("<HB")


def frame(tag: int, body: bytes) -> bytes:
    return _HEADER.pack(len(body), tag) + body


def read_frame(reader: Reader) -> tuple[int, bytes]:
    size, tag = _HEADER.unpack(reader.take(3))
    return tag, reader.take(size)


def tagged(item: Codec[T]) -> Codec[tuple[int, T]]:
    """A frame whose tag is data, such as a player id."""

    def read(reader: Reader) -> tuple[int, T]:
        tag, body = read_frame(reader)
        return tag, item.read(Reader(body))

    return Codec(read, lambda pair: frame(pair[0], item.write(pair[1])))


def framed(tag: int, item: Codec[T]) -> Codec[T]:
    """A frame whose tag never varies."""
    pair = tagged(item)
    return Codec(lambda reader: pair.read(reader)[1], lambda value: pair.write((tag, value)))


def one_of(what: str, layouts: Mapping[int, type]) -> Codec[Any]:
    """A byte that says which layout follows."""
    tags = {cls: tag for tag, cls in layouts.items()}

    def read(reader: Reader) -> Any:
        tag = BYTE.read(reader)
        if tag not in layouts:
            raise UnknownTagError(f"unknown {what} {tag}")
        return record(layouts[tag]).read(reader)

    return Codec(read, lambda value: BYTE.write(tags[type(value)]) + encode(value))


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Stands where a message could not be read, so that its neighbours still apply."""

    why: str
    unknown: bool = False  # Rather than damaged.


def messages(what: str, layouts: Mapping[int, type]) -> Codec[tuple[Any, ...]]:
    """Frames to the end, each tagged with its layout. Reading them never fails."""
    tags = {cls: tag for tag, cls in layouts.items()}

    def read_one(reader: Reader) -> Any:
        try:
            tag, body = read_frame(reader)
        except MalformedError:
            reader.rest()
            return Unreadable(f"{what} cut short")
        if tag not in layouts:
            return Unreadable(f"unknown {what} {tag}", unknown=True)
        try:
            return decode(layouts[tag], body)
        except UnknownTagError as error:
            return Unreadable(str(error), unknown=True)
        except MalformedError as error:
            return Unreadable(f"{layouts[tag].__name__}: {error}")

    return to_the_end(Codec(read_one, lambda value: frame(tags[type(value)], encode(value))))


def is_newer(number: int, than: int) -> bool:
    """Compare two u16 counters that wrap."""
    return 0 < (number - than) & 0xFFFF < 0x8000
