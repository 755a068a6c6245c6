"""Writes times.csv, the tutorial's table. Its readers are simulated.

They slow down by 8 ms for each bit of distilgpt2's surprisal, by 3 ms for each bit of the word
before, and by 30 ms at a word that is printed in bold.
"""

from pathlib import Path

import numpy as np
import pandas as pd

import readscale

HERE, READERS = Path(__file__).parent, 10

random = np.random.default_rng(0)
words = readscale.score((HERE / "passages.txt").read_text().splitlines(), "distilgpt2")
words["bold"] = (random.random(len(words)) < 0.15).astype(int)
before = words.groupby("text")["surprisal"].shift(fill_value=0)
words["cost"] = (
    8 * words["surprisal"] + 3 * before + 4 * words["word"].str.len() + 30 * words["bold"]
)

rows = pd.Series(range(1, READERS + 1), name="subject").to_frame().merge(words, how="cross")
speed = random.normal(230, 30, READERS)[rows["subject"] - 1]
rows["rt"] = (speed + rows["cost"] + random.gamma(2, 45, len(rows)) - 90).round().astype(int)
rows[["subject", "text", "position", "word", "bold", "rt"]].to_csv(HERE / "times.csv", index=False)
