from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from misheard.schema.corpus.rows import utterance_from_row
from misheard.schema.corpus.utterance import Hypothesis, Utterance
from misheard.schema.settings import Augmentation
from misheard.schema.text.words import words
from misheard.speech.alignment import word_errors
from misheard.speech.language import detect_language
from misheard.speech.lexicon import lexicon_of
from misheard.speech.simulation.augmentation import Simulation
from misheard.speech.simulation.simulator import Simulator


def simulated(said, seed=0, language="en"):
    return Simulation.learn([], Augmentation(), language).lists(tuple(said), 1, seed)[0]


@pytest.mark.parametrize(
    ("language", "word", "alike"), [("en", "weather", "whether"), ("en", "buy", "by"), ("de", "licht", "nicht")]
)
def test_words_are_found_by_sound_or_by_spelling(language, word, alike):
    lexicon = lexicon_of(language)
    candidates, _ = lexicon.sounding_like(lexicon.sounds(word), word)
    assert alike in candidates[:3]
    assert word not in candidates


def test_word_error_is_that_of_a_middling_recogniser(demo_rows):
    said = [words(row["transcript"]) for row in demo_rows]
    errors = sum(word_errors(row, simulated(row, seed)[0].text.split()) for seed, row in enumerate(said))
    assert 0.2 < errors / sum(map(len, said)) < 0.35


@pytest.mark.parametrize(("release", "target"), [("sphinx", None), ("whisper", None), ("whisper", 40)])
def test_a_learnt_release_has_its_own_word_error_on_other_rows_or_the_one_asked_for(demo_rows, release, target):
    rows = [utterance_from_row(row) for row in demo_rows]
    learnt = Simulation.learn(rows[::2], Augmentation(releases=[release], simulated_word_error=target), "en").releases
    assert list(learnt) == [release]
    simulator, said = (
        Simulator(learnt[release], lexicon_of("en"), Random(0)),
        [tuple(words(row.transcript)) for row in rows],
    )
    real = sum(
        word_errors(text, words(row.by_release()[release][0].text)) for text, row in zip(said, rows, strict=True)
    )
    made, total = sum(word_errors(text, simulator.best(text)) for text in said), sum(map(len, said))
    assert 100 * made / total == pytest.approx(target or 100 * real / total, abs=3)


def test_a_releases_own_phrases_and_confidences_come_back():
    heard = {"order ice cream": ("order i scream", 0.4), "order it now": ("order it now", 0.9)}
    rows = [Utterance(said, "x", asr=(Hypothesis("r", *best),)) for said, best in heard.items()] * 100
    simulator = Simulator(Simulation.learn(rows, Augmentation(), "en").releases["r"], lexicon_of("en"), Random(0))
    made = [simulator.hypotheses(("order", "ice", "cream")) for _ in range(200)]
    assert made.count([Hypothesis("simulated", "order i scream", 0.4)]) > 100


def test_a_word_that_no_dictionary_has_is_reached_by_sound():
    lexicon = lexicon_of("en")
    assert "kittchin" not in lexicon and "kitchen" in lexicon.sounding_like(lexicon.sounds("kittchin"), "")[0][:3]


@given(
    st.lists(st.sampled_from(["a", "play", "xqzt", "東", "seven"]), max_size=6),
    st.integers(),
    st.sampled_from(["en", "und"]),
)
def test_any_words_give_a_seeded_list_of_different_hypotheses(said, seed, language):
    heard = simulated(said, seed, language)
    assert heard == simulated(said, seed, language)
    assert len({hypothesis.text for hypothesis in heard}) == len(heard)
    assert 0 < heard[0].confidence <= 1


@pytest.mark.parametrize(
    ("language", "transcripts"),
    [
        ("en", ["play some jazz", "wake me at 7"]),
        ("en", ["ibuprofen 200 mg refill", "amoxicillin dosage"]),
        ("de", ["schalte das Licht in der Küche ein", "wie wird das Wetter morgen", "weck mich um 7 Uhr"]),
        ("es", ["pon una alarma a las 7", "qué tiempo hace hoy", "quiero escuchar algo de música"]),
        ("hi", ["रसोई की बत्ती जलाओ", "आज मौसम कैसा है"]),
        ("ja", ["東京の天気を教えて", "七時に起こして"]),
        ("und", ["เปิดไฟในห้องครัว"]),
    ],
)
def test_the_language_is_told_from_common_words(language, transcripts):
    assert detect_language(transcripts) == language
