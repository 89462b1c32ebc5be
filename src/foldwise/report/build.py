"""The report stage: one HTML page, its figures and tables as files, and the finding for the terminal."""

import base64
import shutil
import struct
from collections import Counter
from pathlib import Path

import jinja2

from foldwise.data.check import COPIES_TARGET, COUNTER
from foldwise.files import atomic
from foldwise.report.document import Analysis, Cell, Section, Table, name_files, read_analysis
from foldwise.report.export import printable, save_tables, to_text
from foldwise.report.latex import escape
from foldwise.report.results import Results
from foldwise.report.sections import setup
from foldwise.report.sections.methods import references
from foldwise.report.sections.predictions import confusion_matrices, readable_models
from foldwise.report.wording import counted, listed

MOST_LINES = 12
MOST_DATA_WARNINGS = 3
PAGE_PIXELS_PER_DOT = 0.7


def build(output: Path, scores: Path, analysis: Path, figures: list[Path]) -> None:
    results, analysed = Results(scores), read_analysis(analysis)
    failures = setup.failures(results)
    context = [setup.datasets(results), setup.models(results), *readable_models(results), setup.reproduction(results)]
    sections = [failures, *analysed.comparisons, *analysed.further, *context]
    # Before the tables take their files' names.
    finding = _finding(analysed, failures, results)
    titled = [(section.title, table) for section in sections for table in section.tables] + _claim_table(analysed)
    name_files(titled)
    with atomic(output) as scratch:
        (scratch / "figures").mkdir(parents=True)
        for file in (file for folder in figures for file in folder.glob("*.p[dn][fg]")):
            shutil.copyfile(file, scratch / "figures" / file.name)
        save_tables(scratch / "tables", (table for _, table in titled))
        shutil.copyfile(scores / "confusion.csv", scratch / "tables" / "confusion.csv")
        methods = [analysed.methods, *references(analysed.methods)]
        page = _template().render(
            study=results.study,
            size=f"{counted(len(results.study.models), 'model')} on {counted(len(results.datasets), 'data set')}",
            analysis=analysed,
            failures=failures,
            data_warnings=_data_warnings(results),
            context=context,
            confusion=confusion_matrices(results),
            methods=methods,
            image=lambda figure: _image(scratch / "figures" / f"{figure.name}.png"),
        )
        texts = {"report.html": page, "finding.txt": finding, "tables/methods.tex": "\n\n".join(map(escape, methods))}
        for name, text in texts.items():
            (scratch / name).write_text(text + "\n", encoding="utf-8")


def _template() -> jinja2.Template:
    loader = jinja2.PackageLoader("foldwise.report")
    options = {"autoescape": True, "trim_blocks": True, "lstrip_blocks": True}
    return jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined, **options).get_template("report.html")  # type: ignore[arg-type]


def _image(path: Path) -> dict[str, object]:
    content = path.read_bytes()
    width, height = (round(dots * PAGE_PIXELS_PER_DOT) for dots in struct.unpack(">II", content[16:24]))
    return {"src": f"data:image/png;base64,{base64.b64encode(content).decode()}", "width": width, "height": height}


def _claim_table(analysis: Analysis) -> list[tuple[str, Table]]:
    rows = [[Cell(claim.text), Cell(claim.status), Cell(claim.evidence)] for claim in analysis.claims]
    table = Table("", "The claims, judged by this run.", ["Claim", "Verdict", "Evidence"], rows)
    return [("Claims", table)] if rows else []


def _data_warnings(results: Results) -> list[str]:
    """In full if they are few, or suggest that the class leaks into the features."""
    found = [(name, text) for name, facts in results.datasets.items() for text in facts["profile"]["warnings"]]
    leaks = tuple(template.partition("{}")[0] for template in (COPIES_TARGET, COUNTER))
    shown = found if len(found) <= MOST_DATA_WARNINGS else [each for each in found if each[1].startswith(leaks)]
    texts = [f"{name}: {text}" for name, text in shown[:MOST_DATA_WARNINGS]]
    if rest := len(found) - len(texts):
        texts.append(f"The report's data check has {counted(rest, 'further warning' if texts else 'warning')}.")
    return texts


def _finding(analysis: Analysis, failures: Section, results: Results) -> str:
    headline, *others = analysis.comparisons
    failed = [
        f"  {model.text}: {fits.text} x {status.text} on {datasets.text}: {reason.text}"
        for table in failures.tables
        for model, status, fits, datasets, reason in table.rows[: MOST_LINES // 2]
    ]
    blocks = [
        [*failures.warnings[:1], *failed, *failures.warnings[1:]],
        [f"{headline.title}:", *(to_text(table, MOST_LINES) for table in headline.tables if table.name == "ranking")],
        [*headline.findings, *(f"Note: {text}" for text in (*headline.warnings, *_data_warnings(results)))],
    ]
    if others:
        blocks.append([f"Also in the report: {'; '.join(section.title for section in others)}."])
    if analysis.claims:
        counts = Counter(claim.status for claim in analysis.claims)
        blocks.append([f"Claims: {listed(f'{count} {status}' for status, count in counts.most_common())}."])
    return printable("\n\n".join("\n".join(block) for block in blocks if block))
