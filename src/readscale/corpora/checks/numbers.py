"""Whether times look like milliseconds, scores like bits and frequencies like logarithms."""

import re
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from readscale.corpora.checks import Misfit
from readscale.measures import MILLISECONDS

FEWEST, FEWEST_IN_A_TRIAL = 20, 5  # values
# The limits of a reader's median time, in ms, and of the ratio of two medians in one unit.
FASTEST, SLOWEST, WIDEST_RATIO = 10, 60_000, 200
# A value is a spike if it is this many times as common as any value near it.
SPIKE = 5
# Guessing each byte at random costs 8 bits, and no model is half as bad again.
MOST_BITS_PER_BYTE = 12
# Numbers that stand for no value, such as 999, 9998 and 8888.
CODE = r"99[7-9]|9{3,}\d|(\d)\1{3,}"
LOGARITHMS = ((1.9, 3.3), (4.4, 7.6))  # of 80 to 2,000 ms, to the bases 10 and e
NESTED = ("first_fixation", "gaze", "total")
UNITS = {"s": "seconds", "ms": "milliseconds", "us": "microseconds"}


def odd_times(rows: pd.DataFrame, name: str, unit: str | None) -> Iterator[Misfit]:
    """Check the column `name`, which is by now in ms. `unit` is what the user said it was in."""
    timed = rows.filter(["file", "reader", "text", "token", name])[rows[name] > 0]
    if not timed.empty:
        yield from _logarithms(timed[name], name, unit)
        yield from _wrong_units(timed, name, unit)
        yield from _running_clock(timed, name)
    if not timed.empty and name != "fixation":  # a tracker may give its shortest ones one length
        yield from _spike(timed[name], name, unit)


def _logarithms(times: pd.Series, name: str, unit: str | None) -> Iterator[Misfit]:
    """Find logarithms that were given a unit. Real times vary too much to fit in their range."""
    if not unit or len(times) < FEWEST:
        return
    low, high = times.quantile([0.05, 0.95]) / MILLISECONDS.get(unit, 1)
    if any(a < low < high < b for a, b in LOGARITHMS):
        example = f"Nine in ten are between {low:.3g} and {high:.3g}"
        yield Misfit("time", f"the {name} times look like logarithms", example, "Undo that")


def _wrong_units(timed: pd.DataFrame, name: str, unit: str | None) -> Iterator[Misfit]:
    times, whose = timed[name], list(timed.columns.intersection(["file", "reader"]))
    is_odd = ~times.between(FASTEST, SLOWEST)
    shares = is_odd.groupby([timed[key] for key in (*whose, "text")], observed=True)
    if not is_odd.any() or shares.mean().max() < 0.5:  # then no median can be odd
        return
    trials = timed.groupby([*whose, "text"], observed=True)[name].agg(["median", "size"])
    of_readers = timed.groupby(whose, observed=True)[name].median()

    def example(medians: pd.Series, is_longest: bool) -> str:
        first = medians.sort_values(ascending=not is_longest)[:1].reset_index().iloc[0]
        place = ", ".join(f"{key} {value}" for key, value in first[:-1].items())
        return f"The median in {place} is {first.iloc[-1]:,.6g} ms"

    for medians in (of_readers, trials["median"][trials["size"] >= FEWEST_IN_A_TRIAL]):
        is_slow = medians.max() > SLOWEST
        if (is_slow or medians.min() < FASTEST) and medians.max() > WIDEST_RATIO * medians.min():
            cause = f"only some of the {name} times look like {UNITS['us' if is_slow else 's']}"
            yield Misfit("time", cause, example(medians, is_slow), "Convert them to one unit")
            return
    is_slow = of_readers.max() > SLOWEST
    if unit != "ms" and (is_slow or of_readers.min() < FASTEST):
        looks = "microseconds" if is_slow else "seconds or logarithms"
        cause = f"cannot be {UNITS[unit]}" if unit else f"look like {looks}, and not ms"
        advice = "State their unit with --time-unit s, ms or us. If they are logarithms, undo that"
        if of_readers.min() < FASTEST <= of_readers.max():
            cause, advice = f"of some readers {cause}", "Convert them, or state --time-unit ms"
        yield Misfit("time", f"the {name} times {cause}", example(of_readers, is_slow), advice)


def _running_clock(timed: pd.DataFrame, name: str) -> Iterator[Misfit]:
    trial = list(timed.columns.intersection(["reader", "text"]))
    first = timed[timed["token"] < timed["token"].min() + 200].sort_values("token", kind="stable")
    steps = first.groupby(trial, observed=True)[name].diff().dropna()
    varies = first[name].nunique() > 1
    for is_odd, fault in (
        (steps > 0, "grow from word to word, as a clock's or a running total's would"),
        ((steps == 0) & varies, "are the same throughout a text, as a whole trial's time would be"),
    ):
        if len(steps) >= 2 * FEWEST and is_odd.mean() > 0.95:
            yield Misfit("time", f"the {name} times {fault}", advice="Give each word's own time")


