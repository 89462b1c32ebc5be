import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.special import expit, softmax

from foldwise.models import EPUNNClassifier, MemeticPUNNClassifier

MODELS = [
    EPUNNClassifier(max_generations=30, random_state=0),
    EPUNNClassifier(max_generations=30, hidden_unit="sigmoid", random_state=0),
    MemeticPUNNClassifier(random_state=0),
]


def rings():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"east": random.normal(size=300), "wage": random.lognormal(size=300), "flat": 3.0})
    X["kind"] = pd.Categorical(random.choice(["a", "b", "c"], 300))
    radius = np.hypot(X.east, np.log(X.wage)) + (X.kind == "b")
    return X, pd.cut(radius, [0, 1, 2, 99], labels=["inner", "middle", "outer"])


def worked_by_hand(text, X):
    """The scores, from nothing but the printed lines."""
    columns = pd.get_dummies(X, prefix_sep="=").astype(float)
    names, scores = {"exp": np.exp, "ln": np.log, "sigmoid": expit}, []
    lines = [line.strip().split(" = ") for line in text.splitlines() if " = " in line]
    for symbol, definition in sorted(lines, key=lambda line: "uvhs".index(line[0][0])):
        expression, _, limits = definition.partition(", ")
        low, high = map(float, re.findall(r"within (\S+) to (\S+)", limits)[0]) if limits else (-np.inf, np.inf)
        if column := re.search(r"\[(.*)\]", expression):
            names["x"] = columns[column[1]].clip(low, high) if limits.startswith("with") else columns[column[1]]
            expression = expression.replace(column[0], "x")
        names[symbol] = eval(expression.replace("^", "**"), names) + np.zeros(len(X))
        if limits.startswith("kept"):
            names[symbol] = names[symbol].clip(low, high)
        scores += [names[symbol]] * symbol.startswith("score")
    return np.column_stack(scores)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_the_printed_formula_gives_the_probabilities(model):
    X, y = rings()
    text, query = model.fit(X, y).describe(), X.assign(east=X.east * 2)
    assert "score(middle)" in text
    assert "h1 = " in text
    np.testing.assert_allclose(softmax(worked_by_hand(text, query), axis=1), model.predict_proba(query), atol=2e-3)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_the_convergence_plot_shows_a_loss_that_never_rises(model):
    (line,) = model.fit(*rings()).plot_convergence(Figure().subplots()).lines
    assert len(line.get_ydata()) == model.n_generations_ + 1
    assert (np.diff(line.get_ydata()) <= 0).all()
    assert line.get_ydata()[0] > line.get_ydata()[-1] == model.loss_


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_tables_with_nothing_to_learn_give_the_class_shares(model):
    X = np.ones((30, 2))
    np.testing.assert_allclose(model.fit(X, [0] * 18 + [1] * 12).predict_proba(X[:1]), [[0.6, 0.4]], atol=0.01)
    assert model.fit(np.arange(60).reshape(30, 2), ["only"] * 30).predict(X[:1]) == ["only"]
    assert "score(only) = 0" in model.describe()
