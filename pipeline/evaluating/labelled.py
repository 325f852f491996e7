"""`misheard evaluate` on labelled rows."""

from contextlib import suppress
from dataclasses import asdict, dataclass

from ...evaluation.releases.advice import Adviser
from ...evaluation.releases.comparison import compare_releases
from ...evaluation.releases.labelled_headlines import comparison_headline, survey_headline
from ...evaluation.slicing import DOMAIN, INTENT, SLOT
from ...schema.corpus.layout import corpus_files
from ...schema.corpus.records import read_records
from ...schema.corpus.rows import TRANSCRIPT
from ...schema.corpus.splits import TEST
from ...schema.corpus.utterance import Utterance
from ...schema.errors import InputError
from ...schema.findings import Findings
from ...schema.storage.stored_json import read_object
from ..report.remarks import hypothesis_remarks, overlap_remark, view_rows
from .folder import EvaluationFolder
from .job import Conclusion, EvaluationJob
from .training_rows import TrainingRows


@dataclass(frozen=True)
class DividedCorpus:
    scored: list[tuple[int, Utterance]]  # with their lines
    unscored: list[Utterance]
    left_out: int  # those of the unscored that would have been scored, had the model not been trained on them
    remarks: list[str]


def read_corpus(job: EvaluationJob) -> DividedCorpus:
    """Every fault shows here, before anything is written."""
    findings = Findings()
    files = corpus_files(job.corpus, findings)
    records = list(read_records(files, job.columns, findings))
    findings.raise_faults()
    offered = [record for record in records if TEST not in files or record.split == TEST]
    job.require_releases({hypothesis.release for record in offered for hypothesis in record.utterance.asr})

    training = TrainingRows(job)
    training.require_known([record.utterance for record in offered])
    scored, unscored = [], [record.utterance for record in records if TEST in files and record.split != TEST]
    for record in offered:
        row = record.utterance
        # A test split's ids say that its rows are other utterances than train's, and the gate takes them so too.
        if row in (training.by_id if TEST in files and row.id is not None else training):
            unscored.append(row)
        else:
            scored.append((record.line, row))
    if not scored:
        raise InputError(f"{job.corpus}: the model was trained on all {len(offered):,} rows, so none can test it")
    job.require_releases({hypothesis.release for _, row in scored for hypothesis in row.asr})

    left_out = len(offered) - len(scored)
    remarks = [f"Scored {len(scored):,} rows. Left out, because the model was trained on them: {left_out:,}."]
    if repeated := sum(training.has_sentence(row) for _, row in scored):
        remarks.append(overlap_remark(repeated, len(scored)))
    if len({line for line, _ in scored}) < len(scored):
        # A view finds its transcript by the line, which rows of several files can share.
        scored = list(enumerate((row for _, row in scored), 1))
        remarks.append("Rows are numbered in the order read, since they come from several files.")
    return DividedCorpus(scored, unscored, left_out, remarks + findings.notes)


def score(job: EvaluationJob, corpus: DividedCorpus, folder: EvaluationFolder) -> None:
    from ...components.evaluator.tfma_job import evaluate_here

    evaluate_here(corpus.scored, job.model_dir, job.card.language, folder.tfma.resolve())


def conclude(job: EvaluationJob, corpus: DividedCorpus, folder: EvaluationFolder) -> Conclusion:
    from ...components.evaluator.tfma_job import read_slices
    from ..report.evaluation import Evaluation
    from ..report.page import write_page

    slices = read_slices(folder.tfma.resolve())
    evaluation, comparison = Evaluation(folder.tfma, slices, job.card.language), None
    adviser = Adviser(job.card, corpus.unscored, _tested(job))
    if job.releases:
        comparison = compare_releases(*(evaluation.samples[release] for release in job.releases))
        headline = comparison_headline(evaluation.samples, comparison, adviser)
    else:
        headline = survey_headline(evaluation.samples, adviser)
    facts = [*corpus.remarks, *hypothesis_remarks(job.card.hypothesis_lists, job.card.simulated_lists)]
    write_page(folder.path, evaluation, headline, job.subject, facts, comparison=comparison)

    releases = {
        release: {
            "mishearings": evaluation.mishearings(release).to_dict("records"),
            **{f"{by}s": evaluation.hurt_most(release, by).to_dict("index") for by in (DOMAIN, INTENT, SLOT)},
        }
        for release in evaluation.releases
    }
    figures = {
        "rows": len(corpus.scored),
        "left_out": corpus.left_out,
        "comparison": comparison and asdict(comparison),
        "releases": releases,
        "slices": slices,
    }
    return Conclusion(folder, headline, corpus.remarks, figures, bool(comparison and comparison.worse))


def _tested(job: EvaluationJob) -> dict[str, float]:
    """The served model's figures on the transcripts of its test split, if the last training scored it."""
    with suppress(InputError, OSError):
        result = read_object(job.run.result, "model", "slices", "served_model_id")
        return view_rows(result["slices"]).get(TRANSCRIPT, {}).get(job.role_in(result) or "", {})
    return {}
