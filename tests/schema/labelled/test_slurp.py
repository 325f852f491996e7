import json

from misheard.schema.corpus.jsonl import read_file
from misheard.schema.corpus.loading import open_corpus
from misheard.schema.corpus.utterance import Slot, Utterance

from ..reading import read_rows


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def massive(number, partition):
    return {"id": str(number), "partition": partition, "scenario": "s", "intent": "i", "utt": f"say {number}"}


def test_slurp(write):
    row = {
        "slurp_id": 7,
        "sentence": "ring at 6:30 on monday",
        "sentence_annotation": "ring at [time : 6:30] on [date : Monday]",
        "scenario": "alarm",
        "action": "set",
        "intent": "set",
        "tokens": [],
    }
    notes = []
    slots = (Slot("time", "6:30", 8, 12), Slot("date", "monday", 16, 22))
    assert list(read_rows(write("a.jsonl", lines(row)), notes=notes)) == [
        Utterance("ring at 6:30 on monday", "alarm_set", "7", "alarm", slots=slots)
    ]
    assert '"intent" differs' in notes[0]
    assert 'key "tokens"' in notes[1]
    assert read_rows(write("a.json", json.dumps([row], indent=1))) == read_rows(write("a.jsonl", lines(row)))


def test_spaces_that_annotation_adds_are_not_part_of_the_text(write):
    given = massive(1, "test") | {"utt": "明天七点叫我", "annot_utt": "[date : 明天] [time : 七点] 叫我"}
    [row] = read_rows(write("a.jsonl", lines(given)))
    assert row.transcript == "明天七点叫我"
    assert row.slots == (Slot("date", "明天", 0, 2), Slot("time", "七点", 2, 4))


def test_an_annotation_with_other_words_is_reported(write):
    notes = []
    [row] = read_rows(write("a.jsonl", lines(massive(1, "test") | {"annot_utt": "say [n : one]"})), notes=notes)
    assert (row.transcript, row.slots[0].value) == ("say one", "one")
    assert '"annot_utt" were used' in notes[0]


def test_partitions_are_the_splits(write, tmp_path):
    path = write("en-US.jsonl", lines(*map(massive, range(4), ("test", "train", "dev", "train"))))
    files = open_corpus(path, converted_dir=tmp_path / "out").files
    ids = {split: [row.id for _, row in read_file(tmp_path / file)] for split, file in files.items()}
    assert ids == {"train": ["1", "3"], "dev": ["2"], "test": ["0"]}


def test_dev_is_cut_from_the_train_partition(write):
    corpus = open_corpus(write("a.jsonl", lines(massive(100, "test"), *(massive(n, "train") for n in range(100)))))
    assert corpus.rows["test"] == 1 and 0 < corpus.rows["dev"] < 20 and corpus.rows.total() == 101


def test_one_partition_alone_is_split_anew(write, tmp_path):
    corpus = open_corpus(write("a.jsonl", lines(*(massive(n, "train") for n in range(100)))), converted_dir=tmp_path)
    assert list(corpus.files) == [""]
    assert "split anew" in corpus.notes[0]


def test_an_unknown_partition(write, refusal):
    assert 'line 2: "partition" is "spare"' in refusal(write("a.jsonl", lines(massive(1, "dev"), massive(2, "spare"))))
