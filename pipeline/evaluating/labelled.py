"""`misheard evaluate` on labelled rows."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from ...evaluation.release_comparison import compare_releases
from ...schema.corpus.layout import corpus_files
from ...schema.corpus.records import read_records
from ...schema.corpus.rows import TRANSCRIPT
from ...schema.corpus.splits import TEST
from ...schema.corpus.utterance import Utterance
from ...schema.errors import InputError
from ...schema.findings import Findings
from ...schema.storage.model_card import TRAINED_ROWS_FILE
from ...schema.storage.trained_rows import TrainedRows
from ...schema.text.words import words
from ..report.remarks import hypothesis_remarks, overlap_remark
from .folder import EvaluationFolder
from .job import SIGNIFICANCE, Conclusion, EvaluationJob


@dataclass(frozen=True)
class CorpusRows:
    offered: list[tuple[int, Utterance]]  # with their lines
    trained: list[Utterance]  # of any split
    spare: list[Utterance]  # those that are not scored
    notes: list[str]


def read_rows(job: EvaluationJob) -> CorpusRows:
    """Every fault shows here, before TensorFlow is imported."""
    findings = Findings()
    files = corpus_files(job.corpus, findings)
    records = list(read_records(files, job.columns, findings))
    findings.raise_faults()
    trained_rows = TrainedRows((job.model_dir / TRAINED_ROWS_FILE).read_bytes(), job.card.language)
    rows, heard, scored = CorpusRows([], [], [], findings.notes), set[str](), 0
    for record in records:
        if trained := record.utterance in trained_rows:
            rows.trained.append(record.utterance)
        if offered := TEST not in files or record.split == TEST:
            rows.offered.append((record.line, record.utterance))
        if offered and not trained:
            heard.update(record.utterance.by_release())
            scored += 1
        else:
            rows.spare.append(record.utterance)
    if not scored:
        raise InputError(f"{job.corpus}: the model was trained on all {len(rows.offered):,} rows, so none can test it")
    job.require_releases(heard)
    if len({line for line, _ in rows.offered}) < len(rows.offered):
        # A view finds its transcript by the line, which rows of several files can share.
        rows.offered[:] = enumerate((utterance for _, utterance in rows.offered), 1)
        rows.notes.append("Rows are numbered in the order read, since they come from several files.")
    return rows


def score(job: EvaluationJob, rows: CorpusRows, folder: EvaluationFolder) -> None:
    from ...components.evaluator.tfma_job import evaluate_here

    evaluate_here(rows.offered, job.model_dir, job.card.language, folder.tfma.resolve())


def conclude(job: EvaluationJob, rows: CorpusRows, folder: EvaluationFolder) -> Conclusion:
    from ...components.evaluator.tfma_job import read_left_out, read_slices
    from ..report.evaluation import SLOT, Evaluation
    from ..report.page import write_page
    from .release_verdict import comparison_headline, survey_headline

    slices, left_out = read_slices(folder.tfma.resolve()), read_left_out(folder.tfma)
    evaluation, comparison = Evaluation(folder.tfma, slices, job.card.language), None
    if job.releases:
        new, old = (evaluation.cases[release] for release in job.releases)
        comparison = compare_releases(new, old, SIGNIFICANCE)
        headline = comparison_headline(evaluation, comparison, job.card, rows.spare)
    else:
        headline = survey_headline(evaluation, job.card, rows.spare)

    scored = evaluation.cases[TRANSCRIPT]
    counted = f"Scored {len(scored):,} rows. Left out, because the model was trained on them: {left_out:,}."
    facts = [counted, *rows.notes]
    if rows.trained:
        sentences = _sentences(rows.trained, job.card.language)
        facts.append(overlap_remark(sum(case.said in sentences for case in scored), len(scored)))
    facts += hypothesis_remarks(job.card.hypothesis_lists, job.card.simulated_lists)
    write_page(folder.path, evaluation, headline, job.subject, facts, comparison=comparison)

    releases = {
        release: {
            "mishearings": evaluation.mishearings(release).to_dict("records"),
            **{f"{by}s": evaluation.hurt_most(release, by).to_dict("index") for by in ("domain", "intent", SLOT)},
        }
        for release in evaluation.releases
    }
    figures = {
        "rows": len(scored),
        "left_out": left_out,
        "comparison": comparison and asdict(comparison),
        "releases": releases,
        "slices": slices,
    }
    worse = bool(comparison and comparison.worse)
    return Conclusion(folder, headline, [counted, *rows.notes], figures, worse)


def _sentences(rows: Sequence[Utterance], language: str) -> set[tuple[str, ...]]:
    return {tuple(words(row.transcript, language)) for row in rows}
