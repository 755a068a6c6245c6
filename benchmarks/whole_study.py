"""The study `wilcox2023` from nothing, and then with nothing to do, against the last release."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from checkouts import clone_both, run_with
from verdicts import check, finish, note, race

STUDY = "wilcox2023"
# The target for each ratio, and how many turns each side takes.
RUNS = {"from nothing": (5, 1), "with nothing to do": (2, 9)}
# The default protocol has changed since that release, and so have the intervals.
KEYS, NUMBERS = ["language", "measure", "protocol", "family", "model", "form"], ["n_rows", "dll"]
# So has the rule for frequency, which moves these languages, except under the published protocol.
NEW_FREQUENCIES = f"language in ('it', 'ko') and protocol != '{STUDY}-published'"


def papers_results(clone: Path) -> pd.DataFrame:
    results = pd.read_csv(clone / "reports/results.csv")
    return results[results["protocol"].str.startswith(STUDY)].set_index(KEYS).sort_index()[NUMBERS]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        clones = clone_both(Path(scratch))
        for clone in clones:
            run_with(clone, "readscale", "use", STUDY)
        repros = {clone.name: partial(run_with, clone, "dvc", "repro") for clone in clones}
        for work, (target, rounds) in RUNS.items():
            then, now = race(repros, rounds).values()
            finding = f"{now:.2f} s against {then:.2f} s: {then / now:.2f}× (at least {target}×)"
            check(f"{STUDY}, {work}", finding, then / now >= target)
        old, new = map(papers_results, clones)
    moved = new.query(NEW_FREQUENCIES).index
    note(f"{len(moved)} results use other frequencies than the release did, and are not compared")
    same = np.isclose(new.drop(moved), old.loc[new.drop(moved).index], rtol=1e-6).all(axis=1)
    check("Its results under the paper's rules", f"{same.sum()} of {len(same)} agree", same.all())
    finish()
