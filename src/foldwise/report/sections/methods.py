"""A methods paragraph to paste into a paper, and its references."""

from collections.abc import Iterable

from foldwise.report.results import Results
from foldwise.report.wording import counted, listed
from foldwise.stats.comparison import Comparison
from foldwise.stats.verdicts import Verdicts
from foldwise.study.metrics import METRICS

REFERENCES = {
    "Benavoli et al., 2017": "Benavoli, A., Corani, G., Demšar, J. and Zaffalon, M. (2017). Time for a change: a "
    "tutorial for comparing multiple classifiers through Bayesian analysis. Journal of Machine Learning Research 18.",
    "Demšar, 2006": "Demšar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of "
    "Machine Learning Research 7.",
    "Hand and Till, 2001": "Hand, D. J. and Till, R. J. (2001). A simple generalisation of the area under the ROC "
    "curve for multiple class classification problems. Machine Learning 45.",
    "Hochberg, 1988": "Hochberg, Y. (1988). A sharper Bonferroni procedure for multiple tests of significance. "
    "Biometrika 75.",
    "Holm, 1979": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of "
    "Statistics 6.",
    "Hommel, 1988": "Hommel, G. (1988). A stagewise rejective multiple test procedure based on a modified Bonferroni "
    "test. Biometrika 75.",
    "Mann and Whitney, 1947": "Mann, H. B. and Whitney, D. R. (1947). On a test of whether one of two random "
    "variables is stochastically larger than the other. Annals of Mathematical Statistics 18.",
    "Nadeau and Bengio, 2003": "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. Machine "
    "Learning 52.",
    "Welch, 1947": "Welch, B. L. (1947). The generalization of Student's problem when several different population "
    "variances are involved. Biometrika 34.",
    "Wilcoxon, 1945": "Wilcoxon, F. (1945). Individual comparisons by ranking methods. Biometrics Bulletin 1.",
}
CITED_FOR = {
    "wilcoxon-holm": "Wilcoxon, 1945",
    "holm": "Holm, 1979",
    "hochberg": "Hochberg, 1988",
    "hommel": "Hommel, 1988",
}


def paired_method(tests: Verdicts) -> list[str]:
    if len(tests.order) < 2 or len(tests.scores) < 2:
        return []
    several = len(tests.order) > 2
    family = (
        ""
        if not several
        else " on all pairs"
        if tests.control is None
        else f" of {tests.control} against each other model"
    )
    design = f"{family}, two-sided, at alpha {tests.alpha:g}."
    if not isinstance(tests, Comparison):
        cited = "Nadeau and Bengio, 2003" + "; Holm, 1979" * several
        return [
            f"On a single data set, we used {tests.test_name} ({cited}){design}",
            "Practical equivalence there was judged by the Bayesian correlated t-test (Benavoli et al., 2017).",
        ]
    cited = CITED_FOR.get(tests.post_hoc, "Demšar, 2006") + "; Holm, 1979" * (several and not tests.on_ranks)
    gate = "Friedman's test with the correction for ties (Demšar, 2006) and, if it rejected, " * several
    return [
        f"Across data sets, with one mean score for each, we used {gate}{tests.test_name} ({cited}){design}",
        "Practical equivalence was judged by the Bayesian signed-rank test (Benavoli et al., 2017).",
    ]


def methods_paragraph(results: Results, analyses: Iterable[str]) -> str:
    study, protocol = results.study, results.study.protocol
    splits = listed(dict.fromkeys(facts["split"] for facts in results.datasets.values()), joint="or")
    labels = [METRICS[name].label + " (Hand and Till, 2001)" * (name == "auc") for name in results.metrics]
    version = results.context["versions"].get("foldwise", "")
    sentences = [
        f"We evaluated {counted(len(study.models), 'model')} on {counted(len(results.datasets), 'data set')} by "
        f"{splits}{'' if protocol.holdout else ' cross-validation'}"
        f"{f', repeated {protocol.repeats} times' * (protocol.repeats > 1)} (seed {protocol.seed}), "
        f"using {f'Foldwise {version}'.strip()}.",
        "All models saw the same splits, and preprocessing was fitted on the training rows alone.",
    ]
    if tuned := [model.name for model in study.models if model.tune]:
        sentences.append(
            f"We tuned {listed(tuned)} by {protocol.inner_folds}-fold cross-validation on the training rows."
        )
    for kind in study.perturb.sweeps:
        levels = [condition for condition in results.conditions.values() if condition.kind == kind]
        if levels:
            rows = "training and test" if levels[0].test_rows or kind == "irrelevant_attributes" else "training"
            how = f"{levels[0].mechanism}; " * bool(levels[0].mechanism) + listed((f"{c.level:g}" for c in levels), 20)
            sentences.append(f"We applied the {kind.replace('_', ' ')} perturbation ({how}) to the {rows} rows.")
    sentences.append(f"We measured {listed(labels, 20)} on each test set, and averaged over the splits.")
    sentences += analyses
    if any(score.failed for score in results.summary.values()):
        sentences.append("A model with a failed fit took the worst rank on that data set.")
    return " ".join(dict.fromkeys(sentences))


def references(paragraph: str) -> list[str]:
    return [entry for citation, entry in REFERENCES.items() if citation in paragraph]
