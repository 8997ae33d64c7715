"""Game versions. Releases in one group can share a lobby, so the bot needs only the group."""

from typing import NamedTuple

from crewmate.errors import UserError


class Version(NamedTuple):
    releases: tuple[str, ...]
    number: int  # What the group's first release says in its Hello.
    options: int  # The version of its options layout.

    def __str__(self) -> str:
        first, last = self.releases[0], self.releases[-1]
        return first if first == last else f"{first} to {last}"


VERSIONS: tuple[Version, ...] = (  # Newest first.
    Version(("18.0",), 50663350, 11),
    Version(
        ("17.0", "17.0.1", "17.1", "17.1.1", "17.1.2", "17.2", "17.2.2", "17.3", "17.3.1", "17.4"),
        50638350,
        10,
    ),
    Version(("16.0.5", "16.1"), 50632950, 9),
    Version(("16.0.0",), 50614950, 9),
    Version(("2024.6.18", "2024.8.13", "2024.9.4", "2024.10.29"), 50605450, 8),
)
NEWEST = VERSIONS[0]

# The bot needs only a group's first number, but a friend's game sends its own release's, and a
# server knows only those that came before it. From Impostor's CompatibilityManager.
RELEASE_NUMBERS = {
    "2024.8.13": 50607250,
    "2024.9.4": 50607300,
    "2024.10.29": 50614900,
    "17.0.1": 50641800,
    "17.1": 50643450,
    "17.1.1": 50645100,
    "17.1.2": 50647000,
    "17.2": 50652900,
    "17.2.2": 50653700,
    "17.3": 50652400,
    "17.3.1": 50656250,
    "17.4": 50656300,
}

JUDGE_OPTIONS = 11  # From this options version on, meetings carry the Judge's overrules.
VIPER_FIX = 50663350  # A server that knows this version knows that a Viper is an impostor.

# That a server accepts a version does not show that it knows it: AllowFutureGameVersions lets in
# any above its newest. So this is a version that never was, the day before the fix. A server with
# the fix always refuses it, and an older one lets it in or calls it too new.
VIPER_PROBE = Version(("none",), VIPER_FIX - 50, JUDGE_OPTIONS)


def find_version(release: str) -> Version:
    """Look up a release as the game's title screen shows it, such as `v17.0.0s`."""

    def digits(text: str) -> list[str]:
        return [*text.split("."), "0", "0"][:3]

    wanted = release.strip().lower().removeprefix("v").rstrip("aeims")
    for version in VERSIONS:
        if wanted == str(version.number) or digits(wanted) in map(digits, version.releases):
            return version
    known = ", ".join(map(str, reversed(VERSIONS)))
    raise UserError(
        f"Game version {release!r} is not supported. Leave it out to find the host's, "
        f"or give one of: {known}."
    )
