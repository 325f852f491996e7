import math
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from misheard.schema.errors import InputError
from misheard.schema.findings import Findings
from misheard.schema.recognisers import hypotheses_from_response as heard

SILENCE = [("", None)]


def alternatives(*pairs, **others):
    return {"alternatives": [{"transcript": text, "confidence": confidence} for text, confidence in pairs], **others}


def aws_words(*pairs):
    return [
        {"content": word, "confidence": confidence, "type": "punctuation" if word == "." else "pronunciation"}
        for word, confidence in pairs
    ]


def aws_items(*pairs):
    return [{"type": word.pop("type"), "alternatives": [word]} for word in aws_words(*pairs)]


def test_whisper_confidence_is_the_exponential_of_the_log_probability():
    segments = [
        {"text": " Lights off now.", "avg_logprob": math.log(0.8), "no_speech_prob": 0.9},
        {"text": " Please.", "avg_logprob": math.log(0.2), "no_speech_prob": 0.1},
        {"text": " Thanks for listening.", "avg_logprob": -1.5, "no_speech_prob": 0.7},
    ]
    assert heard({"text": "", "segments": segments}) == [("Lights off now. Please.", pytest.approx(0.65))]


def test_whisper_in_its_other_forms():
    assert heard({"text": " Hello."}) == [("Hello.", None)]
    assert heard({"text": "a", "segments": [{"text": "a", "avg_logprob": -0.1, "confidence": 0.3}]}) == [("a", 0.3)]
    assert heard({"text": "", "segments": [], "language": "fr"}) == SILENCE


def test_google_results_follow_one_another_and_zero_is_unset():
    results = [alternatives(("pause the song", 0.8), ("paws the sung", 0.0)), alternatives((" please", 0.4)), {}]
    expected = [("pause the song please", pytest.approx(0.7)), ("paws the sung please", None)]
    assert heard({"results": results}) == expected
    assert heard({"name": "1", "done": True, "response": {"results": results}}) == expected
    assert heard({"totalBilledTime": "2s", "requestId": "1"}) == heard({}) == SILENCE


@pytest.mark.parametrize("key", ["channelTag", "channel_tag"])
def test_google_channels_are_not_joined(key):
    findings = Findings()
    results = [alternatives(("agent", 0.9), **{key: 2}), alternatives(("caller", 0.5), **{key: 1})]
    assert heard({"results": results}, findings) == [("caller", 0.5)]
    assert "channels" in findings.notes[0]


def test_aws_word_alternatives_are_not_hypotheses_and_punctuation_has_no_confidence():
    items = aws_items(("Stop", "0.9"), ("it", "0.5"), (".", "0.0"))
    items[0]["alternatives"].append({"content": "Shop", "confidence": "0.1"})
    response = {"jobName": "j", "results": {"transcripts": [{"transcript": "Stop it."}], "items": items}}
    assert heard(response) == [("Stop it.", 0.7)]


def test_aws_segments():
    def segment(*pairs):
        return {"alternatives": [{"transcript": pair[0], "items": aws_words(pair, (".", "0.0"))} for pair in pairs]}

    segments = [segment(("Buy", "0.8"), ("By", "0.9")), segment(("two", "1.0"), ("to", "0.3"))]
    results = {"transcripts": [{"transcript": "Buy two"}], "segments": segments}
    assert heard({"results": results}) == [("Buy two", 0.9), ("By to", 0.6)]


def test_aws_channels():
    channels = [
        {"channel_label": "ch_0", "items": aws_items(("Hi", "0.5"), (".", "0.0"))},
        {"channel_label": "ch_1", "items": aws_items(("Bye", "1.0"))},
    ]
    results = {"transcripts": [{"transcript": "Hi. Bye"}], "channel_labels": {"channels": channels}}
    assert heard({"results": results}) == [("Hi.", 0.5)]


def test_azure_keeps_the_services_order():
    best = [{"Confidence": 0.6, "Lexical": "at five", "Display": "At 5."}, {"Confidence": 0.9, "Lexical": "at fife"}]
    phrase = {"RecognitionStatus": "Success", "NBest": best}
    assert heard(phrase) == [("At 5.", 0.6), ("at fife", 0.9)]
    simple = {"RecognitionStatus": "Success", "DisplayText": "Go."}
    assert heard([phrase, {"RecognitionStatus": "NoMatch"}, simple]) == [("At 5. Go.", None), ("at fife Go.", None)]
    assert heard({"RecognitionStatus": "InitialSilenceTimeout"}) == SILENCE


def test_azure_batch():
    phrases = [
        {"recognitionStatus": "Success", "channel": channel, "offsetInTicks": ticks, "nBest": [{"lexical": text}]}
        for channel, ticks, text in [(0, 9e6, "two"), (1, 0, "agent"), (0, 7e5, "one")]
    ]
    assert heard({"source": "a.wav", "recognizedPhrases": phrases}) == [("one two", None)]


