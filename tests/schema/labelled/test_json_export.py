import json

import pytest

from misheard.schema.corpus.loading import open_corpus
from misheard.schema.corpus.utterance import Slot, Utterance

from ..reading import read_rows

OURS = [
    {"transcript": "to York", "intent": "go", "slots": [{"name": "city", "start": 3, "end": 7}]},
    {"transcript": "stop, [now]", "intent": "stop"},
]
ROWS = [Utterance("to York", "go", slots=(Slot("city", "York", 3, 7),)), Utterance("stop, [now]", "stop")]


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_an_array_of_our_own_rows(write, indent):
    assert read_rows(write("a.json", "\ufeff\n" + json.dumps(OURS, indent=indent))) == ROWS


def test_an_array_on_one_line_may_be_longer_than_a_row_can_be(write):
    assert len(read_rows(write("a.json", json.dumps([OURS[1] | {"transcript": "a" * 4_000}] * 300)))) == 300


def test_json_lines_of_text_and_label(write):
    assert read_rows(write("a.jsonl", '{"text": "hi", "label": 3}\n')) == [Utterance("hi", "3")]


def test_azures_offsets_count_an_emoji_twice(write):
    entities = [{"category": "city", "offset": 6, "length": 4}]
    notes = []
    rows = [{"text": "🙂 to York now", "intent": "go", "language": "en-gb", "entities": entities}]
    [row] = read_rows(write("a.json", json.dumps(rows)), notes=notes)
    assert (row.slots, notes) == ((Slot("city", "York", 5, 9),), ['Not used: key "language".'])


def test_azures_dataset_is_the_split(write):
    rows = [{"text": f"say {n}", "intent": "say", "dataset": "Test" if n < 50 else "Train"} for n in range(100)]
    assert open_corpus(write("a.json", json.dumps(rows))).rows["test"] == 50


def test_rasas_entities(write):
    entities = [
        {"entity": "city", "start": 0, "end": 4, "value": "Hull", "role": "from"},
        {"entity": "city", "start": 8, "end": 12, "value": "Birmingham"},
    ]
    [row] = read_rows(write("a.json", json.dumps([{"text": "Hull to Brum", "intent": "go", "entities": entities}])))
    assert row.slots == (Slot("city", "Hull", 0, 4, role="from"), Slot("city", "Brum", 8, 12, resolved="Birmingham"))


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        (',\n\n{"text": "b"}]', 'line 4: the row has no "intent"'),
        (',\n"b"]', "line 3: a row must be a JSON object"),
        ('\n{"text": "b", "intent": "c"}]', "line 3: bad JSON (expected a comma"),
        (',\n{"text": "b",\n"intent"}]', "line 4: bad JSON"),
        ("]\n[]", "line 2: bad JSON"),
        ("\n", "bad JSON"),
        (",\n" + "[" * 100_000, "line 3: bad JSON (nested too deeply"),
        (',\n{"text": "b", "label": "c", "category": "d"}]', 'line 3: "label" and "category" could both be the intent'),
        (',\n{"text": "b", "intent": "c", "entities": [{"type": "d", "from": 0}]}]', "line 3: an entity needs"),
    ],
    ids=lambda text: text[:30],
)
def test_faults(write, refusal, rest, message):
    assert message in refusal(write("a.json", '[\n{"text": "a", "intent": "c"}' + rest))


def test_an_empty_array(write, refusal):
    assert refusal(write("a.json", "[ ]")) == "a.json has no rows"
