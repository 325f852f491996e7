"""What to do after an evaluation: keep the model, retrain it with these settings, or find out more."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from ...schema.corpus.utterance import Utterance
from ...schema.storage.model_card import ModelCard
from ...schema.text.words import words
from ...speech.alignment import word_error_rate
from ..cases import error_figures
from ..headline import Advice, listed
from ..measures import FIGURE_NAMES, INTENT_ERROR
from ..samples import Sample
from .comparison import worse_than_transcripts

# To keep a model, the rows must rule out more harm than this, in points, and more errors or abstentions, in percent.
_MARGIN, _MOST_ERROR = 3, 30
KEEP = Advice(False, f"Keep the model: these rows show that the difference costs it under {_MARGIN} points.")

_FLOORS = [step / 20 for step in range(10, 0, -1)]
# A floor should drop only lists that are mostly wrong, few of any release's, and enough of them to judge by.
_LEAST_WORD_ERROR, _MOST_DROPPED, _LEAST_DROPPED = 0.5, 0.1, 20
# A model has hardly learnt from a release when its floor dropped more than this of it.
_MOST_UNDER_FLOOR = 0.25


@dataclass(frozen=True)
class Adviser:
    card: ModelCard
    unscored_rows: Sequence[Utterance] = ()  # no setting is chosen on any others
    tested: Mapping[str, float] = field(default_factory=dict)  # the figures on the transcripts of its own test split

    def advise(self, transcripts: Sample, releases: Sequence[Sample], worse: Sequence[str], most_harm: float) -> Advice:
        """`worse` names the releases that did significant harm. `most_harm` is the top of the harm's 95% interval."""
        faults = self._faults_on_transcripts(transcripts)
        if retraining := self.retraining(list(dict.fromkeys([*worse, *worse_than_transcripts(releases)]))):
            return Advice(True, " ".join([*faults, retraining.text]), retraining.config)
        if faults:
            return Advice(True, " ".join(faults))
        if not releases:
            return Advice(False, "To see what ASR errors cost, add recogniser output with `misheard transcribe`.")
        errors = {sample.name: sample.error(INTENT_ERROR) for sample in (transcripts, *releases)}
        if hurting := worse or [release.name for release in releases if errors[release.name].value > _MOST_ERROR]:
            return Advice(
                False,
                f"Retraining on the same data will not mend the errors with {listed(hurting)}. Add training rows "
                "for what is hurt most, or have the recogniser fix the costliest mishearings.",
            )
        # The errors count an abstention as its best guess, which the caller never gets.
        for sample in (transcripts, *releases):
            if (share := 100 * fmean(case.answer.abstain for case in sample.cases)) > _MOST_ERROR:
                return Advice(
                    False,
                    f'The model abstains on {share:.0f}% of the rows of "{sample.name}". '
                    "Add rows like these to the train and dev splits.",
                )
        if most_harm > _MARGIN:
            doubt = f"a loss of {most_harm:.1f} points"
        elif (most_error := max(error.high for error in errors.values())) > _MOST_ERROR:
            doubt = f"an intent error of {most_error:.0f}%"
        else:
            return KEEP
        return Advice(
            False, f"These rows cannot rule out {doubt}. Label more, of different sentences, before deciding."
        )

    def retraining(self, hurting: Sequence[str]) -> Advice | None:
        """The settings that would teach the model those of these releases that it lacks, if there are any."""
        card = self.card
        if not (lacking := [release for release in hurting if _hardly_learnt(card.hypothesis_lists.get(release, {}))]):
            return None
        releases, current = sorted({*learnt_releases(card), *lacking}), card.settings["augmentation"]
        floor, why = _floor(releases, self.unscored_rows, current["confidence_floor"], card.language)
        available = {hypothesis.release for row in self.unscored_rows for hypothesis in row.asr}
        text = f"Retrain with {listed(lacking)}: the model has learnt little or nothing from its output."
        if absent := [release for release in lacking if release not in available]:
            text += f" First add labelled rows heard by {listed(absent)} to the training corpus."
        section = current | {"enabled": True, "releases": releases, "confidence_floor": floor}
        # JSON is YAML too, and its quotes keep a release such as 1.10 text.
        lines = "".join(f"  {key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in section.items())
        text += f" {why} Put this in your config, and train into the same run folder:"
        return Advice(True, text, f"augmentation:\n{lines}")

    def _faults_on_transcripts(self, transcripts: Sample) -> list[str]:
        faults, known = [], set(self.card.intents)
        intents = Counter(case.utterance.intent for case in transcripts.cases if case.utterance.intent not in known)
        if intents:
            named = listed([f'"{intent}"' for intent, _ in intents.most_common(3)])
            faults.append(f"Rows of intents that the model never learnt, such as {named}: {intents.total():,}.")
        for figure in error_figures(transcripts.cases):
            error = transcripts.error(figure)
            fault = f"Even on transcripts, {FIGURE_NAMES[figure]} is {error.value:.1f}%"
            if figure in self.tested and error.low > self.tested[figure] + _MARGIN:
                faults.append(f"{fault}, against {self.tested[figure]:.1f}% on the model's own test split.")
            elif error.value > _MOST_ERROR:
                faults.append(f"{fault}.")
        return faults and [*faults, "Check the labels, add rows like these to the training corpus, and retrain."]


def learnt_releases(card: ModelCard) -> list[str]:
    return [release for release, lists in card.hypothesis_lists.items() if lists.get("used")]


def _hardly_learnt(lists: dict[str, int]) -> bool:
    return not lists.get("used") or lists.get("under_floor", 0) > _MOST_UNDER_FLOOR * sum(lists.values())


def _floor(releases: list[str], rows: Sequence[Utterance], current: float, language: str) -> tuple[float, str]:
    heard: dict[str, list[tuple[float, str, str]]] = {}
    for row in rows:
        for release, (best, *_) in row.by_release().items():
            if release in releases and best.confidence is not None:
                heard.setdefault(release, []).append((best.confidence, row.transcript, best.text))
    if not heard:
        return current, "The confidence floor stays as it is: there are no unscored rows with confidences to set it by."

    def dropped(floor: float) -> list[tuple[str, str]] | None:
        under = [[(said, text) for confidence, said, text in lists if confidence <= floor] for lists in heard.values()]
        too_many = any(len(few) > _MOST_DROPPED * len(lists) for few, lists in zip(under, heard.values(), strict=True))
        return None if too_many else [pair for few in under for pair in few]

    basis = f"{sum(map(len, heard.values())):,} best hypotheses in rows that were not scored"
    for floor in _FLOORS:
        if (pairs := dropped(floor)) and len(pairs) >= _LEAST_DROPPED:
            rate = word_error_rate((words(said, language), words(text, language)) for said, text in pairs)
            if rate >= _LEAST_WORD_ERROR:
                drops = f"drops {len(pairs):,} of the {basis}; their word error is {rate:.0%}"
                return floor, f"A confidence floor of {floor:g} {drops}."
    if dropped(current) is None:
        return 0.0, f"The present confidence floor drops too much of a release, going by the {basis}."
    return current, f"The confidence floor stays as it is: the {basis} show no better one."