def test_deepgram_channels_are_not_hypotheses():
    channels = [alternatives(("", 0)), alternatives(("buy", 0.99), ("by", 0.4)), alternatives(("agent", 1))]
    assert heard({"metadata": {}, "results": {"channels": channels}}) == [("buy", 0.99), ("by", 0.4)]
    assert heard({"type": "Results", "channel": channels[1]}) == [("buy", 0.99), ("by", 0.4)]


def test_nemo():
    line = {"audio_filepath": "a.wav", "text": "said", "wer": 1.0}
    assert heard(line | {"pred_text_small": "sad"}) == [("sad", None)]
    assert heard(line | {"pred_text": "sad", "beams": [["sad", -1], ["sat", -2]]}) == [("sad", None), ("sat", None)]


@pytest.mark.parametrize(
    ("response", "message"),
    [
        ({"audio_filepath": "a.wav", "text": "said"}, "is the reference"),
        ({"pred_text_a": "a", "pred_text_b": "b"}, "several models"),
        ({"pred_text": "a", "pred_text_b": "b"}, "several models"),
        ({"request_id": "42fc1c0a-1111"}, "not the output of a known"),
        ({"results": {"gs://b/a.wav": {"error": {"code": 3}}}}, "batch that failed"),
        ({"results": {"gs://b/a.wav": {}, "gs://b/b.wav": {}}}, "several audio files"),
        ({"RecognitionStatus": "Error"}, 'RecognitionStatus is "Error"'),
        ({"jobName": "j", "status": "FAILED"}, 'status is "FAILED"'),
        ({"error": {"code": 403, "message": "denied"}}, "failed request.*denied"),
        ({"err_code": "X", "err_msg": "no audio"}, "failed request.*no audio"),
        ({"results": [alternatives(("a", 87))]}, "Google writes it, at results.0.alternatives.0.confidence"),
        ({"results": [alternatives(*[("a", 1)] * 1001)]}, "1,001 alternatives"),
        ({"text": "a" * 5001}, "5,001 characters"),
        ({"results": [{"words": "a"}]}, "not the output of a known recogniser"),
        ({"transcript": "a"}, "not the output of a known recogniser"),
        ([{"text": "a"}], "not the output of a known recogniser"),
        ({"[]": 5, "ITEMS": 5}, "not the output of a known recogniser"),
        ("text", "not the output of a known recogniser"),
        ({"id": "j", "status": "completed", "audio_url": "a.wav", "text": "a"}, "output of AssemblyAI"),
        ({"id": "j", "status": "queued", "audio_url": "a.wav", "text": None}, "unfinished.*queued"),
        ({"result_index": 0, "results": [alternatives(("a", 1), final=True)]}, "output of IBM Watson"),
        ({"result_index": 0, "results": []}, "output of IBM Watson"),
        ({"monologues": [{"elements": [{"type": "text", "value": "a"}]}]}, "output of Rev.ai"),
        ({"combinedPhrases": [{"text": "a"}]}, "Azure's fast transcription"),
        ({"code": 20003, "message": "Authenticate", "status": 401}, "failed request.*401"),
        ({"message": "Error", "type": "quota_exceeded", "reason": "too many"}, "failed request.*too many"),
        ({"success": False, "text": ""}, "failed request"),
        ({"detail": "Not Found"}, 'an object with "detail" is not'),
        ({"text": None}, 'an object with "text" is not'),
        ({"id": "u1"}, 'an object with "id" is not'),
        ({"metadata": {"duration": 2}}, "not the output of a known"),
        ({"results": [], "transcript": "a"}, "not the output of a known"),
        ({"segments": [], "transcript": "a"}, "not the output of a known"),
        ({"text": "", "words": [{"word": "a"}]}, "not the output of a known"),
        ({"text": "what was said", "hypothesis": "a"}, "not the output of a known"),
        ({"results": [{"alternatives": [{"text": "a"}]}]}, "an alternative has .text. where Google"),
        ({"results": [{"languageCode": "en", "text": "a"}]}, "not the output of a known"),
        ({"results": {"channels": []}}, "Deepgram writes it"),
        ({"jobName": "j", "results": {"transcripts": []}}, "AWS writes it"),
        ({"RecognitionStatus": "Success", "Text": "a"}, "neither"),
        ({"results": [{"type": "word", "alternatives": [{"word": "a"}]}]}, "Speechmatics writes it"),
        ({"message": "AddPartialTranscript", "results": []}, "can still change"),
        ({"partial": ""}, "partial result of Vosk"),
        ({"CallSid": "CA0", "UnstableSpeechResult": "a"}, 'Twilio with no "SpeechResult"'),
        ({"systeminfo": "", "result": {}}, "whisper.cpp writes it, at transcription"),
        ([{"transcript": "a", "isFinal": True}, {"transcript": "b", "isFinal": True}], "Web Speech writes it"),
    ],
)
def test_what_is_not_a_transcript(response, message):
    with pytest.raises(InputError, match=message):
        heard(response)


