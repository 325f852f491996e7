"""Saves a study's results as a page and as JSON."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path

from ...evaluation.headline import Headline
from ...evaluation.measures import FIGURE_NAMES
from ...evaluation.success import SUCCESS_TEST
from ...evaluation.variants.bootstrap import COMPARED_FIGURES
from ...evaluation.variants.comparison import StudyResults, VariantFigures
from ...schema.corpus.utterance import SIMULATED
from ...schema.storage.atomic_writes import write_json
from ..report.page import render
from ..report.remarks import SIMULATED_REMARK
from .study import Study
from .trials import Trial

RESULTS_FILE = "comparison.json"


@dataclass(frozen=True)
class StudyReport:
    page: Path
    headline: Headline
    headings: list[str]
    tables: dict[str, list[list[str]]]  # by title
    facts: list[str]


def publish(study: Study, trials: list[Trial], folder: Path) -> StudyReport:
    names = dict.fromkeys(each.variant for each in trials)
    results = StudyResults.of(
        {name: [each.evaluation for each in trials if each.variant == name] for name in names},
        {variant.name: variant.against for variant in study.variants if variant.name in names},
        study.by_domain,
        str(trials[0].job.config.language),
    )
    closeness = {each.variant: each.closeness for each in trials[: len(names)] if each.closeness}
    rows = [
        asdict(row) | {"changes": {name: _finite(asdict(each)) for name, each in row.changes.items()}}
        for row in results.rows
    ]
    verdicts = {name: str(success) for name, success in results.verdicts.items()}
    stored = {"title": study.title, "seeds": study.seeds, **vars(results), "rows": rows, "verdicts": verdicts}
    write_json(folder / RESULTS_FILE, stored | {"closeness": closeness})

    figures = [name for name in COMPARED_FIGURES if any(name in row.changes for row in results.rows)]
    headings = ["variant", "view", *(FIGURE_NAMES[figure] for figure in figures)]
    tables: dict[str, list[list[str]]] = {}
    for row in results.rows:
        cells = [_cell(row, figure, results.baselines[row.variant] != row.variant) for figure in figures]
        title = f"Domain {row.domain}" if row.domain else study.title
        tables.setdefault(title, []).append([row.variant, row.view, *cells])
    facts = [
        f"Each cell is the error in percent on {results.test_rows:,} test rows, as a mean over {study.seeds} "
        f"seed{'s' * (study.seeds > 1)}; then its relative change from the baseline, with a 95% interval.",
        "The intervals resample test sentences, each with its copies. They leave out the variation between seeds.",
        *[SIMULATED_REMARK] * any(row.view == SIMULATED for row in results.rows),
        *(
            f"{name}: pretraining took the cosine of dev's confused words from {each['confused'][0]:.2f} to "
            f"{each['confused'][1]:.2f}, and of random pairs from {each['random'][0]:.2f} to {each['random'][1]:.2f}."
            for name, each in closeness.items()
        ),
    ]
    met = [name for name, success in results.verdicts.items() if success.met]
    details = [f"{name}, against {results.baselines[name]}: {said}." for name, said in verdicts.items()]
    reason = f"{SUCCESS_TEST}: {', '.join(met) or 'no variant'}."
    headline = Headline("good" if met else "mixed", study.title, reason, details)
    context = {"headings": headings, "tables": tables}
    page = render(folder, "comparison.html", headline, f"comparison in {folder.name}", facts, context)
    return StudyReport(page, headline, headings, tables, facts)


def _cell(row: VariantFigures, figure: str, compared: bool) -> str:
    if (each := row.changes.get(figure)) is None:
        return "-"
    if not compared or math.isinf(each.relative):
        return f"{each.figure:.1f}"
    return f"{each.figure:.1f}  {each.relative:+.1f}% ({each.low:+.1f} to {each.high:+.1f})"


def _finite(numbers: dict[str, float]) -> dict[str, float | None]:
    """A change from no errors at all has no size."""
    return {name: round(number, 3) if math.isfinite(number) else None for name, number in numbers.items()}
