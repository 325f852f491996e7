"""What to do about releases that hurt: keep the model, or retrain it with these settings."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from ..schema.corpus.utterance import Utterance
from ..schema.storage.model_card import ModelCard
from ..schema.text.words import words
from ..speech.alignment import word_error_rate

_FLOORS = [step / 20 for step in range(10, 0, -1)]
# A floor should drop only lists that are mostly wrong, few of any release's, and enough of them to judge by.
_GARBLED, _MOST_DROPPED, _LEAST_DROPPED = 0.5, 0.1, 20
# A model has hardly learnt from a release when its floor dropped more than this of it.
_STARVED = 0.25


@dataclass(frozen=True)
class Advice:
    retrain: bool
    text: str
    config: str = ""  # YAML


def learnt_releases(card: ModelCard) -> list[str]:
    return [release for release, lists in card.hypothesis_lists.items() if lists.get("used")]


def advise(card: ModelCard, hurting: Sequence[str], spare_rows: Sequence[Utterance]) -> Advice:
    """`spare_rows` are rows that were not scored. No setting is chosen on any others."""
    if not hurting:
        return Advice(False, "Keep the model: these rows give no reason to retrain.")
    lacking = [release for release in hurting if _starved(card.hypothesis_lists.get(release, {}))]
    if not lacking:
        return Advice(
            False,
            f"Keep the model: it has already learnt from {listed(hurting)}, so the same data would give the same "
            "result. To do better, add training rows for what is hurt most, or have the recogniser fix the costliest "
            "mishearings.",
        )
    releases, current = sorted({*learnt_releases(card), *lacking}), card.settings["augmentation"]
    floor, why = _floor(releases, spare_rows, current["confidence_floor"], card.language)
    in_spare_rows = {hypothesis.release for row in spare_rows for hypothesis in row.asr}
    text = f"Retrain with {listed(lacking)}: the model has learnt little or nothing from its output."
    if absent := [release for release in lacking if release not in in_spare_rows]:
        text += f" First add labelled rows heard by {listed(absent)} to the training corpus."
    section = current | {"enabled": True, "releases": releases, "confidence_floor": floor}
    # JSON is YAML too, and its quotes keep a release such as 1.10 text.
    lines = "".join(f"  {key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in section.items())
    text += f" {why} Put this in your config, and train into the same run folder:"
    return Advice(True, text, f"augmentation:\n{lines}")


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def _starved(lists: dict[str, int]) -> bool:
    return not lists.get("used") or lists.get("under_floor", 0) > _STARVED * sum(lists.values())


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
            if rate >= _GARBLED:
                drops = f"drops {len(pairs):,} of the {basis}; their word error is {rate:.0%}"
                return floor, f"A confidence floor of {floor:g} {drops}."
    if dropped(current) is None:
        return 0.0, f"The present confidence floor drops too much of a release, going by the {basis}."
    return current, f"The confidence floor stays as it is: the {basis} show no better one."
