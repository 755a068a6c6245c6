"""This analysis gives the slope of ΔLL on model size under each protocol and setting."""

import pandas as pd

from readscale.analyses import trend
from readscale.analyses.evidence import Evidence, Tables, groups
from readscale.analyses.settings import NoSettings
from readscale.results import is_true


def find(evidence: Evidence, _settings: NoSettings) -> Tables:
    """Give each slope as a percentage of its line's mean ΔLL, since protocols differ in scale."""
    rows = []
    for keys, line in trend.lines(evidence):
        mean, formula = line["dll_per_row"].mean(), line["formula"].iloc[0]
        slope = evidence.combine(line, trend.size_weights(line) * 100 / abs(mean))
        slope = {key: value for key, value in slope.items() if not key.startswith("relative")}
        choices = {
            "regression": keys["protocol"].partition("-")[0],
            "correction": "corrected" if is_true(keys["boundary_correction"]) else "uncorrected",
            "frequency": "frequency" if "frequency" in formula else "no frequency",
            "spillover": "spillover" if "_lag1" in formula else "no spillover",
        }
        rows.append(keys | choices | slope | {"mean_dll_per_row": mean})
    if not rows:
        return {}
    same = ["corpus", "language", "measure", "family"]
    table = pd.DataFrame(rows).sort_values("estimate", kind="stable")
    table["rank"] = table.groupby(same).cumcount() + 1
    counts = [
        keys
        | {"specifications": len(group), "negative": (group["estimate"] < 0).sum()}
        | {
            "clearly_negative": (group["high"] < 0).sum(),
            "clearly_positive": (group["low"] > 0).sum(),
        }
        | {"median": group["estimate"].median()}
        for keys, group in groups(table, same)
    ]
    return {"specifications": table, "specification_counts": counts}
