"""What an evaluation says about ASR releases, in a few sentences."""

from collections.abc import Sequence

from ...evaluation.advice import Advice, advise, listed
from ...evaluation.gate import ENOUGH_ROWS
from ...evaluation.measures import FIGURE_NAMES
from ...evaluation.outcomes import CANDIDATE
from ...evaluation.release_comparison import ReleaseComparison, gap_rate, worse_than_transcripts
from ...evaluation.significance import p_text
from ...schema.corpus.rows import TRANSCRIPT
from ...schema.corpus.utterance import Utterance
from ...schema.storage.model_card import ModelCard
from ..report.evaluation import Evaluation
from ..report.headline import Headline
from ..report.remarks import program
from .job import SIGNIFICANCE

_NAMED = 3


def comparison_headline(
    evaluation: Evaluation, comparison: ReleaseComparison, card: ModelCard, spare_rows: Sequence[Utterance]
) -> Headline:
    new, old = comparison.new, comparison.old
    # The fullest figure, unless only the other one is significant.
    significant = [each for each in comparison.differences if each.p_worse < SIGNIFICANCE]
    shown = (significant or comparison.differences)[-1]
    figure, direction = FIGURE_NAMES[shown.figure], "higher" if shown.points >= 0 else "lower"
    size = f"{abs(shown.points):.1f} points {direction}"
    ground = f"95% interval {shown.low:+.1f} to {shown.high:+.1f}"
    ground += f"; one-sided {p_text(shown.p_worse)}" if comparison.worse else ""
    if comparison.paired:
        reason = f"On the {comparison.new_rows:,} utterances that both heard, {figure} is {size} with {new} ({ground})."
    else:
        reason = (
            f"They heard different utterances ({comparison.new_rows:,} and {comparison.old_rows:,}), so each is held "
            f"against its own transcripts: the gap in {figure} is {size} with {new} ({ground})."
        )
    details = []
    if comparison.worse:
        places = [f"{name} (+{count:,})" for name, count in comparison.behind_it.items()][:_NAMED]
        details += [f"The extra errors are greatest in {listed(places)}."] if places else []
        details += _mishearings(evaluation, new)
    if comparison.unpaired_rows:
        details.append(f"Heard by only one of the two, and so not compared: {comparison.unpaired_rows:,} rows.")
    if (few := min(comparison.new_rows, comparison.old_rows) < ENOUGH_ROWS) and not comparison.worse:
        details.append("These are too few rows to tell releases a few points apart.")

    advice = advise(card, [new] if comparison.worse else [], spare_rows)
    if comparison.worse:
        return Headline("bad", f"{new} is worse than {old}", reason, details, advice)
    return Headline("mixed" if few else "good", f"{new} is not significantly worse than {old}", reason, details, advice)


def survey_headline(evaluation: Evaluation, card: ModelCard, spare_rows: Sequence[Utterance]) -> Headline:
    """With no releases named, each is held against its own transcripts."""
    figure, releases = evaluation.figures[-1], {release: evaluation.cases[release] for release in evaluation.releases}
    reason = f"On transcripts, {FIGURE_NAMES[figure]} is {evaluation.views[TRANSCRIPT][CANDIDATE][figure]:.1f}%."
    details = []
    if few := [view for view, cases in evaluation.cases.items() if len(cases) < ENOUGH_ROWS]:
        details.append(f"There are too few rows to see differences of a few points on {listed(few)}.")
    if not releases:
        advice = Advice(False, f"To see what ASR errors cost, add recogniser output with {program()} transcribe.")
        return Headline("mixed", "Scored on transcripts only", reason, details, advice)

    gaps = {release: gap_rate(cases, figure).points for release, cases in releases.items()}
    changes = [f"by {gap:+.1f} points with {release}" for release, gap in gaps.items()]
    reason += f" Recognition changes that {listed(changes)}."
    hurting = sorted(worse_than_transcripts(releases, SIGNIFICANCE), key=lambda release: -gaps[release])
    advice = advise(card, hurting, spare_rows)
    if not hurting:
        return Headline("mixed" if few else "good", "No significant harm from ASR errors", reason, details, advice)
    details = [*_mishearings(evaluation, hurting[0]), *details]
    return Headline("mixed", f"ASR errors cost most with {hurting[0]}", reason, details, advice)


def _mishearings(evaluation: Evaluation, release: str) -> list[str]:
    named = [f"{each} ({each.broke:,} broken)" for each in evaluation.costliest(release)[:_NAMED]]
    return [f"The costliest mishearings by {release}: {listed(named)}."] if named else []
