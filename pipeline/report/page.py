"""Writes report.html: one file, with no script and nothing to fetch."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import jinja2

from ...evaluation.cases import word_error
from ...evaluation.harm import slot_errors
from ...evaluation.headline import Headline
from ...evaluation.measures import FIGURE_NAMES
from ...evaluation.releases.mishearings import aligned_pairs
from ...evaluation.significance import p_text
from ...evaluation.slicing import DOMAIN, INTENT, SLOT
from ...schema.corpus.rows import TRANSCRIPT
from ...schema.storage.atomic_writes import write_text
from ...schema.storage.run_folder import ERRORS_FILE, REPORT_FILE
from .canvas import colours_of
from .errors_csv import errors_csv
from .evaluation import Evaluation, slots_text
from .remarks import figures_shown

_HARMS_SHOWN = 6


def write_page(
    folder: Path, evaluation: Evaluation, headline: Headline, subject: str, facts: Sequence[str], **tables: Any
) -> Path:
    """Also writes the errors. `facts` say what happened to the data; `tables` are the gate's or the releases' tests."""
    failures = evaluation.failures()
    write_text(folder / ERRORS_FILE, errors_csv(failures))
    figure = evaluation.figures[-1]
    gaps = {release: evaluation.samples[release].gap(figure).points for release in evaluation.releases}
    context = {
        "evaluation": evaluation,
        "charts": evaluation.charts,
        "colours": colours_of(evaluation.cases),
        "figures": figures_shown(evaluation.views),
        "estimates": {figure: evaluation.estimates(figure) for figure in evaluation.figures},
        "word_errors": {release: word_error(evaluation.cases[release]) for release in evaluation.releases},
        "releases": [_release(evaluation, name, gaps[name]) for name in sorted(gaps, key=lambda name: -gaps[name])],
        "failures": len(failures),
        "errors_file": ERRORS_FILE,
        "comparison": None,
        "gate": [],
    }
    return render(folder, "evaluation.html", headline, subject, facts, context | tables)


def render(
    folder: Path, template: str, headline: Headline, subject: str, facts: Sequence[str], context: Mapping[str, Any]
) -> Path:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"n": "{:,.0f}".format, "f": "{:.1f}".format, "signed": "{:+.1f}".format, "p": p_text}
    environment.filters |= {"slots": slots_text, "aligned_pairs": aligned_pairs}
    environment.globals |= {"FIGURE_NAMES": FIGURE_NAMES, "TRANSCRIPT": TRANSCRIPT}
    page = environment.get_template(template).render(
        context, headline=headline, subject=subject, facts=facts, written=datetime.now()
    )
    write_text(folder / REPORT_FILE, page)
    return folder / REPORT_FILE


def _release(evaluation: Evaluation, name: str, gap: float) -> dict[str, Any]:
    hurt = {by: [harm for harm in evaluation.harms(name, by) if harm.extra > 0] for by in (DOMAIN, INTENT, SLOT)}
    return {
        "name": name,
        "gap": gap,
        "broke": sum(case.gap() > 0 for case in evaluation.cases[name]),
        "harms": {by: harms[:_HARMS_SHOWN] for by, harms in hurt.items() if harms},
        "mishearings": evaluation.costliest(name),
        "slot_errors": slot_errors(evaluation.cases[name], evaluation.language),
    }
