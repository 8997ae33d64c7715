"""What the crew works out from its eyes, the chat, the votes and the count."""

import pytest
from table import BLACK, BLUE, GREEN, ORANGE, PINK, RED, YELLOW, Table, at

from crewmate.character import Skill
from crewmate.mind.beliefs import Beliefs
from crewmate.mind.evidence import Headcount, fitted_weights
from crewmate.mind.thought import Statement
from crewmate.mind.voice import Kind
from crewmate.senses import percepts
from crewmate.senses.view import Role
from game_state import RoleOptions


def lobby_with(role):
    return {role: RoleOptions(count=1, chance=100)}


def button(table, *lines):
    table.call(PINK)
    table.play(5)
    for seat, text in lines:
        table.say(seat, text)
    return table.hold()[BLUE]


def test_fifteen_players_make_455_teams():
    beliefs = Beliefs.open_minded(range(15), 3, fitted_weights())
    assert len(beliefs.teams) == 455
    assert beliefs.chances[7] == pytest.approx(0.2)


def test_a_game_that_goes_on_rules_out_teams():
    beliefs = Beliefs.open_minded(range(7), 2, fitted_weights()).given([Headcount((0, 1, 2, 3))])
    assert sum(beliefs.chances[player] for player in range(4)) == pytest.approx(1)


def test_no_amount_of_chat_outweighs_its_own_eyes():
    table = Table(players=15).begin()
    table.tell(percepts.SawVent(RED, at("Nav")))
    table.step()
    assert table.brains[BLUE].outlook.wants_meeting
    lines = [(seat, "red scanned, pink vented") for seat in range(4, 15)]
    assert button(table, *lines) == RED
    assert table.cast[0][2].thought.citations[0].text == "I saw Red vent in Navigation"


def test_a_vent_is_less_damning_with_engineers():
    table = Table(roles=lobby_with(Role.ENGINEER)).begin()
    table.tell(percepts.SawVent(RED, at("Nav")))
    table.step()
    assert 1 / 6 < table.suspicion(BLUE)[RED] < 0.6


def test_a_killer_may_have_been_a_shapeshifter():
    table = Table(roles=lobby_with(Role.SHAPESHIFTER)).begin()
    table.tell(percepts.SawKill(PINK, GREEN, at("Nav")))
    table.step()
    assert 0.5 < table.suspicion(BLUE)[PINK] < 0.95
    table.tell(percepts.SawShift(PINK, RED, at("Nav")))
    table.tell(percepts.SawShift(RED, BLUE, at("Nav")))
    table.step()
    assert table.suspicion(BLUE)[RED] == pytest.approx(1)


def test_a_visual_task_clears():
    table = Table().begin()
    table.tell(percepts.SawVisualTask(PINK, at("MedBay")))
    assert button(table, (RED, "pink vented")) != PINK
    assert Kind.VISUAL in table.kinds(BLUE)


def killing_in_electrical(skill=Skill.NORMAL, lies_for=4):
    """Blue sees Red go off with Green, is with Pink until the end, and glimpses Orange far away."""
    table = Table(skill=skill).begin()
    table.play(15, {BLUE: "Storage", PINK: "Storage", RED: "Storage", GREEN: "Storage"})
    table.play(5, {RED: "Electrical", GREEN: "Electrical"})
    table.kill(RED, GREEN)
    table.play(lies_for, {RED: "LowerEngine"})
    table.call(YELLOW, GREEN)
    table.say(YELLOW, "body in elec", then=6)
    table.hold()
    return table


def test_it_weighs_who_could_have_reached_the_body():
    table = killing_in_electrical()
    suspicion = table.suspicion(BLUE)
    assert suspicion[RED] > 2 * suspicion[ORANGE] > 4 * suspicion[PINK]
    assert table.statements(BLUE)[0] == Statement(Kind.SAW, (RED,), ("Storage",))


def test_an_easy_bot_forgets_what_a_normal_one_recalls():
    easy, normal = (killing_in_electrical(skill, 15) for skill in (Skill.EASY, Skill.NORMAL))
    assert easy.suspicion(BLUE)[RED] == pytest.approx(easy.suspicion(BLUE)[ORANGE])
    assert normal.suspicion(BLUE)[RED] > 1.5 * normal.suspicion(BLUE)[ORANGE]


def test_it_points_out_an_alibi_that_its_eyes_contradict():
    table = Table().begin()
    table.play(25, {BLUE: "Nav", RED: "Nav"})
    table.kill(BLACK, GREEN)
    table.call(PINK, GREEN)
    table.say(RED, "i was in reactor")
    table.hold()
    [charge] = [each for each in table.statements(BLUE) if each.kind is Kind.CONTRADICT]
    assert (charge.players, charge.rooms) == ((RED,), ("Reactor", "Nav"))


@pytest.mark.parametrize(("room", "is_sure"), [("Nav", True), ("Electrical", False)])
def test_it_swears_that_a_room_was_empty_only_if_it_saw_all_of_it(room, is_sure):
    table = Table().begin()
    table.play(25, {BLUE: room})
    table.kill(BLACK, GREEN)
    table.call(PINK, GREEN)
    table.say(RED, f"i was in {room}")
    table.hold()
    assert (Kind.ABSENT in table.kinds(BLUE)) is is_sure


