"""A linear model that trains in seconds and answers as a pushed one does, for benchmarks that need many models."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

import numpy as np
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.pipeline import make_pipeline

from misheard.schema.answer import Answer, FoundSlot, RankedIntent
from misheard.schema.corpus.utterance import Utterance
from misheard.schema.text.words import Word, locate_words, words

_ABSTAIN_UNDER = 0.5


class StandIn:
    def __init__(self, rows: Sequence[Utterance], seed: int, language: str) -> None:
        self._language = language
        self._domains = {row.intent: row.domain for row in rows}

        # Stopped early, since linear models that have converged are the same for every seed.
        linear = partial(SGDClassifier, alpha=0.05 / len(rows), tol=None, random_state=seed)
        vectoriser = TfidfVectorizer(tokenizer=lambda text: words(text, language), token_pattern=None)
        self._intents = make_pipeline(vectoriser, linear("log_loss", max_iter=4))
        self._intents.fit([row.transcript for row in rows], [row.intent for row in rows])

        located = [locate_words(row.transcript, language) for row in rows]
        tags = [
            next((slot.name for slot in row.slots if slot.start <= word.start < slot.end), "")
            for row, said in zip(rows, located, strict=True)
            for word in said
        ]
        tagger = linear("hinge", max_iter=2, learning_rate="constant", eta0=0.2, average=True)
        self._tagger = make_pipeline(FeatureHasher(2**16, input_type="string"), tagger)
        self._has_slots = any(tags)
        if self._has_slots:
            self._tagger.fit([window for said in located for window in _windows(said)], tags)

    def answer(self, texts: Sequence[str]) -> list[Answer]:
        located = [locate_words(text, self._language) for text in texts]
        windows = [window for said in located for window in _windows(said)]
        tags = iter(self._tagger.predict(windows).tolist() if self._has_slots else [""] * len(windows))
        intents, answers = self._intents.classes_.tolist(), []
        for text, said, probabilities in zip(texts, located, self._intents.predict_proba(texts), strict=True):
            best, *others = (
                RankedIntent(self._domains[intents[place]], intents[place], float(probabilities[place]))
                for place in np.argsort(-probabilities)[:3]
            )
            slots = tuple(_slots(text, [(next(tags), word) for word in said]))
            abstain = best.confidence < _ABSTAIN_UNDER
            answers.append(Answer(best.domain, best.intent, best.confidence, abstain, slots, tuple(others), False))
        return answers


def _windows(said: Sequence[Word]) -> Iterator[list[str]]:
    padded = ["", "", *(word.text for word in said), "", ""]
    for start in range(len(said)):
        yield [f"{place} {word}" for place, word in enumerate(padded[start : start + 5])]


def _slots(text: str, tagged: list[tuple[str, Word]]) -> Iterator[FoundSlot]:
    for name, run in groupby(tagged, key=lambda pair: pair[0]):
        if name:
            span = [word for _, word in run]
            value = text[span[0].start : span[-1].end]
            yield FoundSlot(name, value, span[0].start, span[-1].end, value)
