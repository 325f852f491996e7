"""Shows a study's table in the terminal, and saves it as a page and as JSON."""

import math
from dataclasses import asdict
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table as Grid

from ...evaluation.measures import FDCER, FIGURE_NAMES, INTENT_ERROR, SEMER
from ...evaluation.variant_comparison import Row, Table
from ...schema.corpus.utterance import SIMULATED
from ...schema.storage.atomic_writes import write_json
from ..report.headline import Headline
from ..report.page import render
from ..report.remarks import SIMULATED_REMARK
from .study import Study
from .trainings import Training

RESULTS_FILE = "comparison.json"


def publish(study: Study, trainings: list[Training], folder: Path, console: Console) -> None:
    trained = {each.variant: [it for it in trainings if it.variant == each.variant] for each in trainings}
    evaluations = {name: [each.evaluation for each in seeds] for name, seeds in trained.items()}
    table = Table.of(
        evaluations,
        {variant.name: variant.against for variant in study.variants if variant.name in trained},
        study.by_domain,
    )
    figures = [name for name in (SEMER, FDCER, INTENT_ERROR) if any(name in row.changes for row in table.rows)]
    headings = ["variant", "view", *(FIGURE_NAMES[figure] for figure in figures)]
    grids: dict[str, list[list[str]]] = {}
    for row in table.rows:
        cells = [_cell(row, figure, table.baselines[row.variant] != row.variant) for figure in figures]
        grids.setdefault(f"Domain {row.domain}" if row.domain else study.title, []).append(
            [row.variant, row.view, *cells]
        )
    verdicts = [f"{name}, against {table.baselines[name]}: {said}." for name, said in table.verdicts.items()]
    closeness = {name: seeds[0].closeness for name, seeds in trained.items() if seeds[0].closeness}
    facts = [
        f"Each cell is the error in percent on {table.test_rows:,} test rows, as a mean over {study.seeds} "
        f"seed{'s' * (study.seeds > 1)}; then its relative change from the baseline, with a 95% interval.",
        "The intervals are from resampling test rows, paired. They leave out the spread between seeds.",
        *[SIMULATED_REMARK] * any(row.view == SIMULATED for row in table.rows),
        *(
            f"{name}: pretraining took the cosine of dev's confused words from {each['confused'][0]:.2f} to "
            f"{each['confused'][1]:.2f}, and of random pairs from {each['random'][0]:.2f} to {each['random'][1]:.2f}."
            for name, each in closeness.items()
        ),
    ]

    rows = [
        asdict(row) | {"changes": {name: _finite(asdict(each)) for name, each in row.changes.items()}}
        for row in table.rows
    ]
    write_json(
        folder / RESULTS_FILE,
        {"title": study.title, "seeds": study.seeds, **asdict(table), "rows": rows, "closeness": closeness},
    )
    met = [name for name, said in table.verdicts.items() if said.startswith("met")]
    reason = f"Significantly better on ASR output and no worse on transcripts: {', '.join(met) or 'no variant'}."
    headline = Headline("good" if met else "mixed", study.title, reason, verdicts)
    page = render(
        folder,
        "comparison.html",
        headline,
        f"comparison in {folder.name}",
        facts,
        {"headings": headings, "grids": grids},
    )

    for title, lines in grids.items():
        grid = Grid(*headings, title=title, box=box.SIMPLE_HEAD)
        for line in lines:
            grid.add_row(*line)
        console.print(grid, soft_wrap=False)
    console.print(*facts, "The paper's test:", *(f"  {line}" for line in verdicts), f"Report: {page}", sep="\n")


def _cell(row: Row, figure: str, compared: bool) -> str:
    if (each := row.changes.get(figure)) is None:
        return "-"
    if not compared or math.isinf(each.relative):
        return f"{each.figure:.1f}"
    return f"{each.figure:.1f}  {each.relative:+.1f}% ({each.low:+.1f} to {each.high:+.1f})"


def _finite(numbers: dict[str, float]) -> dict[str, float | None]:
    """A change from no errors at all has no size."""
    return {name: round(number, 3) if math.isfinite(number) else None for name, number in numbers.items()}
