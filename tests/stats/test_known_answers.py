import numpy as np
import pandas as pd
import pytest

from foldwise import compare
from foldwise.stats import friedman
from foldwise.stats.adjustment import adjust
from foldwise.stats.anova import factorial_anova
from foldwise.stats.resampled import FoldComparison
from foldwise.stats.signed_rank import wilcoxon


def close(expected):
    return pytest.approx(expected, rel=1e-6, abs=1e-9)


def run(case, **options):
    scores = pd.DataFrame.from_dict(case["scores"], orient="index", columns=case["models"])
    return compare(scores, **{"control": case["control"], "higher_is_better": case["higher_is_better"], **options})


@pytest.fixture(params=range(8))
def case(request, known):
    assert len(known["cases"]) == 8
    return known["cases"][request.param]


def test_ranks_and_omnibus_tests(case):
    result, expected = run(case), case["expected"]
    assert result.average_ranks.to_dict() == close(expected["average_ranks"])
    for name, statistic in (("friedman", "chi2"), ("iman_davenport", "F")):
        uncorrected = getattr(friedman, name)(result.ranks.to_numpy(), tie_corrected=False)
        for form, test in (("tie_corrected", getattr(result, name)), ("uncorrected", uncorrected)):
            assert test.statistic == close(float(expected[name][form][statistic]))
            assert test.pvalue == close(expected[name][form]["p"])


@pytest.mark.parametrize("post_hoc", ["nemenyi", "bonferroni-dunn"])
def test_critical_differences(case, post_hoc):
    for alpha, expected in case["expected"][post_hoc.replace("-", "_") + "_cd"].items():
        assert run(case, post_hoc=post_hoc, alpha=float(alpha)).critical_difference == close(expected)


@pytest.mark.parametrize("post_hoc", ["bonferroni-dunn", "holm", "hochberg", "hommel"])
def test_against_the_control(case, post_hoc):
    found = {pair.other: pair for pair in run(case, post_hoc=post_hoc).versus_control}
    assert found.keys() == case["expected"]["versus_control"].keys()
    for model, expected in case["expected"]["versus_control"].items():
        wanted = [expected["z"], expected["p"], expected[post_hoc.removesuffix("-dunn")]]
        assert [found[model].statistic, found[model].pvalue, found[model].adjusted] == close(wanted)


def test_every_pair(case):
    result, nemenyi = run(case, control=None), run(case, control=None, post_hoc="nemenyi")
    normal = []
    for couple, expected in case["expected"]["pairs"].items():
        model, other = couple.split(" vs ")
        pair, ranged = (next(p for p in each.against(model) if p.other == other) for each in (result, nemenyi))
        test = wilcoxon(result.advantage(model, other), exact=False)
        normal.append(test.pvalue)
        assert (pair.wins, pair.ties, pair.losses) == (expected["wins"], expected["ties"], expected["losses"])
        assert list(test) == close([expected["w_plus"], expected["w_minus"], expected["wilcoxon_normal_p"]])
        assert [pair.pvalue, pair.adjusted] == close([expected["wilcoxon_exact_p"], expected["wilcoxon_exact_holm"]])
        assert ranged.adjusted == close(expected["nemenyi_p"])
    assert adjust(normal) == close([pair["wilcoxon_normal_holm"] for pair in case["expected"]["pairs"].values()])


def test_critical_values(known):
    values = known["critical_values"]
    for alpha, table in values["nemenyi_q"].items():
        for k, q in table.items():
            assert friedman.nemenyi_q(int(k), float(alpha)) == close(q)
            assert friedman.bonferroni_q(int(k) - 1, float(alpha)) == close(values["bonferroni_dunn_q"][alpha][k])


def test_adjustments(known):
    for method, expected in known["p_adjustment"]["expected"].items():
        assert adjust(known["p_adjustment"]["p"], method) == close(expected)


def test_corrected_resampled_t(known):
    given = known["corrected_resampled_t"]
    expected = given["expected"]
    design = {"control": "a", "higher_is_better": True, "alpha": 0.05, "rope": given["rope"]}
    scores = pd.DataFrame({"a": given["a"], "b": given["b"]})
    result = FoldComparison(scores=scores, test_to_train=given["test_to_train_ratio"], **design)
    assert [result.family[0].statistic, result.family[0].pvalue] == close([expected["t"], expected["p"]])
    chances = [expected["p_a_better"], expected["p_equivalent"], expected["p_b_better"]]
    assert list(result.effect("a", "b")[3:]) == close(chances)
    assert FoldComparison(scores=scores, test_to_train=0, **design).family[0].pvalue == close(
        expected["naive_paired_t_p"]
    )


def test_bayesian_signed_rank(known):
    result = run(known["cases"][0], rope=known["bayesian_signed_rank"]["rope"])
    for other, expected in known["bayesian_signed_rank"]["expected"].items():
        assert list(result.effect("EPUNN-C", other)[3:]) == pytest.approx(list(expected.values()), abs=0.01)


def test_three_way_anova(known):
    given = known["three_way_anova"]
    rows = pd.DataFrame(given["rows"], columns=given["columns"])
    result = factorial_anova(rows.drop(columns="score"), np.array(rows["score"]))
    found = {
        ":".join(t.factors): {"df": t.df, "sum_sq": t.sum_sq, "F": t.statistic, "p": t.pvalue} for t in result.terms
    }
    found["Residuals"] = {"df": result.residual_df, "sum_sq": result.residual_sum_sq}
    assert found == {term: close(expected) for term, expected in given["expected"].items()}
    assert result.terms[0].partial_eta_squared == close(0.0306735 / (0.0306735 + 0.003516))
