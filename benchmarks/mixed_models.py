"""readscale.lmer against lme4 and mixedlm: ML fits from a table in memory."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import pandas as pd
from verdicts import check, finish, in_new_process, note, peak_megabytes

PATIENCE = {"self-paced": 1800, "eye-tracking": 180}  # seconds, after which a peer is stopped


def fit(tool: str, table: str, formula: str) -> None:
    if tool == "mixedlm":
        from mixedlm import lmer
    else:
        from readscale import lmer
    data, started = pd.read_csv(table), time.perf_counter()
    model = lmer(formula, data, REML=False) if tool == "mixedlm" else lmer(formula, data)
    elapsed = time.perf_counter() - started
    print(elapsed, float(model.logLik()) if tool == "mixedlm" else model.loglik, peak_megabytes())


def ours(table: Path, formula: str, rounds: int = 3) -> list[float]:
    runs = [in_new_process(__file__, "readscale", table, formula) for _ in range(rounds)]
    return [median(values) for values in zip(*runs, strict=True)]


def peer(
    tool: str, table: Path, formula: str, limit: int, rounds: int = 1
) -> tuple[float, float | None]:
    """Its seconds and log-likelihood; or, if it was stopped, the limit and None."""
    script = Path(__file__).with_name("time_lme4.R")
    command = [sys.executable, __file__, tool, table, formula]
    if tool == "lme4":
        command = ["Rscript", script, table, formula, str(rounds)]
    try:
        printed = subprocess.check_output(command, timeout=limit)
    except subprocess.TimeoutExpired:
        return limit, None
    seconds, loglik, *_ = map(float, printed.split())
    return seconds, loglik


def has_lme4() -> bool:
    probe = ["Rscript", "-e", "library(lme4)"]
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(probe, capture_output=True).returncode
    )


def race(design: str, table: Path, formula: str) -> tuple[float, float | None, float | None]:
    """Give our seconds; and lme4's and its log-likelihood, if it is installed."""
    seconds, loglik, megabytes = ours(table, formula)
    finding = f"{seconds:.2f} s, log-likelihood {loglik:.4f}, {megabytes:.0f} MB (under 1,500)"
    check(f"{design}, readscale", finding, megabytes < 1500)
    times, logliks = {}, {}
    for tool in ["lme4", "mixedlm"][not has_lme4() :]:
        times[tool], theirs = peer(tool, table, formula, PATIENCE[design])
        logliks[tool] = theirs
        finding = f"{times[tool]:.0f} s, {times[tool] / seconds:.0f}× ours"
        if theirs is None:
            note(f"{design}, {tool}: stopped unfinished at {finding}")
        else:
            finding += f"; our log-likelihood is {loglik - theirs:+.5f} from it"
            check(f"{design}, {tool}", finding, loglik > theirs - 0.001)
    return seconds, times.get("lme4"), logliks.get("lme4")


def later_models(data: pd.DataFrame, formula: str, series: tuple[str, ...]) -> tuple[float, float]:
    """Give the median seconds for a model of a series, and the first model's log-likelihood.

    As in the pipeline, each starts from the baseline and from no other model.
    """
    from readscale import lmer

    baseline, times, logliks = lmer(formula.replace(" + s ", " "), data), [], []
    for name in series:
        rows, started = data.assign(s=data[name]), time.perf_counter()
        logliks.append(lmer(formula, rows, start=baseline).loglik)
        times.append(time.perf_counter() - started)
    return median(times), logliks[0]


def main(folder: Path) -> None:
    import mixed_designs as designs

    real, formula, table = designs.self_paced(), designs.FORMULAS["self-paced"], folder / "rows.csv"
    real.to_csv(table, index=False)
    note(f"{os.cpu_count()} cores; Natural Stories has {len(real):,} rows")
    seconds, lme4, theirs = race("self-paced", table, formula)
    warm, loglik = later_models(real, formula, designs.SERIES)
    note(f"self-paced, each model of a series, started from the baseline: {warm:.2f} s")
    if lme4:
        check("against lme4", f"{lme4 / seconds:.0f}× (at least 50×)", lme4 >= 50 * seconds)
        finding = f"{lme4 / warm:.0f}× (at least 150×)"
        check("against lme4, from the baseline", finding, lme4 >= 150 * warm)
    else:
        note("R with lme4 is not installed, so the targets of 50× and 150× were not checked")
    if theirs is not None:
        finding = f"{loglik - theirs:+.5f} from lme4's"
        check("log-likelihood, from the baseline", finding, loglik > theirs - 0.001)

    designs.tenfold(real.drop(columns=list(designs.SERIES))).to_csv(table, index=False)
    longer = ours(table, formula, rounds=1)[0]
    finding = f"{longer:.1f} s, {longer / seconds:.1f}× (at most 10×)"
    check("self-paced, ten times the rows", finding, longer <= 10 * seconds)

    simulated = designs.eye_tracking()
    simulated.to_csv(table, index=False)
    types = simulated["word_type"].nunique()
    note(f"eye tracking has {len(simulated):,} rows and {types:,} word types")
    race("eye-tracking", table, designs.FORMULAS["eye-tracking"])
    finish()


if __name__ == "__main__":
    if sys.argv[1:]:
        fit(*sys.argv[1:])
    else:
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch))
