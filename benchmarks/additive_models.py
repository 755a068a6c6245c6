"""The speed of `fit_additive` against mgcv's `bam` on Natural Stories.

Times are CPU seconds, and start from a table that is already in memory.
"""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from verdicts import check, finish, note

from readscale.config.load import parse_study
from readscale.config.score_sources import Published
from readscale.corpora.sources import fetch
from readscale.external_scores.scores import published_scores
from readscale.pipeline import folders
from readscale.pipeline.stages import prepare
from readscale.pipeline.stages.plan import prepare_spec
from readscale.regression.predictors import word_predictors
from readscale.stats.additive.model import AdditiveModel, fit_additive

PATIENCE = 150  # CPU seconds, after which bam is stopped
SMOOTHS = [f"{name}{lag}" for name in ("length", "frequency", "surprisal") for lag in range(3)]
FLAGS = ["sentence_last0", "sentence_last1", "sentence_last2"]
# bam converges quickly on the first, so that fitted values can be compared.
SLOPES = {"1 slope": ["surprisal0"], "12 slopes": SMOOTHS + FLAGS}
BY_WORD = (
    "time ~ te(frequency0, length0) + te(frequency1, length1)"
    " + s(surprisal0, k=6) + s(surprisal1, k=6)"
)


def natural_stories() -> pd.DataFrame:
    """Return a row per reader and word, with GPT-2's published surprisal. Missing lags are 0."""
    study = parse_study({"corpora": {"natural_stories": {}}, "families": {"gpt2-published": {}}})
    corpus = prepare.read(prepare_spec("natural_stories", study.corpora["natural_stories"]))
    family, words = study.families["gpt2-published"], corpus.words
    model = family.models["gpt2"].id
    sources = Published(id=model, release=family.published).files_for("natural_stories", "en")
    files = {role: fetch(source, folders.downloads()) for role, source in sources.items()}
    scores, _ = published_scores(family.published, files, model, words, corrected=False)

    names = ["length", "frequency", "sentence_last"]
    by_word = (
        word_predictors(words, set(names), np.nan)[names].astype(float).join(scores["surprisal"])
    )
    lags = [by_word.groupby(words["text"]).shift(lag).add_suffix(str(lag)) for lag in range(3)]
    by_word = words[["text", "position"]].join(lags).fillna(0).reset_index(names="word")
    rows = corpus.readings.rename(columns={"self_paced": "time"}).query("100 < time < 3000")
    rows = rows.merge(by_word, on=["text", "position"])
    rows["reader"] = pd.factorize(rows["reader"])[0]
    return rows[["time", "reader", "word", *SMOOTHS, *FLAGS]]


def timed(*arguments: object) -> tuple[float, AdditiveModel]:
    started = time.process_time()
    model = fit_additive(*arguments)
    return time.process_time() - started, model


def has_mgcv() -> bool:
    probe = ["Rscript", "-e", "library(mgcv)"]
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(probe, capture_output=True).returncode
    )


def bam(table: Path, slopes: list[str]) -> tuple[float, np.ndarray | None]:
    """Run mgcv's `bam`, and return its seconds and, if it converged, its fitted values."""
    terms = [*FLAGS, *(f"s({name}, bs='cr')" for name in SMOOTHS), "s(reader, bs='re')"]
    terms += [f"s(reader, {name}, bs='re')" for name in slopes]
    script, fitted = Path(__file__).with_name("time_bam.R"), table.with_suffix(".bin")
    fitted.unlink(missing_ok=True)
    command = ["Rscript", script, table, f"time ~ {' + '.join(terms)}", str(PATIENCE), fitted]
    seconds = float(subprocess.check_output(command))
    return seconds, np.fromfile(fitted) if fitted.exists() else None


def formula_of(design: str) -> str:
    terms = [*FLAGS, *(f"s({name})" for name in SMOOTHS)]
    return f"time ~ {' + '.join(terms)} + (1 + {' + '.join(SLOPES[design])} || reader)"


def race(design: str, rows: pd.DataFrame, table: Path) -> None:
    seconds, model = timed(formula_of(design), rows)
    check(f"{design}, readscale", f"{seconds:.2f} s, {model.edf:.0f} edf", model.converged)
    if not has_mgcv():
        note("R with mgcv is not installed, so bam was not timed")
        return
    theirs, fitted = bam(table, SLOPES[design])
    finding = f"{theirs:.1f} s, {theirs / seconds:.0f}× ours (at least 1×)"
    stopped = "not converged after " if fitted is None else ""
    check(f"{design}, bam", stopped + finding, theirs >= seconds)
    if fitted is not None:
        gap = (model.predict(rows) - fitted).abs().max() / rows["time"].std()
        check(f"{design}, fitted values", f"within {gap:.3%} of the SD (at most 2%)", gap <= 0.02)


def bootstrap(rows: pd.DataFrame) -> None:
    words = rows.groupby("word").mean().head(2000)
    resamples = (words.sample(frac=1, replace=True, random_state=seed) for seed in range(50))
    times, models = zip(*(timed(BY_WORD, some, "gcv") for some in resamples), strict=True)
    finding = f"{1000 * median(times):.0f} ms, the median of 50 resamples"
    check("2,000 word means, tensor products", finding, all(model.converged for model in models))


def main(folder: Path) -> None:
    rows, table = natural_stories(), folder / "rows.csv"
    note(f"Natural Stories has {len(rows):,} rows and {rows['reader'].nunique()} readers")
    bootstrap(rows)
    # bam rounds a column to 1,000 distinct values, which would move its knots. Rounding surprisal
    # here leaves fewer values than that, so both programs fit the same data.
    rows = rows.round({f"surprisal{lag}": 1 for lag in range(3)})
    rows.to_csv(table, index=False)
    for design in SLOPES:
        race(design, rows, table)
    finish()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
