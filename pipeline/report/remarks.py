"""The sentences that the terminal and the report's page share."""

import os
from typing import Any

from ...evaluation.measures import FIGURE_NAMES, SEMER, SLOT_F1
from ...evaluation.outcomes import CANDIDATE
from ...evaluation.success import SUCCESS_TEST
from ...schema.corpus.rows import TRANSCRIPT
from ...schema.corpus.utterance import SIMULATED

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


def hypothesis_remarks(hypothesis_lists: dict[str, dict[str, int]], simulated_lists: int) -> list[str]:
    states = {"used": "used", "under_floor": "under the confidence floor", "excluded": "excluded by the config"}
    remarks = []
    for release, lists in hypothesis_lists.items():
        counts = ", ".join(f"{lists[state]:,} {text}" for state, text in states.items() if state in lists)
        remarks.append(f"Training rows heard by {release}: {counts}.")
    if simulated_lists:
        remarks.append(f"Simulated lists of hypotheses: {simulated_lists:,}.")
    return remarks


def left_out_remarks(result: dict[str, Any]) -> list[str]:
    count = result["left_out"]
    return [f"Left out of the test, because a model was trained on them: {count:,} rows."] if count else []


def overlap_remark(repeated: int, scored: int) -> str:
    flattering = ", which flatters the model" if repeated else ""
    return f"Scored rows whose sentence is also in train: {repeated:,} of {scored:,}{flattering}."


def verdict_remarks(verdict: dict[str, Any]) -> list[str]:
    views = ", ".join(verdict["too_small"])
    remarks = [f"The test set is too small to tell models a few points apart on: {views}."] if views else []
    untested = "not tested; that needs a served model and ASR output in the test split"
    met = {True: "met", False: "not met", None: untested}[verdict["meets_papers_test"]]
    return [*remarks, f"{SUCCESS_TEST}: {met}."]
