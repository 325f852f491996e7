"""What labelled rows say about ASR releases, in a few sentences."""

from collections.abc import Mapping

from ...schema.corpus.rows import TRANSCRIPT
from ..cases import error_figures
from ..headline import Headline, listed
from ..measures import FIGURE_NAMES
from ..samples import Sample
from ..significance import p_text
from .advice import KEEP, Adviser
from .comparison import SIGNIFICANCE, ReleaseComparison, worse_than_transcripts
from .mishearings import costliest_mishearings

_NAMED = 3


def comparison_headline(samples: Mapping[str, Sample], comparison: ReleaseComparison, adviser: Adviser) -> Headline:
    new, old = comparison.new, comparison.old
    # The fullest figure, unless only the other one is significant.
    significant = [each for each in comparison.differences if each.p_worse < SIGNIFICANCE]
    shown = (significant or comparison.differences)[-1]
    figure, direction = FIGURE_NAMES[shown.figure], "higher" if shown.points >= 0 else "lower"
    size = f"{abs(shown.points):.1f} points {direction}"
    interval = f"95% interval {shown.low:+.1f} to {shown.high:+.1f}"
    interval += f"; one-sided {p_text(shown.p_worse)}" if comparison.worse else ""
    if comparison.paired:
        reason = (
            f"On the {comparison.new_rows:,} utterances that both heard, {figure} is {size} with {new} ({interval})."
        )
    else:
        reason = (
            f"They heard different utterances ({comparison.new_rows:,} and {comparison.old_rows:,}), so each is held "
            f"against its own transcripts: the gap in {figure} is {size} with {new} ({interval})."
        )
    details = []
    if comparison.worse:
        places = [f"{name} (+{count:,})" for name, count in comparison.behind_it.items()][:_NAMED]
        details += [f"The extra errors are greatest in {listed(places)}."] if places else []
        details += _mishearings(samples[new], adviser.card.language)
    if comparison.unpaired_rows:
        details.append(f"Heard by only one of the two, and so not compared: {comparison.unpaired_rows:,} rows.")

    most_harm = max(each.high for each in comparison.differences)
    advice = adviser.advise(samples[TRANSCRIPT], [samples[new]], [new] if comparison.worse else [], most_harm)
    if comparison.worse:
        return Headline("bad", f"{new} is worse than {old}", reason, details, advice)
    title = f"{new} is not significantly worse than {old}"
    return Headline("good" if advice == KEEP else "mixed", title, reason, details, advice)


def survey_headline(samples: Mapping[str, Sample], adviser: Adviser) -> Headline:
    """With no releases named, each is held against its own transcripts."""
    figures = error_figures(case for sample in samples.values() for case in sample.cases)
    transcripts, releases = samples[TRANSCRIPT], [sample for name, sample in samples.items() if name != TRANSCRIPT]
    gaps = {release.name: release.gap(figures[-1]).points for release in releases}
    hurting = sorted(worse_than_transcripts(releases), key=lambda name: -gaps[name])
    most_harm = max((release.gap(figure).estimate.high for release in releases for figure in figures), default=0)
    advice = adviser.advise(transcripts, releases, hurting, most_harm)

    reason = f"On transcripts, {FIGURE_NAMES[figures[-1]]} is {transcripts.error(figures[-1]).value:.1f}%."
    if not releases:
        return Headline("mixed", "Scored on transcripts only", reason, [], advice)
    changes = listed([f"by {gap:+.1f} points with {name}" for name, gap in gaps.items()])
    reason += f" Recognition changes that {changes}."
    if not hurting:
        return Headline(
            "good" if advice == KEEP else "mixed", "No significant harm from ASR errors", reason, [], advice
        )
    details = _mishearings(samples[hurting[0]], adviser.card.language)
    return Headline("mixed", f"ASR errors cost most with {hurting[0]}", reason, details, advice)


def _mishearings(release: Sample, language: str) -> list[str]:
    named = [f"{each} ({each.broke:,} broken)" for each in costliest_mishearings(release.cases, language, _NAMED)]
    return [f"The costliest mishearings by {release.name}: {listed(named)}."] if named else []
