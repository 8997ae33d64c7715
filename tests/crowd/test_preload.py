import subprocess
import sys
from pathlib import Path

CROWD = """
import sys, threading
from crewmate.preload import preload

(thread,) = {preload() for _ in range(14)}
thread.join()
print(threading.active_count(), *sorted({"numpy", "rustworkx"} & set(sys.modules)))
"""


def test_a_crowd_loads_the_slow_libraries_once_and_keeps_no_thread():
    output = subprocess.check_output(
        [sys.executable, "-c", CROWD], cwd=Path(__file__).parents[2], text=True
    )
    assert output.split() == ["1", "numpy", "rustworkx"]
