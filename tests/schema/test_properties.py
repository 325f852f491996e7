"""What is written reads back the same, and nothing makes a reader fail other than with an InputError."""

import csv
import io
import json
from contextlib import suppress

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from misheard.schema.corpus.rows import utterance_from_row
from misheard.schema.corpus.utterance import Slot, Utterance
from misheard.schema.errors import InputError
from misheard.schema.findings import Findings
from misheard.schema.recognisers.files import read_outputs

from .reading import read_rows

quick = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
WORDS = ["no", "null", "007", "a,b", "x;y", '"hi"', "it's", "5:30", "#1", "-", "(so)", "Straße", "बत्ती", "明天", "🙂"]
pieces = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from([None, None, "city", "to.time"])), min_size=1)
examples = st.lists(st.tuples(pieces, st.sampled_from(WORDS)), min_size=1, max_size=4)


def utterance(pieces, intent):
    text, slots = "", []
    for word, slot in pieces:
        if slot:
            slots.append(Slot(slot, word, len(text), len(text) + len(word)))
        text += f"{word} "
    return Utterance(text.strip(), intent, slots=tuple(slots))


def marked(pieces, form):
    return " ".join(form.format(word=word, slot=slot) if slot else word for word, slot in pieces)


@quick
@given(examples, st.sampled_from(",;\t|"), st.sampled_from(["[{word}]({slot})", "[{slot} : {word}]"]))
def test_tables_read_back(write, examples, separator, form):
    content = io.StringIO()
    rows = [(marked(pieces, form), intent) for pieces, intent in examples]
    csv.writer(content, delimiter=separator).writerows([("text", "intent"), *rows])
    assert list(read_rows(write("a.csv", content.getvalue()))) == [utterance(*example) for example in examples]


@quick
@given(examples, st.sampled_from(["[{word}]({slot})", '[{word}]{{"entity": "{slot}"}}']))
def test_rasa_reads_back(write, examples, form):
    nlu = [{"intent": intent, "examples": f"- {marked(pieces, form)}\n"} for pieces, intent in examples]
    assert list(read_rows(write("a.yml", yaml.safe_dump({"nlu": nlu})))) == [utterance(*each) for each in examples]


@quick
@given(examples)
def test_json_lines_read_back(write, examples):
    rows = [utterance(*example) for example in examples]
    assert list(read_rows(write("a.jsonl", "\n".join(json.dumps(row.to_row()) for row in rows)))) == rows


def damaged(data, content):
    junk = st.sampled_from([*'[]{}(),:"\n\r\t -|&*#\\\0é', "", "null", "1e999", "-1", "[]", "{}", "\\ud800"])
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.sampled_from(range(len(content))))
        content = content[:start] + data.draw(junk) + content[start + data.draw(st.integers(0, 3)) :]
    return content


LABELLED = {
    "a.csv": 'id,text,intent,hypothesis,confidence\n1,"to [York](city), [time : now]",go,to work,0.5\n1,,,two,\n',
    "a.yml": 'nlu:\n- intent: go\n  examples: |\n    - to [York]{"entity": "city"}\n- {intent: a, examples: [b]}',
    "a.jsonl": '{"transcript": "ab", "intent": "c", "slots": [{"name": "d", "start": 0, "end": 1}], "asr": []}',
    "a.json": '[\n{"text": "a b", "label": "c", "entities": [{"category": "d", "offset": 0, "length": 1}]},\n'
    '{"text": "a", "intent": "c", "entities": [{"entity": "d", "start": 0, "end": 1, "value": "e"}]}]',
    "b.yml": 'nlu:\n- intent: go\n  examples: "- a\\n\n  - [b](c:d)"\n'
    "- regex: c\n  examples: [a+]\n- {lookup: c, examples: [e]}",
    "b.jsonl": '{"utt": "a b", "annot_utt": "a [c : b]", "intent": "d", "recordings": [{"file": "e"}]}',
}
HEARD = {
    "a.ctm": ";; comment\nu 1 0.5 0.1 two 0.5\nu 1 0.1 0.1 one 1.0\n",
    "text": "u-1 one two\nu-2 one to\n",
    "g.json": '{"results": [{"alternatives": [{"transcript": "a", "confidence": 0.5}], "channelTag": 1}]}',
    "w.json": '{"id": "u", "text": "a", "segments": [{"text": "a", "avg_logprob": -0.5, "no_speech_prob": 0.1}]}',
}


@pytest.mark.parametrize("name", LABELLED)
@quick
@given(data=st.data())
def test_damaged_labels_are_sound_or_refused_by_name(write, name, data):
    try:
        rows = list(read_rows(write(name, damaged(data, LABELLED[name]))))
    except InputError as error:
        assert name in str(error)
    else:
        assert rows == [utterance_from_row(row.to_row()) for row in rows] != []


@pytest.mark.parametrize("name", HEARD)
@quick
@given(data=st.data())
def test_damaged_output_is_sound_or_refused_by_name(write, name, data):
    findings, outputs = Findings(), []
    with suppress(InputError):
        outputs += read_outputs(write(name, damaged(data, HEARD[name])), "u".__eq__, findings)
    assert all(name in fault for fault in findings.faults)
    assert all(0 <= (confidence or 0) <= 1 for output in outputs for _, confidence in output.heard)
