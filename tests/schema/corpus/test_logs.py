import pytest

from misheard.schema.corpus.logs import is_log, read_logs
from misheard.schema.errors import InputError
from misheard.schema.labelled.table_header import USUAL_NAMES


@pytest.fixture
def log(tmp_path):
    def write(*lines):
        (tmp_path / "log.jsonl").write_text("\n".join(lines))
        return tmp_path / "log.jsonl"

    return write


def test_every_shape_of_line(log):
    file = log(
        '{"text": "a"}',
        '{"text": "b", "release": 7, "confidence": 0.5}',
        '{"asr": [{"text": "c", "release": "7"}, {"text": "d", "release": "8"}, {"text": "e", "release": "7"}]}',
        '{"asr": [], "release": "8"}',
    )
    assert is_log(file)
    assert [{name: request.hypotheses for name, request in turn.items()} for turn in read_logs(file)] == [
        {"logs": (("a", None),)},
        {"7": (("b", 0.5),)},
        {"7": (("c", None), ("e", None)), "8": (("d", None),)},
        {"8": (("", None),)},
    ]


@pytest.mark.parametrize(
    "key", [*USUAL_NAMES["intent"], "Label", "labels", "label_text", "intentName", "true_label", "class", "entities"]
)
def test_labels_under_any_usual_key_are_never_taken_for_logs(log, key):
    labelled = f'{{"text": "a", "{key}": 0}}'
    assert not is_log(log(labelled))
    with pytest.raises(InputError, match=f'line 2: this row has "{key}"'):
        read_logs(log(f'{{"text": "a", "{key}": null}}', labelled))


def test_what_else_a_log_records_is_no_label(log):
    assert is_log(log('{"text": "a", "predicted_intent": "b", "speaker_label": "spk_0", "slots": [], "user_id": 7}'))


@pytest.mark.parametrize("line", ['{"transcript": "a", "asr": []}', '{"text": "a", "intent": "b"}', "text,intent", ""])
def test_what_is_left_to_the_corpus_readers(log, line):
    assert not is_log(log(line))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "bad JSON"),
        ("{}", 'needs "text"'),
        ('{"asr": "a"}', "a list"),
        ('{"text": "a", "confidence": 80}', "outside 0 to 1"),
        ('{"text": "a", "intent": "b"}', "its own file"),
    ],
)
def test_a_fault_names_its_line(log, line, cause):
    with pytest.raises(InputError, match=f"log.jsonl, line 2: .*{cause}"):
        read_logs(log('{"text": "a"}', line))
