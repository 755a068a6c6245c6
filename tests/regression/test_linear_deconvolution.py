"""The linear deconvolution, against a planted response and a plain regression."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from analyses.simulation import planted_table, study_of
from patsy import bs
from scipy import stats
from stages import run_to_findings

PROTOCOL = {"base": "shain2024-cdr-linear", "forms": "surp_1", "formula": "predictors"}
PROTOCOL |= {"transform": "none", "exclude": {}}


@pytest.fixture
def table(tmp_path, monkeypatch):
    """A bit costs 4 ms at once, and 3 ms × exp(-2 × seconds) at each later word."""
    monkeypatch.chdir(tmp_path)
    parts = []
    for _, series in planted_table(lambda _: 0, words=60, readers=6).groupby(["reader", "text"]):
        times, bits = series["rt"].to_numpy().copy(), series["true"].to_numpy()
        for at in range(len(times)):
            delays = np.cumsum(times[:at][::-1]) / 1000
            times[at] += 4 * bits[at] + 3 * bits[:at][::-1] @ np.exp(-2 * delays)
        parts.append(series.assign(rt=times))
    return pd.concat(parts, ignore_index=True)


def run(table, **changes):
    return run_to_findings(study_of(table, {"true": 1}, protocols={"mine": PROTOCOL | changes}))


def test_it_recovers_the_response_whatever_the_seed(table):
    first, *others = (run(table, deconvolution={"seed": seed}) for seed in range(3))
    assert {found["results"]["dll"].item() for found in others} == {first["results"]["dll"].item()}
    per_bit = first["responses"].set_index("delay")["estimate"] / stats.iqr(table["true"])
    assert list(per_bit[[0, 0.4, 1.0]]) == pytest.approx([4, 3 / np.e**0.8, 3 / np.e**2], abs=0.2)


def test_its_gain_is_that_of_least_squares_on_columns_built_by_hand(table):
    by_series = table.groupby(["reader", "text"])
    onset = (by_series["rt"].cumsum() - table["rt"]) / 1000
    top, rate, bits = np.log1p(16), 0, 0
    for lag in range(1, 8):
        delay = onset - onset.groupby([table["reader"], table["text"]]).shift(lag)
        x = np.log1p(delay.fillna(0).clip(upper=4) / 0.25).to_numpy()
        basis = bs(x, knots=[top / 2], include_intercept=True, lower_bound=0, upper_bound=top)
        basis *= delay.notna().to_numpy()[:, None]
        rate = rate + basis
        bits = bits + basis * by_series["true"].shift(lag).fillna(0).to_numpy()[:, None]
    baseline = np.column_stack([pd.get_dummies(table["reader"]), np.log1p(onset), rate])
    is_test = ((table["text"] * 5 + table["sentence"] + table["reader"]) % 4 == 3).to_numpy()

    def loglik(design):
        fit = sm.OLS(table["rt"][~is_test], design[~is_test]).fit()
        predicted = fit.predict(design[is_test])
        return stats.norm.logpdf(table["rt"][is_test], predicted, np.sqrt(fit.scale)).sum()

    expected = loglik(np.column_stack([baseline, table["true"], bits])) - loglik(baseline)
    assert run(table)["results"]["dll"].item() == pytest.approx(expected, rel=1e-4)
