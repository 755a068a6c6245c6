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


def race(design: str, table: Path, formula: str) -> tuple[float, float | None]:
    """Our seconds, and lme4's if it is installed."""
    seconds, loglik, megabytes = ours(table, formula)
    finding = f"{seconds:.2f} s, log-likelihood {loglik:.4f}, {megabytes:.0f} MB (under 1,500)"
    check(f"{design}, readscale", finding, megabytes < 1500)
    times = {}
    for tool in ["lme4", "mixedlm"][not has_lme4() :]:
        times[tool], theirs = peer(tool, table, formula, PATIENCE[design])
        finding = f"{times[tool]:.0f} s, {times[tool] / seconds:.0f}× ours"
        if theirs is None:
            note(f"{design}, {tool}: stopped unfinished at {finding}")
        else:
            finding += f"; our log-likelihood is {loglik - theirs:+.5f} from it"
            check(f"{design}, {tool}", finding, loglik > theirs - 0.001)
    return seconds, times.get("lme4")


def warm_seconds(data: pd.DataFrame, formula: str, series: tuple[str, ...]) -> float:
    from readscale import lmer

    model, times = lmer(formula, data), []
    for name in series[1:]:
        rows, started = data.assign(s=data[name]), time.perf_counter()
        model = lmer(formula, rows, start=model)
        times.append(time.perf_counter() - started)
    return sum(times) / len(times)


def main(folder: Path) -> None:
    import mixed_designs as designs

    real, formula, table = designs.self_paced(), designs.FORMULAS["self-paced"], folder / "rows.csv"
    real.to_csv(table, index=False)
    note(f"{os.cpu_count()} cores; Natural Stories has {len(real):,} rows")
    seconds, lme4 = race("self-paced", table, formula)
    warm = warm_seconds(real, formula, designs.SERIES)
    note(f"self-paced, each later model of a series with a warm start: {warm:.2f} s")
    if lme4:
        check(
            "against lme4",
            f"{lme4 / seconds:.0f}× (at least 50×), {lme4 / warm:.0f}× warm",
            lme4 >= 50 * seconds,
        )
    else:
        note("R with lme4 is not installed, so the target of 50× was not checked")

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
