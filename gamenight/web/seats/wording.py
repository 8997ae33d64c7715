"""Names and lines from outside, made fit for the game."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import count

from crewmate.mind.reading import COLOR_NAMES
from crewmate.rules import CHAT_LENGTH
from crewmate.senses.view import Member, PlayerId, View
from crewmate.text import printable
from crewmate.wire.handshake import NAME_LENGTH, name_fault

SKIP = "skip"
NAMELESS = "Player"


def tidy(text: str) -> str:
    return printable(unicodedata.normalize("NFC", " ".join(text.split())))


def folded(name: str) -> str:
    """What two spellings of one name have in common."""
    return tidy(name).casefold()


def told_apart(view: View) -> View:
    """A seat votes by name, so a name that reads as `skip` or as another's gains its colour."""
    return view._replace(roster=_distinct(tuple(view.roster.values())))


@lru_cache(256)
def _distinct(members: tuple[Member, ...]) -> dict[PlayerId, Member]:
    uses = Counter([SKIP, *(folded(each.name) for each in members if each.name)])
    return {
        each.id: each._replace(name=f"{each.name} ({COLOR_NAMES[each.color]})")
        if uses[folded(each.name)] > 1
        else each
        for each in members
    }


def legal_name(wanted: str, taken: Iterable[str] = ()) -> str:
    """The nearest name that the game allows, and that nobody could mistake for another."""
    name = " ".join("".join(map(_legal_letter, tidy(wanted))).split()) or NAMELESS
    if len(name) > NAME_LENGTH:
        name = "".join(word[0].upper() + word[1:] for word in name.split())
        number = re.search(r"\d{1,3}$", name)  # It is what tells agent-1 from agent-2.
        name = _ending_in(name[: number.start()], number[0]) if number else name[:NAME_LENGTH]
    used = {SKIP, *map(folded, taken)}
    if folded(name) not in used:
        return name
    numbered = (_ending_in(name, f" {number}") for number in count(2))
    return next(other for other in numbered if folded(other) not in used)


def _legal_letter(letter: str) -> str:
    unaccented = unicodedata.normalize("NFKD", letter)[0]
    return next((each for each in (letter, unaccented) if not name_fault(each)), " ")


def _ending_in(name: str, suffix: str) -> str:
    return name[: NAME_LENGTH - len(suffix)].rstrip() + suffix


def chat_lines(text: str) -> list[str]:
    """Split between words. The game counts in UTF-16, where an emoji is two characters."""
    lines = []
    for line in textwrap.wrap(tidy(text), CHAT_LENGTH, break_on_hyphens=False):
        fits = len(line.encode("utf-16-le")) <= 2 * CHAT_LENGTH
        lines += [line] if fits else textwrap.wrap(line, CHAT_LENGTH // 2)
    return lines
