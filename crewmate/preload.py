"""What is too slow to load before joining, and would hold up the acks if it waited to be needed."""

from functools import cache
from importlib import import_module
from threading import Thread

from crewmate.mind.reading import read_claims


@cache
def preload() -> Thread:
    """Start loading, once for all the bots. The thread ends in about a tenth of a second."""
    thread = Thread(target=_load, name="preload")
    thread.start()
    return thread


def _load() -> None:
    import_module("rustworkx")
    read_claims("hello", players=())
