"""The end of a training, as a person reads it: the table, the verdict and what to type next."""

import os
import shlex
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from ..schema.rows import TRANSCRIPT
from ..schema.utterance import SIMULATED
from ..speech.measures import COUNT, FIGURE_NAMES, INTENT_ERROR, SEMER, SLOT_F1
from ..speech.outcomes import CANDIDATE, SERVED
from ..speech.significance import share_interval

SIMULATED_REMARK = (
    f'The figures for "{SIMULATED}" are on errors that misheard made up, and flatter the model. '
    "For real ones, add recogniser output: `misheard transcribe` can make it."
)


def program() -> str:
    """How the user started us: `./run` says so."""
    return os.environ.get("MISHEARD_PROGRAM", "misheard")


def view_rows(slices: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """The slices by view alone, transcripts first."""
    rows = {row["slice"]["release"]: row for row in slices if set(row["slice"]) == {"release"}}
    return dict(sorted(rows.items(), key=lambda item: item[0] != TRANSCRIPT))


def figures_shown(rows: dict[str, dict[str, Any]]) -> list[str]:
    present = {figure for row in rows.values() for figure in row[CANDIDATE]}
    return [name for name in FIGURE_NAMES if name in present and (name != SEMER or SLOT_F1 in present)]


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


def _cell(row: dict[str, Any], figure: str) -> str:
    candidate, served = (row.get(model, {}).get(figure) for model in (CANDIDATE, SERVED))
    return ("-" if candidate is None else f"{candidate:.1f}") + ("" if served is None else f" ({served:.1f})")


def hypothesis_remarks(hypothesis_lists: dict[str, dict[str, int]], simulated_lists: int) -> list[str]:
    fates = {"used": "used", "under_floor": "under the confidence floor", "excluded": "excluded by the config"}
    remarks = []
    for release, lists in hypothesis_lists.items():
        counts = ", ".join(f"{lists[fate]:,} {said}" for fate, said in fates.items() if fate in lists)
        remarks.append(f"Training rows heard by {release}: {counts}.")
    if simulated_lists:
        remarks.append(f"Simulated lists of hypotheses: {simulated_lists:,}.")
    return remarks


def view_remarks(slices: list[dict[str, Any]]) -> list[str]:
    """How far the table can be trusted."""
    rows, intervals = view_rows(slices), []
    for view, row in rows.items():
        count = round(row[CANDIDATE][COUNT])
        low, high = share_interval(row[CANDIDATE][INTENT_ERROR], count)
        intervals.append(f"{view} {low:.1f} to {high:.1f}")
    remarks = [f"95% intervals of intent error: {'; '.join(intervals)}."] if rows else []
    return remarks + [SIMULATED_REMARK] * (SIMULATED in rows)


def left_out_remarks(result: dict[str, Any]) -> list[str]:
    count = result["left_out"]
    return [f"Left out of the test, because a model was trained on them: {count:,} rows."] if count else []


def overlap_remark(repeated: int, scored: int) -> str:
    flattering = ", which flatters the model" if repeated else ""
    return f"Scored rows whose sentence is also in train: {repeated:,} of {scored:,}{flattering}."


def verdict_remarks(verdict: dict[str, Any]) -> list[str]:
    remarks = []
    if verdict["too_small"]:
        remarks.append(
            f"The test set is too small to tell models a few points apart on: {', '.join(verdict['too_small'])}."
        )
    outcome = {True: "met", False: "not met", None: "not run; it needs a served model and ASR output in the test split"}
    met = outcome[verdict["meets_papers_test"]]
    return [*remarks, f"The paper's test (significantly better on ASR, no worse on transcripts): {met}."]
