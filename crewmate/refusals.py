"""Why a visit to a lobby ended, in words that give the cause and the cure."""

from enum import Enum

from crewmate.errors import UserError
from crewmate.text import printable
from crewmate.wire.handshake import Farewell, Reason
from crewmate.wire.versions import VERSIONS

_SPOKEN = f"{VERSIONS[-1].releases[0]} to {VERSIONS[0].releases[-1]}"


class Cause(Enum):
    NO_SERVER = (
        "No server answers at {server} over UDP.\n"
        "Start Impostor, or give its address with --server. The `check` command tests each link."
    )
    FELL_SILENT = (
        "The server at {server} answered, but then fell silent.\n"
        "Its refusal may have been lost on the way. Impostor's log says what it was."
    )
    UNREACHABLE = (
        "This computer cannot send to {server}: {text}.\n"
        "Check the address given with --server, and the network. The `check` command tests both."
    )
    NOT_FOUND = (
        "There is no lobby {code} on {server}.\n"
        "Check the code, and that the host made the lobby in your server's region."
    )
    FULL = "Lobby {code} is full.\nAsk the host to raise the player limit."
    STARTED = "The game in lobby {code} has already started.\nTry again when it is over."
    VERSION = (
        'The game version was refused: "{text}"\n'
        f"Leave out --game-version, or update Impostor and the bot, which speaks {_SPOKEN}."
    )
    NAME = 'The server refused the name: "{text}"\nPick another with --name.'
    NAMESAKE = (
        "A player in lobby {code} has the bot's name in other capitals, which can get the host "
        "banned.\nPick another with --name."
    )
    KICKED = "The host kicked the bot from lobby {code}.\nAsk before you start it again."
    NOT_SPAWNED = (
        "The host's game did not let the bot in before the server's spawn time-out.\n"
        "Try again, or raise Timeout.SpawnTimeout in Impostor's config.json."
    )
    BANNED = (
        "This computer's address is banned from lobby {code}.\n"
        "Make a new lobby. The `setup` command stops the anti-cheat from banning addresses."
    )
    CHEAT = (
        'The server\'s anti-cheat removed the bot: "{text}"\n'
        "That is our bug: please report it with the server's log line. Then make a new lobby."
    )
    LOST = "The connection to {server} was lost.\nCheck that Impostor is still running."
    OTHER = "The server closed the connection ({text}).\nImpostor's log says why."
    MADE_HOST = (
        "The host left lobby {code} and the role fell on the bot, which left to pass it on.\n"
        "Start it again once a person is the host."
    )
    HIDE_AND_SEEK = (
        "Lobby {code} plays Hide and Seek, which the bot cannot.\nMake a Classic lobby instead."
    )


class RefusedError(UserError):
    def __init__(self, cause: Cause, code: str, server: object, text: str = "") -> None:
        said = printable(" ".join(text.split()))[:300]
        super().__init__(cause.value.format(code=code, server=server, text=said))
        self.cause = cause
        self.said = said  # The server's own words, or the system's.


_BY_REASON: dict[int, Cause] = {
    Reason.FULL: Cause.FULL,
    Reason.STARTED: Cause.STARTED,
    Reason.NOT_FOUND: Cause.NOT_FOUND,
    Reason.WRONG_VERSION: Cause.VERSION,
    Reason.BANNED: Cause.BANNED,
    Reason.KICKED: Cause.KICKED,
    Reason.BAD_NAME: Cause.NAME,
    Reason.HACKING: Cause.CHEAT,
    Reason.TIMEOUT: Cause.LOST,
}
# Impostor gives its own refusals only as English text.
_BY_WORDS = {
    "caught cheating": Cause.CHEAT,
    "update your": Cause.VERSION,
    "version is too new": Cause.VERSION,
    "username": Cause.NAME,
    "being destroyed": Cause.NOT_FOUND,
}


def cause_of(farewell: Farewell) -> Cause:
    text = (farewell.text or "").lower()
    worded = (cause for words, cause in _BY_WORDS.items() if words in text)
    return _BY_REASON.get(farewell.reason) or next(worded, Cause.OTHER)


def text_of(farewell: Farewell) -> str:
    unexplained = "it gave no reason" if farewell == Farewell() else f"reason {farewell.reason}"
    return farewell.text or unexplained
