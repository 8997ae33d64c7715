"""What the owner sees: a live line for each bot in a terminal, and plain lines in a pipe."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from agent import Bot
from crewmate.actions import Say, Vote
from crewmate.character import DEFAULT_NAME, Character
from crewmate.events import GameOver, GameStarted
from crewmate.journal import Entry, name_of, reason_for
from crewmate.maps.room_names import display_name
from crewmate.senses.view import Stage, View
from crewmate.text import printable
from crewmate.turn import Turn
from game_state import GameState
from gamenight.narration import ENDINGS

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

# fmt: off
COLORS = (
    "#c51111", "#4a63ff", "#1fa044", "#ed54ba", "#ef7d0d", "#f5f557", "#7d8891", "#d6e0f0",
    "#8b4fe0", "#9a6a38", "#38fedc", "#50ef39", "#a8485f", "#ecc0d3", "#fffebe", "#8397a7",
    "#9f9989", "#ec7578",
)
# fmt: on


class Display:
    def __init__(self, spoilers: bool) -> None:
        self._spoilers = spoilers
        self._views: dict[str, View] = {}
        self._last_words: dict[str, str] = {}
        self._votes: dict[int, list[str]] = defaultdict(list)  # By meeting.
        self._live: Live | None = None

    def __enter__(self) -> Self:
        if sys.stdout.isatty():
            from rich.live import Live

            self._live = Live(get_renderable=self._lines, refresh_per_second=2, transient=True)
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    def log(self, text: str) -> None:
        for line in text.splitlines():
            if self._live:
                self._live.console.out(f"[Agent] {printable(line)}", highlight=False)
            else:
                # In one write, since the model's thread logs too.
                print(f"[Agent] {printable(line)}\n", end="", flush=True)

    def tell(self, character: Character, entry: Entry) -> None:
        if entry.spoiler and not self._spoilers:
            return
        if not entry.shared:
            alone = character.name == DEFAULT_NAME and len(self._views) <= 1
            self.log(entry.text if alone else f"{character.name}: {entry.text}")
        elif next(iter(self._views), character.name) == character.name:  # One bot tells it for all.
            self.log(entry.text)

    def remove(self, character: Character) -> None:
        if self._views.pop(character.name, None):
            self.tell(character, Entry("Left the lobby"))

    def observe(self, bot: Bot, turn: Turn) -> None:
        name, view = bot.character.name, turn.view
        if view is None:
            return
        self._views[name] = view
        for action in turn.actions:
            if isinstance(action, Say) and (view.alive or self._spoilers):
                self._last_words[name] = action.text
            elif isinstance(action, Vote):
                choice = "skip" if action.target is None else name_of(view, action.target)
                line = f"{name_of(view, view.me)} voted {choice}: {reason_for(action)}"
                self._votes[bot.state.meetings].append(line)
        for event in turn.events:
            if isinstance(event, GameStarted):  # The last game may have had no end for our bots.
                self._votes.clear()
            elif isinstance(event, GameOver) and self._is_first_to_finish(name):
                self.log("\n".join(self._summary(event, bot.state)))

    def _is_first_to_finish(self, name: str) -> bool:
        return all(view.stage is not Stage.OVER for who, view in self._views.items() if who != name)

    def _summary(self, event: GameOver, state: GameState) -> Iterator[str]:
        impostors = ", ".join(p.name for p in state.players.values() if p.is_impostor)
        yield f"Summary: {ENDINGS.get(event.reason, 'the game ended')}. Impostors: {impostors}"
        for number, votes in sorted(self._votes.items()):
            yield f"  Meeting {number}"
            yield from (f"    {vote}" for vote in votes)

    def _lines(self) -> "RenderableType":
        from rich.text import Text

        lines = (
            Text.assemble(
                (f"● {printable(name_of(view, view.me)):<12}", COLORS[view.roster[view.me].color]),
                f"{self._status(view):<42}  ",
                (printable(self._last_words.get(name, "")), "dim italic"),
            )
            for name, view in list(self._views.items())
        )
        return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)

    def _status(self, view: View) -> str:
        if view.stage in (Stage.LOBBY, Stage.OVER) or view.role is None:
            return "in the lobby"
        doing = "in a meeting" if view.stage is Stage.MEETING else "playing"
        if not self._spoilers:
            return doing
        if view.stage is Stage.ROUND:
            doing = f"in {display_name(view.map.room_at(view.position))}"
        tasks = "" if view.is_impostor else f", {len(view.tasks_done)}/{len(view.tasks)} tasks"
        return f"{view.role.label}{tasks}, {doing}"
