"""The shapes and the text that the benchmarks train."""

from pathlib import Path

import numpy as np

from readscale.training.lines import read_lines
from readscale.training.preparation import tokenise
from readscale.training.recipe import TextSource, Training
from readscale.training.tokenised import TokenisedText

TINY = {
    "monolingual small": {"layers": 1, "width": 32, "block": 64, "batch": 1024},
    "monolingual large": {"layers": 2, "width": 128, "heads": 2, "block": 64, "batch": 1024},
}
SHAPES = TINY | {
    "Trans-sm's layers": {"layers": 8, "width": 384, "hidden": 2048, "heads": 6},
    "Kuribayashi's LSTM": {"kind": "lstm", "layers": 2, "width": 400, "hidden": 1024},
}
SOURCE = TextSource(title="German and English", files="any")


def million_words(folder: Path) -> list[str]:
    lines = list(read_lines(SOURCE, [folder / "de.txt.gz", folder / "en.txt.gz"], "de"))
    return lines[: np.cumsum([len(line.split()) for line in lines]).searchsorted(1_020_000)]


def tokenised(lines: list[str]) -> TokenisedText:
    return tokenise(lines, Training(text=SOURCE), spaced=True)
