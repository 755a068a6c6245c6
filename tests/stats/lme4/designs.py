"""Seeded designs whose lme4 fits are stored in answers.json, and lmerTest's in lmertest.json.

To make those files again, with R, lme4, lmerTest and jsonlite installed:

    python tests/stats/lme4/designs.py FOLDER && Rscript tests/stats/lme4/fit.R FOLDER
    Rscript tests/stats/lme4/lmertest.R FOLDER
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

FORMULAS = [
    "y ~ x + (1 | subject)",
    "y ~ x + w + (1 | subject) + (1 | item)",
    "y ~ x + (x | subject)",
    "y ~ x + w + (x + w | subject) + (1 | item)",
    "y ~ x * w + (x + w || subject) + (1 | item)",
    "y ~ x + (x | subject) + (x | item)",
    "y ~ x + (1 | school/subject)",
    "y ~ x + w + (x + w | subject) + (1 | item) + (1 | subject:sentence)",
    "y ~ f * x + (f | subject) + (1 | item)",
    "log(time) ~ scale(x) + I(w^2) + (0+x | subject) + (1 | item) + (1 | sentence) + (1 | school)",
    "y ~ far + (far | subject) + (w || item)",
    "y ~ 0 + f + poly(x, 2) + (1 | subject) + (0 + f | sentence)",
    "y ~ x + factor(school) + (1 | subject) + (x | sentence/item)",
    "time ~ x + x:f + (x + w | item) + (x * w || subject)",
    "y ~ 0 + late + x:I(w > 0) + (0 + late | subject)",
]
# The SD of the true effects: ordinary, absent, small and dominant.
SPREADS = (0.7, 0.0, 0.15, 5.0)
CASES = [
    {
        "name": f"{number:02}-{spread}",
        "formula": formula,
        "spread": spread,
        "seed": 4 * number + turn,
    }
    for number, formula in enumerate(FORMULAS)
    for turn, spread in enumerate(SPREADS)
]


def simulate(seed, spread, subjects=None, items=None):
    """Unbalanced and crossed, with intercepts and slopes that are at times perfectly correlated."""
    random = np.random.RandomState(seed)
    subjects, items = subjects or random.randint(6, 30), items or random.randint(12, 90)
    subject, item = (grid.ravel() for grid in np.indices((subjects, items)))
    kept = random.rand(len(item)) < random.uniform(0.6, 1, items)[item]
    subject, item, rows = subject[kept], item[kept], kept.sum()
    x, w, f = random.randn(rows), random.randn(rows), random.choice(list("abc"), rows)
    sentence, school = item // 4, subject % 3
    by_subject = random.randn(3, subjects)
    if seed % 3 == 0:
        by_subject[1] = -by_subject[0]
    effects = by_subject[0, subject] + 0.5 * by_subject[1, subject] * x
    effects += 0.3 * by_subject[2, subject] * (w + (f == "b"))
    for group in (item, sentence, school, subject * items + sentence):
        effects += 0.6 * random.randn(group.max() + 1)[group]
    effects += 0.3 * random.randn(items)[item] * x
    y = 2 + 0.5 * x - 0.2 * w + 0.4 * (f == "c") + spread * effects + random.randn(rows)
    groups = {"subject": subject, "item": item, "sentence": sentence, "school": school}
    numbers = {"y": y, "time": 300 * np.exp(y / 30), "x": x, "w": w, "far": 50 + 3 * x}
    return pd.DataFrame(numbers | {"f": f, "late": item > items // 2} | groups).round(6)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    for case in CASES:
        simulate(case["seed"], case["spread"]).to_csv(folder / f"{case['name']}.csv", index=False)
    (folder / "cases.json").write_text(json.dumps(CASES))
