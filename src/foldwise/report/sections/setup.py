"""What was run: data sets, models, failures and versions."""

import json
from collections import Counter
from collections.abc import Mapping
from math import prod
from typing import Any

from foldwise.report.document import Cell, Section, Table
from foldwise.report.results import Results
from foldwise.report.wording import count_cell, counted, listed, number
from foldwise.study.models import ModelSpec

MOST_FAILURE_ROWS = 200
MOST_REASON_LENGTH = 300


def datasets(results: Results) -> Section:
    rows, checks, credits = [], [], {}
    for spec in (spec for spec in results.study.datasets if spec.name in results.datasets):
        facts = results.datasets[spec.name]
        profile, sizes = facts["profile"], [count for count in facts["profile"]["class_counts"].values() if count]
        counts = map(count_cell, (profile["rows"], profile["numeric"], profile["nominal"], len(sizes)))
        balance = [number(profile["imbalance_ratio"]), number(100 * max(sizes) / sum(sizes))]
        missing = map(count_cell, (profile["missing_cells"], profile["incomplete_rows"]))
        rows.append([Cell(spec.name), *counts, *balance, *missing, Cell(facts["split"])])
        positive = [] if facts["positive"] is None else [f"The positive class is {facts['positive']!r}."]
        remarks = [" ".join(profile["warnings"]), " ".join([*profile["notices"], *positive])]
        checks += [list(map(Cell, (spec.name, *remarks)))] if any(remarks) else []
        if about := " ".join(filter(None, (spec.description, spec.credit))):
            credits[spec.name] = about
    columns = [
        "Data set",
        "Rows",
        "Numeric",
        "Nominal",
        "Classes",
        "Imbalance",
        "Majority (%)",
        "Missing",
        "Incomplete",
    ]
    caption = (
        "Numeric and nominal features; the ratio of the largest class to the smallest; the accuracy of always "
        "predicting the majority class, as a baseline; missing cells, and the rows that have any."
    )
    tables = [Table("", caption, [*columns, "Split"], rows)]
    if checks:
        caption = "The data check."
        tables.append(Table("checks", caption, ["Data set", "Warnings", "How it was read"], checks))
    if credits:
        rows = [[Cell(name), Cell(text)] for name, text in credits.items()]
        tables.append(Table("credits", "Where the data come from.", ["Data set", "Source"], rows, folded=True))
    return Section("Data sets", tables=tables)


def _settings(params: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in params.items())


def _call(estimator: str, params: Mapping[str, Any]) -> str:
    return f"{estimator}({_settings(params)})" if params else estimator


def _model_details(model: ModelSpec, results: Results) -> str:
    details = [model.description] if model.description else []
    if model.tune:
        candidates, inner = prod(map(len, model.tune.values())), results.study.protocol.inner_folds
        details.append(f"Tuned over {_settings(model.tune)}: {counted(candidates, 'candidate')}, {inner} inner folds.")
    details += [f"{model.runs} seeded runs on each split."] * (model.runs > 1)
    details += [f"Starts from {model.start}."] * bool(model.start)
    details += [f"Only on {listed(model.datasets)}."] if model.datasets else []
    details += ["Gives no probabilities."] * (model.name in results.context["without_probabilities"])
    return " ".join(details)


def models(results: Results) -> Section:
    rows = []
    for model in results.study.models:
        steps = ", ".join(_call(step.estimator, step.params) for step in model.preprocess) or "none"
        rows.append(
            list(map(Cell, (model.name, _call(model.estimator, model.params), steps, _model_details(model, results))))
        )
    caption = "Parameters that are not shown have their defaults. Preprocessing and tuning see only the training rows."
    tables = [Table("", caption, ["Model", "Estimator", "Preprocessing", "Details"], rows)]
    tuned = results.timings[~results.timings["chosen"].isin(["", "{}"])]
    rows = []
    for (model, dataset), chosen in tuned.groupby(["model", "dataset"], sort=False)["chosen"]:
        counts = (f"{_settings(json.loads(text))} ({times})" for text, times in Counter(chosen).most_common())
        rows.append([Cell(model), Cell(dataset), Cell(listed(counts, most=4))])
    if rows:
        caption = "The values that tuning chose, and in how many fits."
        tables.append(Table("tuning", caption, ["Model", "Data set", "Chosen"], rows))
    return Section("Models", tables=tables)


def _shortened(reason: str) -> str:
    text = " ".join(reason.split())
    return text if len(text) <= MOST_REASON_LENGTH else text[:MOST_REASON_LENGTH] + "..."


def _fit_table(results: Results, failed: bool, name: str, caption: str) -> list[Table]:
    timings = results.timings
    fits = (
        timings[timings["status"] != "ok"]
        if failed
        else timings[(timings["status"] == "ok") & (timings["reason"] != "")]
    )
    rows = [
        [
            Cell(model),
            Cell(status),
            count_cell(len(own)),
            Cell(listed(own["dataset"].unique(), 3)),
            Cell(_shortened(own["reason"].iloc[0])),
        ]
        for (model, status, _), own in fits.groupby(["model", "status", fits["reason"].str[:40]], sort=False)
    ]
    caption += " Each fit's own message is in timings.csv."
    columns = ["Model", "Status", "Fits", "Data sets", "Message"]
    return [Table(name, caption, columns, rows[:MOST_FAILURE_ROWS], folded=not failed)] if rows else []


def failures(results: Results) -> Section:
    """Empty if nothing failed and nothing was left out."""
    section = Section("Failures", tables=_fit_table(results, True, "", "The fits that failed."))
    if failed := int((results.timings["status"] != "ok").sum()):
        section.warnings.append(
            f"{failed:,} of {counted(len(results.timings), 'fit')} failed. A model with a failed fit has no score on "
            "that data set, and takes the worst rank there."
        )
    by_reason: dict[str, list[str]] = {}
    for dataset, reason in results.context["left_out"].items():
        by_reason.setdefault(reason, []).append(dataset)
    section.warnings += [
        f"Left out: {listed(names, 30)} ({reason.rstrip('.')})." for reason, names in by_reason.items()
    ]
    return section


def reproduction(results: Results) -> Section:
    context, timings = results.context, results.timings
    failed = int((timings["status"] != "ok").sum())
    notes = [
        f"{counted(len(timings), 'fit')}, of which {failed or 'none'} failed, "
        f"took {timings['fit_s'].sum():,.1f} s in all on {context['platform']}.",
        f"Every split and model seed derives from the protocol's seed, {results.study.protocol.seed}.",
    ]
    rows = [[Cell(name), Cell(str(version))] for name, version in context["versions"].items()]
    tables = [
        *_fit_table(results, False, "warnings", "Warnings from fits that succeeded."),
        Table("versions", "Versions.", ["Package", "Version"], rows, folded=True),
    ]
    return Section("Reproduction", notes=notes, tables=tables, listings={"To run it again": context["command"]})
