"""A visit to a lobby that a command records."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from agent import AmongUsAgent, Bot, Observer
from crewmate.character import Character
from crewmate.doorway import Doorway
from crewmate.llm import Model
from gamenight.recording.recorder import Recorder
from hazel_client import HazelClient


class RecordedAgent(AmongUsAgent):
    """Each of its bots has the `observers`, and is recorded if there is a recorder."""

    played_by = "bot"

    def __init__(
        self,
        lobby_code: str,
        character: Character,
        doorway: Doorway,
        recorder: Recorder | None,
        observers: Sequence[Observer] = (),
    ) -> None:
        super().__init__(lobby_code, character=character, doorway=doorway)
        self._recorder = recorder
        self._observers = observers

    def parts(self) -> dict[str, Any]:
        """The `trails`, `mind` and `body` of each Bot."""
        return {"trails": self.trails.open}

    async def visit(self, model: Model) -> None:
        try:
            await super().visit(model)
        finally:
            self._release()

    def make_bot(self, client: HazelClient, model: Model, viper_fixed: bool) -> Bot:
        self._release()
        recorder = self._recorder
        make = partial(recorder.bot, client=client, played_by=self.played_by) if recorder else Bot
        bot = make(self.code, self.character, model, viper_fixed=viper_fixed, **self.parts())
        bot.observers += self._observers
        return bot

    def _release(self) -> None:
        if self._recorder and self.bot:
            self._recorder.release(self.bot)
