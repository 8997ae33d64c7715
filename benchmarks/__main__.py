"""Run every benchmark: python -m benchmarks [--model M]

Each has a process of its own, and can be run alone. With no model, the chat line's is left out.
"""

import argparse
import subprocess
import sys

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--model", help="one that Ollama has")
model = parser.parse_args().model
with_model = ["--model", model] if model else []

runs = [[name] for name in ("interfaces", "maps", "reading", "mind", "arena", "viewer", "api")]
runs += [["crowd", *with_model], ["long_night"], ["recordings"], ["bad_link"]]
if model:
    runs.append(["chat_line", *with_model])
failed = False
for name, *flags in runs:
    print(f"\n== {name}", flush=True)
    failed |= subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *flags]) != 0
sys.exit(failed)
