import contextlib
import io

import pytest

from crewmate import events
from crewmate.journal import Journal
from gamenight.arena.match import Match, Setup
from gamenight.crowd.display import Display


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(spoilers, output):
    """What the owner of three bots is shown during a game, and what after it."""
    match = Match(Setup(seed=1, players=6))
    with contextlib.redirect_stdout(output), Display(spoilers) as display:
        for bot in match.bots[1:4]:

            def tell(bot, turn, journal=Journal()):  # noqa: B008
                for entry in journal.entries(bot.state, turn):
                    display.tell(bot.character, entry)

            bot.observers += [tell, display.observe]
        match.run()
        match.step()
    during, _, after = output.getvalue().partition("Game over")
    return during, after, match


@pytest.mark.parametrize("spoilers", [True, False])
def test_plain_lines_and_a_summary_with_each_votes_reason(spoilers):
    during, after, match = shown(spoilers, io.StringIO())
    (game,) = match.result().games
    assert all(line.startswith("[Agent] ") for line in during.splitlines())
    assert (during.count("Phase: LOBBY"), during.count("Joined lobby")) == (1, 3)
    assert "Says: " in during
    assert [word in during for word in ("Role: ", "Votes: ")] == [spoilers] * 2
    assert "Killed" not in during or spoilers
    votes = [e for _, e in game.events if isinstance(e, events.Voted) and e.voter in (1, 2, 3)]
    reasons = [line.partition(": ")[2] for line in after.splitlines() if " voted " in line][
        -len(votes) :
    ]
    assert len(reasons) == len(votes) > 0
    assert all(reasons)
    assert after.count("Summary: ") == 1


@pytest.mark.parametrize("spoilers", [True, False])
def test_a_terminal_has_a_live_line_for_each_bot(spoilers, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    during, _, match = shown(spoilers, Terminal())
    assert all(f"● {bot.character.name}" in during for bot in match.bots[1:4])
    assert ("Crewmate, " in during) is spoilers


def test_a_summary_holds_no_vote_from_a_game_that_was_broken_off(capsys):
    display, broken_off, whole = Display(spoilers=True), Match(Setup(1, 6)), Match(Setup(2, 4))
    for bot in broken_off.bots:
        bot.observers.append(display.observe)
    broken_off.run(until=lambda: (meeting := broken_off.state.meeting) and meeting.votes)
    for bot in broken_off.bots:
        display.remove(bot.character)
    whole.bots[1].observers.append(display.observe)
    whole.run()
    whole.step()
    voters = [line.split()[1] for line in capsys.readouterr().out.splitlines() if " voted " in line]
    ours = whole.bots[1].character.name
    assert set(voters) - {"Summary:"} <= {ours}
    assert broken_off.state.meeting.votes
