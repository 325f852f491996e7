"""What unlabelled logs say about ASR releases, in a few sentences."""

from collections.abc import Iterator, Sequence

from ...schema.corpus.logs import UNNAMED_RELEASE
from ..headline import Advice, Headline, listed
from .advice import Adviser
from .drift import INTENTS, NEW_WORDS, Drift

_NO_LABELS = "Without labels, a change in what people say looks the same as a change in the recogniser."


def drift_headline(drifts: Sequence[Drift], adviser: Adviser) -> Headline:
    if not any(drift.before for drift in drifts):
        reason = "The run folder no longer holds the served model's answers on its test split."
        advice = Advice(False, "Name two releases of the logs with --release and --against.")
        return Headline("mixed", "Nothing to compare with", reason, [], advice)
    moved = [drift for drift in drifts if drift.drifted]
    names = listed([drift.now.name for drift in moved or drifts])
    label = f"Transcribe and label a few hundred requests of {names}, and evaluate those to measure accuracy."
    if not moved:
        pairs = [f"{drift.now.name} and {drift.before.name}" for drift in drifts if drift.before]
        reason = f"Nothing measured differs by a sizeable and significant amount between {', or between '.join(pairs)}."
        few = ["There are too few requests to show a modest change."] * any(drift.too_small for drift in drifts)
        advice = Advice(False, f"Logs cannot show whether the answers are right. {label}")
        return Headline("mixed" if few else "good", "No drift found", reason, few, advice)

    reason = " ".join(
        f"{drift.now.name} differs from {drift.before.name} in {listed(drift.drifted)}."
        for drift in moved
        if drift.before
    )
    worse, advice = [drift.now.name for drift in moved if drift.abstains_more], Advice(False, label)
    # Lines that name no release cannot be named in a config either.
    if retraining := adviser.retraining([name for name in worse if name != UNNAMED_RELEASE]):
        advice = Advice(True, f"{label} {retraining.text}", retraining.config)
    title = f"The model abstains more on {listed(worse)}" if worse else f"Drift in {names}"
    details = [sentence for drift in moved for sentence in _movements(drift)]
    return Headline("bad" if worse else "mixed", title, reason, [*details, _NO_LABELS], advice)


def _movements(drift: Drift) -> Iterator[str]:
    if INTENTS in drift.drifted:
        intent = drift.intents[0]
        shares = " to ".join(f"{profile.share(INTENTS, intent):.1f}%" for profile in drift.profiles)
        yield f"In {drift.now.name}, the intent that moved most is {intent}, from {shares}."
    if NEW_WORDS in drift.drifted and (new_words := [f'"{word}"' for word in drift.new_words]):
        yield f"The commonest new words in {drift.now.name}: {listed(new_words[:5])}."
