"""A mixed model's interval counts readers, as well as texts, as a sample."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from analyses.simulation import planted_table, study_of
from scipy import stats
from stages import run_to_findings
from statsmodels.stats.sandwich_covariance import cov_cluster_2groups

from readscale.pipeline.store import TABLES

MIXED = {"rows": "readers", "lags": 0, "folds": None}
MIXED["formula"] = "predictors + (predictors | reader)"


def two_way_interval(gains, rows):
    fit = sm.OLS(gains.to_numpy(), np.ones(len(gains))).fit()
    both, *one_way = cov_cluster_2groups(
        fit, *(pd.factorize(rows[by])[0] for by in ("text", "reader"))
    )
    assert both > max(one_way)
    readers = rows["reader"].nunique()
    variance = both if readers >= 30 else sum(one_way)
    return stats.t.interval(0.95, min(readers, 10) - 1, gains.mean(), np.sqrt(variance.item()))


@pytest.mark.parametrize("readers", [8, 32])
def test_cells_and_their_differences_have_statsmodels_two_way_interval(
    tmp_path, monkeypatch, readers
):
    monkeypatch.chdir(tmp_path)
    table = planted_table(
        lambda words: words["text"] * words["true"] / 2, words=60, readers=readers
    )
    table["rt"] += 1.5 * (table["reader"] % 8) * table["true"]
    found = run_to_findings(study_of(table, {"near": 1, "far": 10}, protocols={"mixed": MIXED}))
    far, near = (TABLES.read(path).table for path in sorted(tmp_path.glob("data/results/*/*")))
    cell, (trend,) = found["results"].iloc[0], found["trends"].itertuples()
    assert cell["interval_over"] == "texts and readers"
    assert (cell["dll_low"], cell["dll_high"]) == pytest.approx(two_way_interval(near["dll"], near))
    assert (trend.low, trend.high) == pytest.approx(
        two_way_interval(far["dll"] - near["dll"], near)
    )
