"""One bot of the crowd, for one visit to the lobby."""

from agent import Observer
from crewmate.character import Character
from crewmate.doorway import Doorway
from crewmate.journal import Entry
from crewmate.llm import Model
from gamenight.crowd.display import Display
from gamenight.recording.recorded_agent import RecordedAgent
from gamenight.recording.recorder import Recorder


class Member(RecordedAgent):
    """An agent that reports to its crowd and to the owner's display."""

    def __init__(
        self,
        lobby_code: str,
        character: Character,
        model: Model,
        doorway: Doorway,
        display: Display,
        *,
        observer: Observer,
        recorder: Recorder | None,
    ) -> None:
        super().__init__(lobby_code, character, doorway, recorder, [observer, display.observe])
        self._shared_model = model
        self._display = display

    async def start(self) -> None:
        try:
            await self.visit(self._shared_model)
        finally:
            self._display.remove(self.character)

    def log(self, text: str) -> None:
        self._display.log(text)

    def narrate(self, entry: Entry) -> None:
        self._display.tell(self.character, entry)
