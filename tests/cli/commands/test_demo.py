"""The README's commands, with the real encoder, and what the model makes of inputs that trip others up."""

import pytest

from misheard.schema.request import Request
from misheard.serving.runtime.local_model import LocalModel


@pytest.fixture(scope="module")
def demo(shown_commands, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    out, err = shown_commands(
        "README.md", folder, {"./run test": "", "--against whisper": "--against whisper || echo $?"}
    )
    assert "I0000" not in err  # TensorFlow's notices
    return out, LocalModel(folder / "runs/demo/serving/1")


def answer_to(demo, *hypotheses):
    return demo[1].answer([Request(tuple((text, None) for text in hypotheses))])[0]


def test_the_readmes_model_answers_and_tells_the_worse_release(demo):
    assert '"intent": "lights_on"' in demo[0]
    assert "sphinx is worse than whisper" in demo[0] and demo[0].endswith("\n3\n")


def test_it_ends_by_answering_misheard_sentences(demo):
    ending = demo[0].partition("Misheard sentences")[2]
    assert ending.count("  heard ") == ending.count("  answer ") == 5
    assert ending.count("(right;") >= 3


@pytest.mark.parametrize(
    ("hypotheses", "intent"),
    [
        (["by three tickets for friday"], "tickets_buy"),
        (["what's the whether like in oslo"], "weather_forecast"),
        (["pores this truck", "pause this track"], "music_pause"),
        (["Turn on, garage light."], "lights_on"),
    ],
)
def test_mishearings_keep_their_intent(demo, hypotheses, intent):
    assert answer_to(demo, *hypotheses).intent == intent


@pytest.mark.parametrize(
    "text", ["Thanks for watching, and don't forget to subscribe.", "why do zebras have stripes", "zq xv kk"]
)
def test_invented_out_of_scope_and_garbled_text_abstains(demo, text):
    assert answer_to(demo, text).abstain


def test_a_plain_request_does_not_abstain(demo):
    assert not answer_to(demo, "set an alarm for eight tomorrow").abstain
