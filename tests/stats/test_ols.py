import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from readscale import ReadscaleError
from readscale.stats import inference, ols


def sample(rows=103, seed=0):
    random = np.random.default_rng(seed)
    x = pd.DataFrame(random.normal(size=(rows, 2)), columns=["a", "b"])
    return x, 5 + 2 * x["a"] + random.normal(size=rows)


def test_folds_are_contiguous_and_cut_as_in_r():
    assert list(ols.contiguous_folds(7, 3)) == [0, 0, 0, 1, 1, 2, 2]
    assert list(np.bincount(ols.contiguous_folds(14, 4))) == [4, 3, 3, 4]  # not 4 4 3 3


def test_held_out_likelihood_matches_statsmodels():
    x, y = sample()
    actual, folds = ols.held_out(x, y, 10), ols.contiguous_folds(len(y), 10)
    for fold in range(10):
        test = folds == fold
        fit = sm.OLS(y[~test], sm.add_constant(x)[~test]).fit()
        expected = stats.norm.logpdf(y[test], fit.predict(sm.add_constant(x)[test]), fit.scale**0.5)
        np.testing.assert_allclose(actual["loglik"][test], expected)


def test_coefficient_intervals_match_the_sandwich_formula():
    x, y = sample(120)
    clusters = pd.Series(np.arange(120) // 12)
    design = sm.add_constant(x).to_numpy()
    bread = np.linalg.inv(design.T @ design)
    slopes = bread @ design.T @ y
    sums = pd.DataFrame(design * (y - design @ slopes).to_numpy()[:, None]).groupby(clusters).sum()
    variance = np.diag(bread @ (sums.T @ sums).to_numpy() @ bread) * 10 / 9 * 119 / 117
    fit = ols.coefficients(x, y, clusters)
    np.testing.assert_allclose(fit["estimate"], slopes)
    np.testing.assert_allclose(fit["high"], slopes + stats.t.ppf(0.975, 9) * variance**0.5)


def test_rows_are_compared_by_identity_and_never_dropped_by_a_fit():
    x, y = sample()
    with pytest.raises(ValueError, match="different rows"):
        ols.held_out(x[1:], y[:-1], 10)
    with pytest.raises(ValueError, match="missing values"):
        ols.held_out(x.mask(x > 2), y, 10)


def test_a_fit_that_is_not_identified_names_the_cause():
    x, y = sample()
    with pytest.raises(ReadscaleError, match="twice is constant, or follows from the other"):
        ols.held_out(x.assign(twice=2 * x["a"], c=x["b"] ** 2), y, 10)
    with pytest.raises(ReadscaleError, match="Only 5 rows"):
        ols.held_out(x[:5], y[:5], 10)
    with pytest.raises(ReadscaleError, match="the same in every row"):
        ols.held_out(x, y * 0, 10)


@pytest.mark.parametrize(("one_sided", "alternative"), [(True, "greater"), (False, "two-sided")])
def test_equal_clusters_give_the_t_test_of_their_means(one_sided, alternative):
    values = pd.Series(np.random.default_rng(1).normal(0.1, 1, 200))
    clusters = pd.Series(np.arange(200) // 20)
    estimate, means = (
        inference.clustered_mean(values, clusters, one_sided),
        values.groupby(clusters).mean(),
    )
    assert estimate.p_value == pytest.approx(
        stats.ttest_1samp(means, 0, alternative=alternative).pvalue
    )
    assert (estimate.low, estimate.high) == pytest.approx(
        stats.ttest_1samp(means, 0).confidence_interval()
    )


def test_the_interval_covers_when_texts_differ_and_one_over_rows_does_not():
    random = np.random.default_rng(2)
    clusters = pd.Series(np.repeat(range(12), random.integers(30, 70, 12)))
    draws = [
        pd.Series(random.normal(0, 0.5, 12)[clusters] + random.normal(size=len(clusters)))
        for _ in range(400)
    ]
    over_texts = [inference.clustered_mean(draw, clusters, True) for draw in draws]
    assert 0.92 < np.mean([e.low < 0 < e.high for e in over_texts]) < 0.98
    assert np.mean([e.low < 0 < e.high for e in map(inference.rowwise_mean, draws[:40])]) < 0.7


def test_the_permutation_test_matches_every_permutation():
    one, other = np.random.default_rng(3).normal(0, [[1], [1.5]], (2, 13))
    exact = stats.permutation_test(
        (one**2, other**2), lambda a, b, axis: (a - b).mean(axis), permutation_type="samples"
    )
    test = inference.permutation_test(one, other, draws=40_000)
    assert test.mean == pytest.approx(exact.statistic)
    assert test.p_value == pytest.approx(exact.pvalue, abs=0.01)


def test_the_permutation_test_holds_its_level_on_many_rows_and_needs_the_same_rows():
    pairs = np.random.default_rng(4).normal(size=(60, 2, 9000))
    p_values = [inference.permutation_test(*pair, draws=200).p_value for pair in pairs]
    assert stats.kstest(p_values, "uniform").pvalue > 0.01
    assert inference.permutation_test(pairs[0, 0], 1.1 * pairs[0, 1]).p_value == 1 / 1001
    with pytest.raises(ReadscaleError, match="same rows"):
        inference.permutation_test([1, 2, np.nan], [np.nan, 2, 3])
