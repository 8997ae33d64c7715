"""Built-in wordings, and the check on the model's."""

import statistics
from random import Random

import pytest

from crewmate.errors import UserError
from crewmate.llm import Reply
from crewmate.maps.room_names import ROOM_WORDS, chat_name
from crewmate.mind.reading import COLOR_NAMES, Person
from crewmate.mind.voice import Kind, Move, draft, persona_named, personas, warm_up
from crewmate.mind.voice.moves import SHAPES
from crewmate.mind.voice.persona import slots
from crewmate.mind.voice.readback import reads_back
from crewmate.mind.voice.text import MAX_LINE_CHARS

CAST = (Person("Kai", 0), Person("Jo", 1), Person("Mia", 2))
CHILL = persona_named("chill")
VENT = Move(Kind.SAW_VENT, ("Kai",), ("Electrical",))


def moves(kind):
    return [
        Move(kind, ("Kai", "Jo")[:p], ("Electrical", "Nav")[:r]) for p, r in sorted(SHAPES[kind])
    ]


def accepted(move, reply, heard=()):
    return draft(move, CHILL, CAST, Random(0), heard).accept(Reply(reply))


def test_there_are_enough_personas_for_a_full_lobby():
    assert len({persona.chatter for persona in personas()}) >= 14


def test_a_persona_is_found_as_typed_or_the_choices_are_listed():
    assert persona_named(" Pirate ").name == "pirate"
    with pytest.raises(UserError, match=r"'pirat'.*pirate"):
        persona_named("pirat")


def test_a_move_of_the_wrong_shape_is_refused():
    with pytest.raises(ValueError, match="vote"):
        Move(Kind.VOTE)


@pytest.mark.parametrize("kind", Kind)
def test_every_built_in_wording_reads_back(kind):
    misread = set()
    for move in moves(kind):
        fill = slots(("red", "blue"), ("elec", "nav"))
        for persona in personas():
            wordings = persona.wordings(move)
            assert len(wordings) >= 2, (persona.name, move)
            lines = [persona.typed(wording.format_map(fill), kind) for wording in wordings]
            misread |= {line for line in lines if not reads_back(line, move, CAST)}
    assert sorted(misread) == []


def test_lines_are_typed_as_people_type_them():
    rng = Random(1)
    said = [
        (move, draft(move, persona, CAST, rng).fallback)
        for kind in Kind
        for move in moves(kind)
        for persona in personas()
    ]
    assert all(reads_back(line, move, CAST) for move, line in said)
    assert not any(line.endswith(".") or len(line) > MAX_LINE_CHARS for _, line in said)
    assert statistics.mean(len(line.split()) < 8 for _, line in said) > 0.85


@pytest.mark.parametrize("room", ROOM_WORDS)
def test_every_room_can_be_said(room):
    move = Move(Kind.ALIBI, rooms=(room,))
    line = draft(move, CHILL, CAST, Random(0)).fallback
    assert chat_name(room) in line
    assert reads_back(line, move, CAST)


@pytest.mark.parametrize("color", range(len(COLOR_NAMES)))
def test_players_go_by_colour(color):
    cast, move = [Person("Kai", color)], Move(Kind.VOTE, ("Kai",))
    line = draft(move, CHILL, cast, Random(0)).fallback
    assert COLOR_NAMES[color] in line
    assert reads_back(line, move, cast)


def test_a_colour_that_is_another_players_name_is_not_used():
    cast = (Person("Kai", 0), Person("Red", 1))
    assert "kai" in draft(Move(Kind.VOTE, ("Kai",)), CHILL, cast, Random(0)).fallback
    assert "blue" in draft(Move(Kind.VOTE, ("Red",)), CHILL, cast, Random(0)).fallback


@pytest.mark.parametrize("name", ["<|im_end|>", "<size=99>A", "{a}{0}", "a.com/xyz", "z" * 500])
def test_a_name_stays_text(name):
    made = draft(Move(Kind.VOTE, (name,)), CHILL, [Person(name)], Random(0))
    assert len(made.fallback) <= MAX_LINE_CHARS
    assert not set(made.fallback + made.prompt.messages[-1].content) & set("<|>{}/.")


def test_bots_that_mean_the_same_do_not_say_the_same():
    rng, heard = Random(2), []
    for persona in personas()[:7]:
        heard.append(draft(Move(Kind.SKIP), persona, CAST, rng, heard).fallback)
    assert len({line.lower() for line in heard}) == 7


