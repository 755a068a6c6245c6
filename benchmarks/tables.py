"""The time to import a user's table of ten million rows.

It also checks that a table past the size limit is refused quickly.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from harness import sample_words
from pyarrow import csv
from verdicts import check, finish, in_new_process, peak_megabytes, seconds

from readscale import ReadscaleError
from readscale.config.load import parse_study
from readscale.corpora.tabular.sheet import MAX_ROWS
from readscale.pipeline.stages import prepare
from readscale.pipeline.stages.plan import prepare_spec

READERS, TEXTS, WORDS = 250, 40, 1000


def write_table(path: Path, readers: int = READERS) -> None:
    """Write an interest-area report in random order. One measure differs in every row."""
    random = np.random.default_rng(0)
    reader, token = np.divmod(random.permutation(readers * TEXTS * WORDS), TEXTS * WORDS)
    words = np.resize(sample_words(), TEXTS * WORDS)
    table = {
        "RECORDING_SESSION_LABEL": pd.Categorical(reader).rename_categories("reader{}".format),
        "item": pd.Categorical(token // WORDS).rename_categories("passage{}".format),
        "IA_ID": token % WORDS + 1,
        "IA_LABEL": pd.Categorical(words)[token],
        "IA_DWELL_TIME": random.gamma(4, 80, len(token)),
    }
    for name in ("FIRST_FIXATION_DURATION", "FIRST_RUN_DWELL_TIME", "REGRESSION_PATH_DURATION"):
        table[f"IA_{name}"] = random.integers(0, 900, len(token))
    csv.write_csv(pa.Table.from_pandas(pd.DataFrame(table)), path)


def load(path: str) -> None:
    os.chdir(Path(path).parent)
    entry = {"path": path, "languages": "en"}
    corpus = parse_study({"corpora": {"t": entry}, "families": {"gpt2": {}}}).corpora["t"]
    prepare.run(prepare_spec("t", corpus))


def refuse(path: Path) -> None:
    try:
        load(str(path))
    except ReadscaleError as error:
        if "past the limit" in str(error):
            return
    raise AssertionError("the table was not refused for its size")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "t.csv")
        write_table(path)
        time, peak = in_new_process(__file__, path)
        size = f"{path.stat().st_size / 1e6:.0f} MB of CSV"
        check("10 million rows", f"{size}, {time:.0f} s, {peak:.0f} MB (limit 4,000)", peak < 4000)
        path.write_text("position,word,rt\n" + "1,word,300\n" * (MAX_ROWS + 1000))
        time = seconds(lambda: refuse(path))
        check("Past the size limit", f"refused in {time:.1f} s (limit 5)", time < 5)
    finish()


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(seconds(lambda: load(sys.argv[1])), peak_megabytes())
    else:
        main()