def test_googles_batch_of_one_file():
    transcript = {"results": [{"alternatives": [{"transcript": "dim it", "confidence": 0.5}]}]}
    assert heard({"results": {"gs://b/a.wav": {"inlineResult": {"transcript": transcript}}}}) == [("dim it", 0.5)]


def test_faster_whispers_list_of_segments():
    segments = [
        {"id": 1, "seek": 0, "text": " Ring", "avg_logprob": math.log(0.5)},
        {"text": " Ann.", "avg_logprob": 0},
    ]
    assert heard(segments) == [("Ring Ann.", pytest.approx(0.75))]
    assert heard([]) == SILENCE


def speechmatics(content, confidence=1, kind="word", **others):
    return {"type": kind, "alternatives": [{"content": content, "confidence": confidence}], **others}


def test_speechmatics_results_are_words():
    results = [
        speechmatics("¿", kind="punctuation", attaches_to="next"),
        speechmatics("Son", 0.9),
        {"type": "speaker_change"},
        speechmatics("$20", 0.5, "entity"),
        speechmatics("?", kind="punctuation"),
    ]
    expected = [("¿Son $20?", pytest.approx(0.7))]
    assert heard({"format": "2.9", "job": {}, "results": results}) == expected
    live = [
        {"message": "RecognitionStarted"},
        {"message": "AddPartialTranscript", "results": [speechmatics("Sun")]},
        *({"message": "AddTranscript", "results": part} for part in (results[:2], results[2:])),
    ]
    assert heard(live) == expected
    assert heard({"format": "2.9", "job": {}, "results": []}) == SILENCE
    assert heard({"results": [speechmatics("agent", channel="2"), speechmatics("hi", channel="1")]}) == [("hi", 1)]


def test_whisper_cpp():
    assert heard({"transcription": [{"text": " Ring the kit"}, {"text": "chen"}]}) == [("Ring the kitchen", None)]
    tokens = [{"text": "[_BEG_]", "p": 0.1}, {"text": " Ring", "p": 0.9}, {"text": " Ann", "p": 0.4}]
    assert heard({"transcription": [{"text": " Ring Ann", "tokens": tokens}]}) == [("Ring Ann", pytest.approx(0.6))]
    assert heard({"transcription": [{"text": " [BLANK_AUDIO]"}]}) == heard({"transcription": []}) == SILENCE


def test_vosks_scores_for_alternatives_are_no_probabilities():
    n_best = {"alternatives": [{"text": "ring ann", "confidence": 0.9}, {"text": "bring ann", "confidence": -3.5}]}
    assert heard(n_best) == [("ring ann", None), ("bring ann", None)]
    best = {"text": "ring ann", "result": [{"word": "ring", "conf": 1}, {"word": "ann", "conf": 0.5}]}
    assert heard(best) == heard([{"partial": "bring"}, best, {"text": ""}]) == [("ring ann", 0.75)]
    assert heard({"alternatives": [{"text": "", "confidence": 1.0}]}) == SILENCE


@pytest.mark.parametrize(("given", "confidence"), [("0.25", 0.25), ("0.0", None), ("", None), (None, None)])
def test_twilio(given, confidence):
    assert heard({"CallSid": "CA0", "SpeechResult": "Ring Ann.", "Confidence": given}) == [("Ring Ann.", confidence)]


def test_web_speech():
    result = [{"transcript": "ring", "confidence": 0.5}, {"transcript": "bring", "confidence": 0}]
    assert heard(result) == heard({"alternatives": result}) == [("ring", 0.5), ("bring", None)]
    assert heard(result[0] | {"id": "u1"}) == [("ring", 0.5)]
    results = [result, [{"transcript": " Ann", "confidence": 1}]]
    assert heard(results) == heard({"resultIndex": 0, "results": results}) == [("ring Ann", 0.75), ("bring Ann", None)]


def test_a_plain_result_can_have_keys_of_the_users_own():
    assert heard({"id": "u1", "text": "a", "confidence": 0.5, "status": "ok", "tags": ["x"]}) == [("a", 0.5)]


KEYS = "text transcript content results result alternatives segments transcription type message partial channel"
SHAPES = st.recursive(
    st.sampled_from([None, 0.5, "", "word", "AddTranscript"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=2),
    max_leaves=5,
)


@settings(max_examples=300, derandomize=True)
@given(SHAPES)
def test_any_shape_is_read_or_refused(response):
    with suppress(InputError):
        assert all(isinstance(text, str) and 0 <= (confidence or 0) <= 1 for text, confidence in heard(response))


def test_the_readers_import_nothing_heavy():
    script = "import sys, misheard.schema.recognisers; sys.exit(bool({'numpy', 'tensorflow'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-P", "-c", script]).returncode == 0
