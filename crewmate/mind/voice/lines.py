"""Wording a move: a built-in line in the persona, and the model's own if that proves faithful."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from random import Random

from crewmate.maps.room_names import ROOM_WORDS, chat_name
from crewmate.mind.reading import Person
from crewmate.mind.voice import prefix
from crewmate.mind.voice.drafts import Draft
from crewmate.mind.voice.moves import Kind, Move
from crewmate.mind.voice.naming import called
from crewmate.mind.voice.persona import Persona, flourished, personas, slots
from crewmate.mind.voice.readback import reads_back
from crewmate.mind.voice.text import tidy, word_list, words

TEMPERATURE = 0.4
FLOURISH_CHANCE = 0.4
MAX_ADDED_WORDS = 4
MAX_HEARD = 60  # Lines remembered when choosing a wording.
CATCHPHRASE_GAP = 15  # Lines that must pass before the same flourish comes again.


def draft(
    move: Move, persona: Persona, cast: Sequence[Person], rng: Random, heard: Sequence[str] = ()
) -> Draft:
    """Word `move`, steering clear of the lines `heard` lately from anyone, oldest first."""
    recent = [" ".join(words(line)) for line in heard[-MAX_HEARD:]]
    fill = slots((called(name, cast) for name in move.players), map(chat_name, move.rooms))
    plain = _built_in(move, persona, cast, rng, recent, fill)
    flourish = _flourish(move.kind, persona, rng, recent)
    allowed = _vocabulary(move, persona) | set(words(f"{plain} {flourish}"))

    def check(reply: str) -> str | None:
        line = tidy(reply, persona.name)
        if line is None or not _adds_nothing(line, plain, allowed):
            return None
        line = persona.typed(line, move.kind)
        is_fresh = " ".join(words(line)) not in recent
        return line if is_fresh and reads_back(line, move, cast) else None

    def finish(reply: str) -> str | None:
        """Adding the flourish here spares the model reading it and writing it out again."""
        line = check(reply)
        if line is None or len(words(line)) > len(words(plain)):  # It has one of its own.
            return line
        return check(flourished(line, flourish)) or line

    request = prefix.wording_request(persona.name, plain)
    fallback = check(flourished(plain, flourish)) or persona.typed(plain, move.kind)
    return Draft(prefix.prompt(request, rng, TEMPERATURE), fallback, finish)


def _built_in(
    move: Move,
    persona: Persona,
    cast: Sequence[Person],
    rng: Random,
    recent: list[str],
    fill: dict[str, str],
) -> str:
    """The wording that has gone unused the longest, among those that read back with this cast."""
    templates = persona.wordings(move)
    rng.shuffle(templates)
    templates.sort(key=lambda template: _last_used(template, recent))
    lines = [template.format_map(fill) for template in templates]
    clear = (line for line in lines if reads_back(persona.typed(line, move.kind), move, cast))
    return next(clear, lines[0])


def _last_used(template: str, recent: list[str]) -> int:
    """Where the template last turned up, whoever and wherever it was about. -1 if it has not."""
    pattern = _outline(template)
    return next((n for n in reversed(range(len(recent))) if pattern.search(recent[n])), -1)


@cache
def _outline(template: str) -> re.Pattern[str]:
    """Matches the template's words with anything in the slots and a short flourish around."""
    parts = words(re.sub(r"\{\w+\}", " 0 ", template))
    core = " ".join(r"\w+(?: \w+)?" if part == "0" else part for part in parts)
    return re.compile(rf"^(?:\w+ ){{0,3}}{core}(?: \w+){{0,2}}$")


def _flourish(kind: Kind, persona: Persona, rng: Random, recent: list[str]) -> str:
    """Now and then one of the persona's catchphrases, but never one that was just heard."""
    lately = set(words(" ".join(recent[-CATCHPHRASE_GAP:])))
    fresh = [
        flourish
        for flourish in persona.flourishes.get(kind, ())
        if max(words(flourish), key=len, default="") not in lately
    ]
    return rng.choice(fresh) if fresh and rng.random() < FLOURISH_CHANCE else "_"


def _adds_nothing(line: str, plain: str, allowed: set[str]) -> bool:
    """Catches what the reader does not listen for: an added detail, a flipped fact, a stutter."""
    said, meant = Counter(words(line)), Counter(words(plain))
    negations = word_list("negations")
    return (
        set(map(_stem, allowed)).issuperset(map(_stem, said))
        and said.total() <= meant.total() + MAX_ADDED_WORDS
        and all(count <= max(meant[word], 1) or word == "i" for word, count in said.items())
        and sum(said[word] for word in negations) == sum(meant[word] for word in negations)
        and ("?" not in line or "?" in plain or _has(meant, "asking"))
        and all(_has(said, hedge) for hedge in ("nearness", "doubt") if _has(meant, hedge))
    )


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    """One form for "claims", "claimed" and "claiming". Short words are left as they are."""
    return re.sub(r"(?<=\w{4})(?:ing|ed|es|e|s)$", "", word)


def _has(some_words: Iterable[str], list_name: str) -> bool:
    return not word_list(list_name).isdisjoint(some_words)


def _vocabulary(move: Move, persona: Persona) -> set[str]:
    """The words that can be used for this move without stating anything more."""
    rooms = [name for room in move.rooms for name in ROOM_WORDS.get(room, ())]
    return {*_kind_words(move.kind), *words(" ".join([*rooms, *persona.spelling.values()]))}


@cache
def _kind_words(kind: Kind) -> frozenset[str]:
    templates = " ".join(template for each in personas() for template in each.templates[kind])
    return word_list("filler") | frozenset(words(re.sub(r"\{\w+\}", "", templates)))