def swapped_measures(rows: pd.DataFrame) -> Iterator[Misfit]:
    """Find a time that is often longer than one that should include it, and never shorter."""
    for part, whole in combinations([name for name in NESTED if name in rows], 2):
        excess = (rows[part] - rows[whole].where(rows[whole] > 0)).dropna()
        if len(excess) >= FEWEST and (excess > 1).mean() > 0.1 and (excess < -1).mean() < 0.01:
            cause = f"Many {part} times are longer than the {whole} times that should include them"
            yield Misfit("time", cause, advice="Check which column is which", is_only_a_doubt=True)


def _spike(times: pd.Series, name: str, unit: str | None) -> Iterator[Misfit]:
    """Find a value that is far commoner than those near it, as a code for a missing time is."""
    values, numbers = np.unique(times, return_counts=True)
    counts = pd.Series(numbers, values)
    repeated = counts[counts > 2] if len(counts) >= FEWEST else counts[:0]
    written = {value: f"{value / MILLISECONDS.get(unit or '', 1):.12g}" for value in repeated.index}
    codes = [value for value, text in written.items() if re.fullmatch(CODE, text)]
    others = counts[~np.isin(values, codes)]

    def is_spike(value: float, factor: float) -> bool:
        at, start, stop = others.index.searchsorted([value, value / 1.5, value * 1.5])
        near = others.iloc[min(start, max(at - 5, 0)) : max(stop, at + 6)]
        return repeated[value] > factor * near[near.index != value].max()

    def cause(value: float) -> str:
        return f"{repeated[value]:,} {name} times are exactly {written[value]}, unlike any near it"

    for value in codes:
        if is_spike(value, SPIKE if len(written[value]) == 3 else 2):
            advice = f"If it stands for a missing time, add --missing {written[value]}"
            yield Misfit("time", cause(value), advice=advice)
    for value in repeated.drop(codes).nlargest(20).index:
        if is_spike(value, SPIKE) and min((times < value).mean(), (times > value).mean()) < 0.02:
            advice = (
                f"It may be a cap, or a timeout. To leave it out, add --missing {written[value]}"
            )
            yield Misfit("time", cause(value), advice=advice, is_only_a_doubt=True)


def stray_fixations(is_on_no_word: pd.Series) -> Iterator[Misfit]:
    if len(is_on_no_word) >= FEWEST and (share := is_on_no_word.mean()) > 0.4:
        yield Misfit(
            "fixation",
            f"{share:.0%} of the fixations are on no word, and each of those ends a gaze",
            advice="If such rows are saccades or blinks, leave them out with --where",
        )


def odd_frequencies(frequencies: pd.Series, called: str) -> Iterator[Misfit]:
    """Check for a long tail, which counts and proportions have, and their logarithms lack."""
    known = frequencies.dropna()
    if len(known) >= FEWEST and (known <= -99).any() and known.median() > -50:
        cause, advice = f"{called} has values far below the rest", "List any code with --missing"
        yield Misfit("frequency", cause, f"The lowest is {known.min():g}", advice)
    if len(known) >= FEWEST and (known >= 0).all():
        low, high = known[known > 0].quantile([0.25, 0.95])
        if high > min(30 * low, 200):
            yield Misfit(
                "frequency",
                f"the values of {called} look like counts, and not like logarithms",
                f"They run from {known.min():g} to {known.max():g}",
                "Take their logarithm, or name no column of frequencies",
            )


def odd_scores(bits: pd.Series, words: pd.Series, unit: str) -> Iterator[Misfit]:
    """Check each word's score, once it has been turned from `unit` into bits."""
    scored = bits.dropna()
    if len(scored) < FEWEST:
        return
    cause, advice = f"the scores do not look like {unit}", "Check their column and their unit"
    sizes = words[scored.index].str.encode("utf-8").str.len() + 1
    if (scored / sizes).median() > MOST_BITS_PER_BYTE:
        example = f"A typical word would have {scored.median():,.0f} bits"
        yield Misfit("score", f"{cause}: they are worse than guessing letters", example, advice)
    elif (is_absurd := (scored > 200) & (scored / sizes > MOST_BITS_PER_BYTE * 2)).any():
        example = f"The highest would be {scored.max():,.0f} bits"
        advice = "If that stands for no score, list it with --missing"
        yield Misfit("score", f"{is_absurd.sum():,} scores are impossibly high", example, advice)
    elif unit in ("bits", "nats") and scored.max() * (np.log(2) if unit == "nats" else 1) <= 1:
        advice = "If they are probabilities, give the unit probability"
        yield Misfit("score", f"{cause}: none is above 1", advice=advice)
    elif unit == "percent" and scored.min() >= np.log2(100):
        advice = "If they are shares of 1, give the unit probability"
        yield Misfit("score", f"{cause}: none is above 1", advice=advice)