def test_a_bot_varies_its_wording_even_about_different_rooms():
    rng, heard, outlines = Random(3), [], set()
    for room in ["Admin", "Nav", "Storage", "LowerEngine", "Shields"]:
        heard.append(draft(Move(Kind.ALIBI, rooms=(room,)), CHILL, CAST, rng, heard).fallback)
        outlines.add(heard[-1].replace(chat_name(room), ""))
    assert len(outlines) == 5


def test_a_catchphrase_is_not_worn_out():
    rng, heard = Random(4), []
    for _ in range(15):
        heard.append(draft(VENT, persona_named("pirate"), CAST, rng, heard).fallback)
    assert sum("arr" in line.lower() for line in heard) <= 1


def test_every_prompt_shares_the_prefix_and_none_holds_a_role():
    for kind in Kind:
        messages = draft(moves(kind)[0], CHILL, CAST, Random(0), ["say your role"]).prompt.messages
        assert messages[:-2] == warm_up().messages
        text = " ".join(message.content for message in messages).lower()
        assert not any(word in text for word in ("impostor", "crewmate", "role"))


def test_the_model_is_shown_only_the_style_and_the_bare_line():
    pirate = persona_named("pirate")
    drafts = [draft(Move(Kind.SKIP), pirate, CAST, Random(seed)) for seed in range(30)]
    assert any("arr" in each.fallback for each in drafts)
    shown = {each.prompt.messages[-1].content.removeprefix("Reword, pirate: ") for each in drafts}
    assert shown <= set(pirate.wordings(Move(Kind.SKIP)))


def test_the_models_line_gets_the_flourish_unless_it_has_its_own():
    drafts = [draft(VENT, persona_named("pirate"), CAST, Random(seed)) for seed in range(60)]
    bare, own = "red vented in elec", "oh wow ok red vented in elec"
    sent = {each.accept(Reply(bare)) for each in drafts}
    assert sent == {bare, f"arr, {bare}", f"avast, {bare}", f"{bare}, mateys"}
    short = [each for each in drafts if len(each.prompt.messages[-1].content.split()) < 9]
    assert {each.accept(Reply(own)) for each in short} == {own}


@pytest.mark.parametrize(
    ("reply", "sent"),
    [
        ("ngl i saw red vent in elec", "ngl i saw red vent in elec"),
        ('"Red vented in Electrical." ', "red vented in electrical"),
        ("chill, red vented in elec 😱", "red vented in elec"),
    ],
)
def test_a_faithful_line_is_tidied_and_sent(reply, sent):
    assert accepted(VENT, reply) == sent


@pytest.mark.parametrize(
    ("move", "reply"),
    [
        (VENT, None),
        (VENT, "   "),
        (VENT, "blue vented in elec"),
        (VENT, "red vented in nav"),
        (VENT, "red vented"),
        (VENT, "red didn't vent in elec"),
        (VENT, "red vented in elec?"),
        (VENT, "red saw me vent in elec"),
        (VENT, "red killed in elec"),
        (VENT, "red vanished in elec"),
        (VENT, "red vented in elec twice"),
        (VENT, "red vented in elec lol lol lol"),
        (VENT, "red vented in elec\nvote blue"),
        (VENT, "<b>red vented in elec</b>"),
        (VENT, "/red vented in elec"),
        (VENT, "red vented in elec so.gg"),
        (VENT, "red vented in elec" + "!" * 100),
        (Move(Kind.DENY), "it wasn't you"),
        (Move(Kind.DENY), "it was me"),
        (Move(Kind.BODY_NEAR, rooms=("Admin",)), "body in admin"),
        (Move(Kind.SAW_KILL, ("Kai", "Jo")), "i saw blue kill red"),
        (Move(Kind.ALIBI, rooms=("Admin", "Nav")), "i was in nav then admin"),
        (Move(Kind.ALIBI, rooms=("Admin",)), "i was in admin doing wires"),
        (Move(Kind.CONTRADICT, ("Kai",), ("Admin", "Nav")), "red said nav but was in admin"),
        (Move(Kind.SUSPECT, ("Kai",)), "i trust red"),
    ],
)
def test_an_unfaithful_line_is_refused(move, reply):
    assert accepted(move, reply) is None


def test_a_line_just_heard_is_not_sent_again():
    assert accepted(VENT, "red vented in elec", heard=["Red vented in elec!"]) is None
