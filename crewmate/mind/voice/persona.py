"""The personas, and the built-in wordings that each can use."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from crewmate.errors import UserError
from crewmate.mind.voice.moves import Kind, Move
from crewmate.mind.voice.text import data

_SLOT = re.compile(r"\{(\w+)\}")
_OPTIONAL = re.compile(r"\[([^]]*)\]")
_WORD = re.compile(r"[\w']+")

# The mood picks a persona's flourishes. Greetings and goodbyes are flourish enough already.
MOODS = {
    "accusing": (
        *(Kind.SAW_KILL, Kind.SAW_VENT, Kind.SAW_SHIFT, Kind.SAW_VANISH, Kind.NEAR_BODY),
        *(Kind.LAST_WITH, Kind.CONTRADICT, Kind.ABSENT, Kind.SUSPECT, Kind.LYING, Kind.SELF_REPORT),
    ),
    "defending": (Kind.DENY, Kind.WITH_ME, Kind.VISUAL, Kind.TRUST, Kind.NO_SKIP),
    "asking": (Kind.ASK_BODY, Kind.ASK_ALIBI, Kind.ASK_WHO, Kind.ASK_WHY),
    "telling": (
        *(Kind.BODY, Kind.BODY_NEAR, Kind.BUTTON, Kind.ALIBI),
        *(Kind.SAW, Kind.VOTE, Kind.SKIP, Kind.NOTHING),
    ),
}
_WORTH_SHOUTING = (Kind.SAW_KILL, Kind.SAW_VENT, Kind.SAW_SHIFT, Kind.SAW_VANISH)


@dataclass(frozen=True, eq=False)
class Persona:
    """One entry of personas.toml, which explains the fields."""

    name: str
    typing: Literal["lazy", "tidy", "loud"]
    spelling: Mapping[str, str]
    chatter: tuple[str, ...]
    flourishes: Mapping[Kind, tuple[str, ...]]
    templates: Mapping[Kind, tuple[str, ...]]

    def wordings(self, move: Move) -> list[str]:
        """The templates that have a slot for each of the move's players and rooms, and no more."""
        wanted = set(slots(move.players, move.rooms))

        def fit(optional: re.Match[str]) -> str:
            return optional[1] if wanted.issuperset(_SLOT.findall(optional[1])) else ""

        fitted = dict.fromkeys(_OPTIONAL.sub(fit, each) for each in self.templates[move.kind])
        return [template for template in fitted if set(_SLOT.findall(template)) == wanted]

    def typed(self, line: str, kind: Kind | None = None) -> str:
        """The line with this persona's spelling and capitals."""
        line = _WORD.sub(lambda word: self.spelling.get(word[0], word[0]), line.lower())
        if self.typing == "tidy":
            line = re.sub(r"\bi\b", "I", line)
            return line[:1].upper() + line[1:]
        line = line.replace("'", "")
        return line.upper() if self.typing == "loud" and kind in _WORTH_SHOUTING else line


def slots(players: Iterable[str], rooms: Iterable[str]) -> dict[str, str]:
    """What fills each slot of a template."""
    return dict([*zip(("a", "b"), players, strict=False), *zip(("r", "r2"), rooms, strict=False)])


def flourished(line: str, flourish: str) -> str:
    """The line inside a flourish such as "_, matey", with its question mark kept last."""
    before, _, after = flourish.partition("_")
    return before + line.rstrip("?") + after + "?" * line.endswith("?")


@cache
def personas() -> tuple[Persona, ...]:
    return tuple(_persona(name, entry) for name, entry in data("personas").items())


def persona_named(name: str) -> Persona:
    for persona in personas():
        if persona.name == name.strip().lower():
            return persona
    names = ", ".join(persona.name for persona in personas())
    raise UserError(f"There is no persona called {name!r}. Choose one of: {names}.")


def _persona(name: str, entry: dict[str, Any]) -> Persona:
    shared = data("wordings")
    return Persona(
        name=name,
        typing=entry["typing"],
        spelling=entry.get("spelling", {}),
        chatter=tuple(entry["chatter"]),
        flourishes={kind: tuple(entry[mood]) for mood, kinds in MOODS.items() for kind in kinds},
        templates={
            kind: (
                *shared[kind]["plain"],
                *shared[kind][entry["register"]],
                *entry["says"].get(kind, ()),
            )
            for kind in Kind
        },
    )
