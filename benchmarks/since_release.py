"""Whether any work has become slower since the last release. The two take turns."""

import json
import sys
import tempfile
from pathlib import Path

import mixed_designs
import pandas as pd
from additive_models import natural_stories
from checkouts import clone_both, run_with
from small_jobs import times_with_scores
from tables import write_table
from verdicts import check, finish

ROUNDS = 3
NOISE = 1.1  # two runs of the same code differ by about this much


def write_inputs(folder: Path) -> None:
    write_table(folder / "areas.csv", readers=50)
    times_with_scores().to_csv(folder / "times.csv", index=False)
    mixed_designs.self_paced().to_parquet(folder / "self-paced.parquet")
    mixed_designs.eye_tracking().to_parquet(folder / "eye-tracking.parquet")
    natural_stories().to_parquet(folder / "additive.parquet")


def fastest_times(scratch: Path) -> list[pd.Series]:
    """Give each sample's fewest seconds, under the release and now."""
    command = sys.executable, Path(__file__).resolve().with_name("workloads.py"), scratch
    clones = clone_both(scratch)
    turns = [[json.loads(run_with(clone, *command)) for clone in clones] for _ in range(ROUNDS)]
    return [pd.DataFrame(of_clone).min() for of_clone in zip(*turns, strict=True)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        write_inputs(Path(name))
        before, after = fastest_times(Path(name))
    for work, then, now in zip(before.index, before, after, strict=True):
        finding = f"{now:.2f} s against {then:.2f} s, {then / now:.2f}× as fast"
        check(work, finding, now <= NOISE * then)
    finish()
