"""The end of a job, as a person reads it: the table, the verdict and what to do next."""

import shlex
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from ..evaluation.cases import cases_by_view
from ..evaluation.measures import COUNT, FIGURE_NAMES, INTENT_ERROR
from ..evaluation.outcomes import CANDIDATE, SERVED, read_outcomes
from ..evaluation.releases.drift import ABSTENTIONS, NEW_WORDS, YES
from ..evaluation.samples import samples_of
from ..pipeline.evaluating.job import Conclusion
from ..pipeline.report.remarks import (
    SIMULATED_REMARK,
    figures_shown,
    hypothesis_remarks,
    left_out_remarks,
    program,
    verdict_remarks,
    view_rows,
)
from ..schema.corpus.utterance import SIMULATED


def metrics_table(slices: list[dict[str, Any]]) -> Table:
    rows = view_rows(slices)
    figures = figures_shown(rows)
    table = Table("test, in %", box=box.SIMPLE_HEAD)
    for heading in ["rows", *(FIGURE_NAMES[figure] for figure in figures)]:
        table.add_column(heading, justify="right")
    for view, row in rows.items():
        table.add_row(view, f"{row[CANDIDATE][COUNT]:,.0f}", *(_cell(row, figure) for figure in figures))
    if any(SERVED in row for row in rows.values()):
        table.caption = "In brackets: the model it was compared with."
    return table


def print_result(console: Console, result: dict[str, Any], run_name: str, report: Path | None = None) -> None:
    verdict = result["verdict"]
    if result["slices"]:
        console.print(metrics_table(result["slices"]), soft_wrap=False)
    lists = hypothesis_remarks(result["model"]["hypothesis_lists"], result["model"]["simulated_lists"])
    for sentence in [*_uncertainty(result, run_name), *lists, *left_out_remarks(result), *verdict_remarks(verdict)]:
        console.print(sentence)
    if report:
        console.print(f"Report: {report}")
    version, run = result["served_version"], shlex.quote(run_name)
    if verdict["passed"]:
        console.print(f"Pushed as version {version}: {verdict['reason']}.", style="bold green")
        console.print(f'Next: {program()} predict {run} "a sentence to try"')
    else:
        console.print(f"Refused: {verdict['reason']}.", style="bold red")
        console.print(f"Version {version} is still served." if version else "Nothing is served.")
        console.print(f"Next: look for what is wrong with the data, with {program()} check CORPUS, and train again.")


def _uncertainty(result: dict[str, Any], run_name: str) -> list[str]:
    """How far the table can be trusted."""
    language = result["model"]["language"]
    samples = samples_of(cases_by_view(read_outcomes(Path(run_name) / result["evaluation"]), language), language)
    errors = {view: sample.error(INTENT_ERROR) for view, sample in samples.items()}
    intervals = "; ".join(f"{view} {error.low:.1f} to {error.high:.1f}" for view, error in errors.items())
    remarks = [f"95% intervals of intent error: {intervals}."] if intervals else []
    return remarks + [SIMULATED_REMARK] * (SIMULATED in view_rows(result["slices"]))


def print_conclusion(console: Console, conclusion: Conclusion) -> None:
    headline, figures = conclusion.headline, conclusion.figures
    table = metrics_table(figures["slices"]) if "slices" in figures else _drift_table(figures["drift"])
    console.print(table, soft_wrap=False)
    console.print(*conclusion.remarks, f"Report: {conclusion.folder.report}", "", sep="\n")
    colour = {"good": "green", "bad": "red", "mixed": "yellow"}[headline.tone]
    console.print(f"{headline.title}. {headline.reason}", style=f"bold {colour}")
    for detail in headline.details:
        console.print(detail)
    if advice := headline.advice:
        console.print(f"\n{advice.text}\n\n{advice.config}".rstrip())


def _drift_table(drifts: list[dict[str, Any]]) -> Table:
    table = Table("unlabelled", box=box.SIMPLE_HEAD)
    for heading in ("requests", "confidence", "abstains, %", "new word, %"):
        table.add_column(heading, justify="right")
    samples = {each["name"]: each for drift in drifts for each in (drift["before"], drift["now"]) if each}
    for name, sample in samples.items():
        confidence = "-" if sample["mean_confidence"] is None else f"{sample['mean_confidence']:.2f}"
        counts = (sample["counts"].get(signal) for signal in (ABSTENTIONS, NEW_WORDS))
        shares = (f"{100 * each[YES] / each.total():.1f}" if each else "-" for each in counts)
        table.add_row(name, f"{sample['requests']:,}", confidence, *shares)
    return table


def _cell(row: dict[str, Any], figure: str) -> str:
    candidate, served = (row.get(model, {}).get(figure) for model in (CANDIDATE, SERVED))
    return ("-" if candidate is None else f"{candidate:.1f}") + ("" if served is None else f" ({served:.1f})")
