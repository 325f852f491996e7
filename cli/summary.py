"""The end of a job, as a person reads it: the table, the verdict and what to do next."""

import shlex
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from ..evaluation.drift import ABSTENTIONS, NEW_WORDS, YES
from ..evaluation.measures import COUNT, FIGURE_NAMES
from ..evaluation.outcomes import CANDIDATE, SERVED
from ..pipeline.evaluating.job import Conclusion
from ..pipeline.report.remarks import (
    figures_shown,
    hypothesis_remarks,
    left_out_remarks,
    program,
    verdict_remarks,
    view_remarks,
    view_rows,
)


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
    for sentence in [*view_remarks(result["slices"]), *lists, *left_out_remarks(result), *verdict_remarks(verdict)]:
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
