"""Whether there is reason enough to put a candidate in the place of a heard slot value, in the graph.

Its constants were chosen on dev splits and lists of real names with `benchmarks.trust`, to change at most 1 in 200
rightly heard values.
"""

from typing import NamedTuple

import tensorflow as tf

from ...schema.features import UNKNOWN_CONFIDENCE
from ...schema.request import HYPOTHESES
from ...speech.word_classes import LANGUAGES
from .similarity import ChangedWords, Difference, compare
from .sounds import Sounds
from .value_index import Lists

# The odds of the hypotheses that speak against the heard words, as a share of the odds of those that have them.
_LEAST_ODDS = 0.4
_SURE_CONFIDENCE = 0.75  # some recognisers give every hypothesis nearly the best one's confidence
# Where confidences are missing. One lower hypothesis is then too little against the best, and two are enough.
_USUAL_CONFIDENCE, _DECAY_BY_RANK = 0.65, 0.75
# The least similarity: where the recogniser gives evidence, and for a word that it split, with doubt and without.
_WITH_EVIDENCE, _DOUBTED_SPLIT, _SPLIT = 0.5, 0.7, 0.8
# A non-word may be a rare name. That is less likely the longer its match, and the commoner the candidate.
_NON_WORD, _PER_PHONE, _PER_ZIPF = 1.24, 0.025, 0.06
_LEAST_SYLLABLES = 4  # and one more if a sound is of another group


class Evidence(NamedTuple):
    """For each pair of a heard value and a candidate. Any one of the first three is enough, if it is `allowed`."""

    same_sounds: tf.Tensor
    unlikely_words: tf.Tensor  # a non-word, or words that are the parts of one, and the candidate is close
    in_lower_hypotheses: tf.Tensor
    similarity: tf.Tensor
    allowed: tf.Tensor
    real_words_allowed: tf.Tensor

    @classmethod
    def of(cls, heard: tf.Tensor, candidates: tf.Tensor, row: tf.Tensor, lists: Lists, sounds: Sounds) -> "Evidence":
        """`row` is each pair's request."""
        difference, changed = compare(heard, candidates, sounds)
        in_lower, doubted = _from_recogniser(changed, row, lists)
        # Beside a number, every word counts: "quarter to" and "quarter past", "five miles" and "five minutes".
        real_words = difference.allowed & ~difference.has_number & (sounds.language in LANGUAGES)
        # Recognisers waver between "meeting" and "meetings" even when they are right.
        other_word = real_words & ~difference.other_ending
        split_word = other_word & (difference.extra_words > 0) & (difference.heard_zipf > 0) & difference.same_onset
        split_word &= difference.similarity >= tf.where(doubted, _DOUBTED_SPLIT, _SPLIT)
        return cls(
            same_sounds=difference.same_sounds,
            unlikely_words=split_word | _close_non_word(difference, doubted, sounds.language),
            in_lower_hypotheses=other_word & in_lower & (difference.similarity >= _WITH_EVIDENCE),
            similarity=difference.similarity,
            allowed=difference.allowed,
            real_words_allowed=real_words,
        )

    def scores(self, confused: tf.Tensor | bool = False) -> tf.Tensor:
        """Higher for a likelier candidate, and 0 for one that must not be taken. `confused` is training's evidence."""
        reasons = [self.same_sounds, self.real_words_allowed & confused, self.in_lower_hypotheses, self.unlikely_words]
        strength = tf.reduce_sum(tf.cast(tf.stack(reasons, axis=1), tf.float32) * [8, 4, 2, 1], axis=1)
        return tf.where(self.allowed & (strength > 0), strength + self.similarity, 0.0)


def _close_non_word(difference: Difference, doubted: tf.Tensor, language: str) -> tf.Tensor:
    if language == "zh":  # many real names differ only in a tone, so the rest of the name must vouch
        close = tf.cast(difference.heard_words, tf.float32) >= _LEAST_SYLLABLES + difference.group_edits
        close &= difference.group_edits <= 1
    else:
        credit = _PER_PHONE * difference.phones + _PER_ZIPF * difference.candidate_zipf
        close = (difference.similarity + credit >= _NON_WORD) & (difference.group_edits <= 1)
        close = difference.same_onset & (close | doubted & (difference.similarity >= _WITH_EVIDENCE))
    return close & (difference.heard_zipf == 0)


def _from_recogniser(changed: ChangedWords, row: tf.Tensor, lists: Lists) -> tuple[tf.Tensor, tf.Tensor]:
    """Whether lower hypotheses of real weight have the candidate instead, and whether the heard words are in doubt."""
    pairs = tf.size(row)
    heard, candidate = tf.unstack(tf.reshape(_in_hypotheses(changed, row, lists), [2, pairs, HYPOTHESES]), 2)
    confidences = tf.gather(_confidences(lists), row)
    odds = _odds(confidences)
    least = _LEAST_ODDS * tf.reduce_sum(odds * heard, axis=1)
    against = odds * (1 - heard)
    in_lower = (tf.reduce_sum(against * candidate, axis=1) > least) & (candidate[:, 0] == 0)
    not_sure = confidences[:, 0] < _SURE_CONFIDENCE  # or unknown
    return in_lower & not_sure, (not_sure & (confidences[:, 0] >= 0)) | (tf.reduce_sum(against, axis=1) > least)


def _in_hypotheses(changed: ChangedWords, row: tf.Tensor, lists: Lists) -> tf.Tensor:
    """[sides, hypotheses]: 1 where a hypothesis of the pair's request has all of that side's changed words."""
    their_row = tf.concat([lists.row, tf.gather(row, changed.side % tf.size(row))], 0)
    hashes = tf.strings.to_hash_bucket_fast(tf.concat([lists.word, changed.word], 0), 1 << 62)
    distinct, word = tf.unique(hashes + tf.cast(their_row, tf.int64))
    listed = tf.size(lists.row)
    found = tf.math.unsorted_segment_sum(tf.one_hot(lists.rank, HYPOTHESES), word[:listed], tf.size(distinct))
    return tf.sign(tf.math.unsorted_segment_min(tf.gather(found, word[listed:]), changed.side, 2 * tf.size(row)))


def _confidences(lists: Lists) -> tf.Tensor:
    """[requests, hypotheses]. One that has no words gets the lowest float."""
    cells = (1 + tf.reduce_max(tf.concat([lists.row, [0]], 0))) * HYPOTHESES
    flat = tf.math.unsorted_segment_max(lists.confidence, lists.row * HYPOTHESES + lists.rank, cells)
    return tf.reshape(flat, [-1, HYPOTHESES])


def _odds(confidences: tf.Tensor) -> tf.Tensor:
    """A lower hypothesis with no confidence can have only what the best one leaves."""
    best = tf.where(confidences[:, :1] >= 0, confidences[:, :1], _USUAL_CONFIDENCE)
    guessed = tf.concat([best, tf.minimum(best, 1 - best) * [_DECAY_BY_RANK**at for at in range(HYPOTHESES - 1)]], 1)
    chances = tf.where(confidences == UNKNOWN_CONFIDENCE, guessed, tf.maximum(confidences, 0.0))
    return chances / (1.01 - chances)