def test_a_claim_counts_as_far_as_its_speaker_is_crew():
    def suspicion_of_pink(accuser):
        table = Table(players=9, impostors=(RED, BLACK)).begin()
        table.tell(percepts.SawVent(RED, at("Nav")))
        button(table, (accuser, "pink vented"))
        return table.suspicion(BLUE)[PINK]

    assert suspicion_of_pink(ORANGE) > 0.4 > 0.15 > suspicion_of_pink(RED)


def test_a_confirmed_ejection_exposes_a_false_witness():
    table = Table().begin()
    assert button(table, (RED, "i saw orange vent")) == ORANGE
    assert table.close() == ORANGE
    assert table.suspicion(BLUE)[RED] > 0.6
    assert button(table) == RED
    assert table.cast[0][2].thought.citations[0].text == 'Red: "i saw orange vent"'


def test_a_retracted_charge_is_dropped():
    assert button(Table().begin(), (PINK, "red vented"), (PINK, "nvm my bad")) is None


@pytest.mark.parametrize(
    ("players", "impostors", "skips"),
    [(4, (RED,), True), (3, (RED,), False), (7, (RED, GREEN), True)],
)
def test_it_skips_only_while_a_skip_is_safe(players, impostors, skips):
    table = Table(players=max(players, 4), impostors=impostors).begin()
    if players == 3:
        table.kill(RED, GREEN)
    assert (button(table) is None) is skips


def test_it_warns_that_a_skip_loses():
    table = Table(impostors=(RED, BLACK)).begin()
    table.kill(RED, GREEN)
    table.kill(RED, YELLOW)
    assert button(table, (ORANGE, "lets skip")) is not None
    assert Kind.NO_SKIP in table.kinds(BLUE)
    assert table.cast[0][2].thought.citations


def kill_in_admin(players, impostors, bots=(BLUE,), **table):
    """Red kills Green in front of Pink, who reports it. Blue saw Pink go that way with Green."""
    table = Table(players, impostors, bots, **table).begin()
    table.play(15, dict.fromkeys((BLUE, GREEN, PINK), "Storage"))
    table.play(15, dict.fromkeys((RED, GREEN, PINK), "Admin"))
    table.kill(RED, GREEN)
    table.call(PINK, GREEN)
    table.play(5)
    return table


def word_against_word(table, *more):
    for seat, text in ((PINK, "red killed green in admin"), (RED, "pink killed green"), *more):
        table.say(seat, text)
    return table.hold()[BLUE]


def test_one_word_against_another_is_skipped_while_the_killer_has_a_partner():
    table = kill_in_admin(9, (RED, BLACK))
    assert word_against_word(table, (BLACK, "vote pink")) is None
    assert table.suspicion(BLUE)[PINK] == pytest.approx(table.suspicion(BLUE)[RED], abs=0.15)


def test_one_word_against_another_is_put_to_the_test_when_the_killer_is_alone():
    assert word_against_word(kill_in_admin(7, (RED,))) in (RED, PINK)


def test_a_second_word_for_the_witness_settles_it():
    assert word_against_word(kill_in_admin(9, (RED, BLACK)), (ORANGE, "pink scanned")) == RED


def test_a_witness_who_was_with_the_killer_has_not_taken_the_charge_back():
    table = kill_in_admin(9, (RED, BLACK))
    table.say(PINK, "red killed green")
    table.say(PINK, "i was with red in admin")
    assert table.hold()[BLUE] == RED


def test_a_witness_does_not_name_the_killer_as_its_company():
    table = kill_in_admin(9, (RED, BLACK), bots=(PINK,))
    table.say(ORANGE, "pink where were you", then=20)
    [alibi] = {each for each in table.statements(PINK) if each.kind is Kind.ALIBI}
    assert (alibi.players, alibi.rooms[-1]) == ((), "Admin")


def test_two_voices_are_no_case_while_they_could_be_partners():
    lines = (RED, "orange is sus"), (BLACK, "i think its orange"), (RED, "vote orange")
    assert button(Table(9, (RED, BLACK)).begin(), *lines) is None
    assert button(Table(6, (YELLOW,)).begin(), lines[0], (GREEN, lines[1][1]), lines[2]) == ORANGE


@pytest.mark.parametrize(
    ("lines", "target"),
    [
        (((PINK, "black is sus"), (ORANGE, "red is sus")), BLACK),
        (((PINK, "black is sus"), (ORANGE, "voting red"), (YELLOW, "voting red")), RED),
        (((PINK, "black is sus"), (ORANGE, "voting red"), (BLACK, "voting red")), BLACK),
    ],
)
def test_with_both_impostors_known_it_votes_where_the_crew_will(lines, target):
    table = Table(7, (RED, BLACK)).begin()
    for impostor in (RED, BLACK):
        table.tell(percepts.SawVent(impostor, at("Nav")))
    assert button(table, *lines) == target


def test_a_forced_guess_cites_the_little_that_decided_it():
    table = Table(players=4).begin()
    table.kill(RED, GREEN)
    table.call(PINK)
    table.play(5)
    table.say(PINK, "voting red")
    assert table.hold()[BLUE] == RED
    assert [cited.text for cited in table.cast[0][2].thought.citations] == ['Pink: "voting red"']


def test_the_score_baseline_doubts_a_charge_that_would_win_the_game():
    early, late = (Table(7, (RED, BLACK), strategy="score").begin() for _ in range(2))
    late.kill(RED, GREEN)
    late.kill(RED, YELLOW)
    assert button(early, (RED, "orange vented")) == ORANGE
    assert button(late, (RED, "orange vented")) == RED
