"""Lists, resolved values, roles and groups, from the file to the corpus and back to a file."""

import json

import pytest

from misheard.schema.corpus.layout import corpus_files
from misheard.schema.corpus.loading import json_line, open_corpus
from misheard.schema.corpus.records import read_records
from misheard.schema.corpus.rows import utterance_from_row
from misheard.schema.corpus.slot_lists import SlotLists
from misheard.schema.corpus.utterance import ImpliedSlot, Slot
from misheard.schema.findings import Findings

from ..reading import read_rows

FILLER = "- intent: count\n  examples: |\n" + "".join(f"    - count to {number}\n" for number in range(60))
PROJECT = f"""\
nlu:
- intent: go
  examples: |
    - from [the smoke]{{"entity": "city", "role": "from", "value": "London", "group": 1}} to [Brum](city:Birmingham)
    - to [home](city:Hull) by [AB12](route)
    - back [home](city:York) for [a couple]{{"entity": "days", "value": 2}}
- synonym: Greater London
  examples: |
    - the smoke
- regex: route
  examples: |
    - [A-Z]{{2}}  ?\\d+
- regex: go
  examples: [go+]
{FILLER}"""


def lookup(names):
    return "nlu:\n- lookup: city\n  examples: |\n" + "".join(f"    - {name}\n" for name in names)


def imported(path):
    findings = Findings()
    return b"".join(map(json_line, read_records(corpus_files(path, findings), {}, findings)))


def test_a_rasa_project_gives_its_lists_with_no_config(write):
    write("bot/data/nlu.yml", PROJECT)
    project = write("bot/data/towns.yml", lookup(["Hull", "St  Ives", "🙂", "Hull"])).parent.parent
    corpus = open_corpus(project)
    assert corpus.lists == SlotLists(
        names={"city": {"Hull": (), "St Ives": ()}},
        synonyms={"the smoke": "Greater London", "Brum": "Birmingham"},
        patterns={"route": (r"[A-Z]{2}  ?\d+",)},
    )
    assert "towns.yml, line 6" in corpus.notes[0] and '"go", which is not named for a slot' in corpus.notes[1]
    first, _, third, *_ = read_rows(project)
    assert first.slots == (
        Slot("city", "the smoke", 5, 14, resolved="London", role="from", group="1"),
        Slot("city", "Brum", 18, 22, resolved="Birmingham"),
    )
    assert [slot.resolved for slot in third.slots] == ["York", 2]

    write("bot/data/towns.yml", lookup(["Hull"]))
    assert open_corpus(project).fingerprint != corpus.fingerprint


def test_import_loses_nothing_of_a_lookup_table_that_is_longer_than_a_line(write):
    write("bot/nlu.yml", PROJECT)
    project = write("bot/towns.yml", lookup(f"{'long ' * 30}town {number}" for number in range(8_000))).parent
    file = write("corpus.jsonl", imported(project))
    assert read_rows(file) == read_rows(project)
    assert open_corpus(file).lists == open_corpus(project).lists
    assert len(open_corpus(file).lists.names["city"]) == 8_000
    assert imported(file) == file.read_bytes()


def test_merging_keeps_everything_and_changes_neither_part():
    first = SlotLists({"city": {"York": ("Jorvik",)}}, {"a": "1", "b": "2"}, {"code": ("x",)})
    second = SlotLists({"city": {"York": ("Ebor", "Jorvik"), "Hull": ()}}, {"b": "3"}, {"code": ("x", "y")})
    both = SlotLists({"city": {"York": ("Jorvik", "Ebor"), "Hull": ()}}, {"a": "1", "b": "3"}, {"code": ("x", "y")})
    assert first | second == both == SlotLists.from_json(json.loads(json.dumps(both.to_json())))
    assert first.names == {"city": {"York": ("Jorvik",)}}


@pytest.mark.parametrize("resolved", ["cheap", "", 0, False, 2.5, [1], {"amount": 5, "currency": None}])
def test_any_json_value_can_be_resolved_or_implied(resolved):
    span = {"name": "a", "value": "x", "start": 0, "end": 1, "resolved": resolved, "role": "to", "group": "2"}
    row = {"transcript": "x", "intent": "i", "slots": [span, {"name": "b", "resolved": resolved}]}
    utterance = utterance_from_row(row)
    assert len(utterance.slots) == 1 and utterance.implied == (ImpliedSlot("b", resolved),)
    assert utterance.to_row() == row and utterance in {utterance}


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"slots": [{"name": "a"}]}, 'or "resolved" if it is implied'),
        ({"slots": [{"name": "a", "value": "x", "resolved": "y"}]}, 'whole numbers for "start" and "end"'),
        ({"slots": [{"name": "a", "resolved": float("nan")}]}, "NaN"),
        ({"slots": [{"name": "a", "resolved": "y", "role": "to"}]}, "cannot have a role"),
        ({"lists": []}, '"lists" must be a JSON object'),
        ({"lists": {"name": {}}}, 'has the key "name"'),
        ({"lists": {"names": {"city": "Hull"}}}, '"city" needs a list'),
        ({"lists": {"synonyms": {"a": ["b"]}}}, "must be text"),
        ({"lists": {"patterns": {"code": ["("]}}}, "not a regular expression"),
    ],
)
def test_faults(write, refusal, more, message):
    said = refusal(write("a.jsonl", json.dumps({"transcript": "x", "intent": "i"} | more)))
    assert said.startswith("a.jsonl, line 1: ") and message in said
