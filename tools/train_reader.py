"""Retrain the chat reader from its corpus: `python -m tools.train_reader`."""

import argparse
import json
import time
from random import Random

import numpy as np

from crewmate.mind.reading.corpus import load_corpus
from crewmate.mind.reading.network import LAYERS, WEIGHTS_FILE
from crewmate.mind.reading.words import LEXICON_FILE
from gamenight.arena.flags import between
from tools.reader_training.fitting import fit
from tools.reader_training.lessons import Teacher


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--members", type=between(1, 100), default=3, help="networks to average")
    parser.add_argument("--epochs", type=between(1, 1000), default=40, help="passes over the lines")
    options = parser.parse_args()

    corpus = load_corpus()
    teacher = Teacher(corpus)
    rows = teacher.embedding_rows()
    members = []
    for seed in range(options.members):
        rng = Random(seed)
        epochs = (teacher.epoch(rng) for _ in range(options.epochs))
        members.append(fit(epochs, options.epochs, rows, seed))
        print(f"Trained network {seed + 1} on {len(corpus)} lines ({time.process_time():.0f} s)")

    layers = {name: np.array([member[name] for member in members], np.float16) for name in LAYERS}
    np.savez_compressed(WEIGHTS_FILE, allow_pickle=False, pieces=list(rows), **layers)
    LEXICON_FILE.write_text(json.dumps(teacher.lexicon.follows, separators=(",", ":")))


if __name__ == "__main__":
    main()
