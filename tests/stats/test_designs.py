import numpy as np
import pandas as pd
import pytest
from scipy import stats

from foldwise import DataError
from foldwise.stats.anova import factorial_anova
from foldwise.stats.curves import exceeds_rate, fit_exponential
from foldwise.stats.samples import two_samples


def test_two_samples_match_scipy():
    generator = np.random.default_rng(0)
    first, second = generator.normal(0.9, 0.02, 30).round(2), generator.normal(0.88, 0.04, 10).round(2)
    expected = [stats.mannwhitneyu(first, second), stats.ks_2samp(first, second)]
    expected.append(stats.ttest_ind(first, second, equal_var=False))
    assert list(two_samples(first, second)[1:]) == pytest.approx([test.pvalue for test in expected])
    assert two_samples(first, second, higher_is_better=False).superiority < 0.5 < two_samples(first, second).superiority


def test_constant_samples_and_failed_runs():
    assert two_samples(np.full(5, 0.3), np.full(9, 0.1 + 0.2)) == (0.5, 1, 1, 1)
    assert two_samples(np.full(5, 0.4), np.full(9, 0.3)).welch == 0
    assert two_samples(np.array([np.nan, 0.1]), np.array([5.0, 6.0]), higher_is_better=False).superiority == 0.5


def test_type_three_weighs_unequal_cells_equally():
    levels = pd.DataFrame({"a b": list("xxxxxxyyyyy"), "import os": list("uuuuvvuuvvv")})
    scores = np.random.default_rng(0).normal(size=11)
    cells = pd.Series(scores).groupby([levels["a b"], levels["import os"]])
    contrast = cells.mean().to_numpy() @ [1, 1, -1, -1]
    first = factorial_anova(levels, scores).terms[0]
    assert (first.factors, first.sum_sq) == (("a b",), pytest.approx(contrast**2 / (1 / cells.size()).sum()))


def test_one_score_per_cell_drops_the_interaction_and_an_empty_cell_is_refused():
    levels, scores = pd.DataFrame({"a": list("xxxyyy"), "b": list("uvwuvw")}), np.array([1, 2, 4, 2, 5, 5.0])
    assert factorial_anova(levels, scores).terms[0].pvalue == pytest.approx(stats.ttest_rel(scores[:3], scores[3:])[1])
    with pytest.raises(DataError, match="1 of the 6 combinations"):
        factorial_anova(levels[1:], scores[1:])


def test_exponential_fit_tells_a_curve_from_a_line():
    levels = np.linspace(0, 0.5, 11)
    curve, line = fit_exponential(levels, 0.9 * np.exp(-4 * levels)), fit_exponential(levels, 1 - 1.8 * levels)
    assert (curve.start, curve.rate, curve.r_squared) == pytest.approx((0.9, -4, 1))
    assert line.r_squared < line.line_r_squared
    assert fit_exponential(levels, np.ones(11)) is None


def test_exceeding_a_rate_is_a_binomial_test():
    assert exceeds_rate(69 / 512, 0.1, 512) == pytest.approx(stats.binomtest(69, 512, 0.1, "greater").pvalue)
