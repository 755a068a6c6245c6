"""How often Satterthwaite's tests reject a true hypothesis, in small simulated experiments.

The manual's figures come from

    python tests/stats/lme4/levels.py 1000
"""

import sys

import numpy as np
import pandas as pd

from readscale import lmer


def between_readers(random):
    """Six readers, three in each group, have unequal numbers of rows of unequal precision."""
    reader = np.repeat(range(6), random.integers(4, 12, 6))
    weight = random.gamma(2, 1, len(reader))
    y = random.normal(0, 1, 6)[reader] + random.normal(0, weight**-0.5)
    data = pd.DataFrame({"reader": reader, "x": reader % 2, "y": y, "weight": weight})
    return "y ~ x + (1 | reader)", data, "weight"


def crossed_with_slopes(random):
    """Eight readers, each with a slope of their own, see most of twelve items."""
    reader, item = (grid.ravel() for grid in np.indices((8, 12)))
    x = (reader + item) % 2 - 0.5
    y = random.normal(0, 1, 8)[reader] + random.normal(0, 0.8, 8)[reader] * x
    y += random.normal(0, 0.5, 12)[item] + random.normal(0, 1, len(y))
    data = pd.DataFrame({"reader": reader, "item": item, "x": x, "y": y})
    return "y ~ x + (x | reader) + (1 | item)", data[random.random(len(y)) < 0.9], None


def misses(design, reml, runs, slope=0.5):
    """Give the share of 95% intervals that miss the slope, and of tests that reject it at 5%."""
    random, outcomes = np.random.default_rng(0), []
    for _ in range(runs):
        formula, data, weights = design(random)
        data = data.assign(y=data["y"] + slope * data["x"])
        # The offset takes the true slope away, so what is left of it is truly 0.
        fit = lmer(f"{formula} + offset({slope} * x)", data, reml, weights=weights)
        x = fit.t_tests().loc["x"]
        outcomes.append(
            {
                "interval": not x["low"] <= 0 <= x["high"],
                "test": x["p_value"] < 0.05,
                "t above 1.96": abs(x["t_value"]) > 1.96,
            }
        )
    return pd.DataFrame(outcomes).mean()


if __name__ == "__main__":
    for design in (between_readers, crossed_with_slopes):
        for reml in (True, False):
            shares = misses(design, reml, int(sys.argv[1]))
            print(design.__name__, "REML" if reml else "ML", shares.to_dict(), flush=True)
