"""What is too slow to load before joining, and would hold up the acks if it waited to be needed."""

from functools import cache
from importlib import import_module

from crewmate.mind.reading import read_claims


@cache
def preload() -> None:
    """Takes about a tenth of a second, so call it off the event loop."""
    import_module("rustworkx")
    read_claims("hello", players=())
