import gzip
import json
from pathlib import Path

import pytest

from misheard.schema.corpus.jsonl import read_file
from misheard.schema.corpus.loading import open_corpus
from misheard.schema.corpus.splits import DEV, SPLITS, TEST, TRAIN, split_key, split_of
from misheard.schema.corpus.utterance import Utterance
from misheard.schema.errors import InputError

from ..reading import read_rows

GOOD = {"transcript": "wake me at five", "intent": "alarm"}
MANY = [{"transcript": f"say {number}", "intent": "say"} for number in range(100)]


def lines(rows):
    return "".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows)


def slots(*spans):
    return {"slots": [{"name": "s", "start": start, "end": end} for start, end in spans]}


def heard(**fields):
    return {"asr": [{"release": "r", "text": "x"} | fields]}


def test_a_folder_of_splits(write, tmp_path):
    write("train.jsonl.gz", gzip.compress(lines([GOOD | heard(score=1), GOOD | {"mood": "calm"}]).encode()))
    write("dev.jsonl", "\ufeff" + lines([GOOD, "  "]))
    write("test.jsonl", lines([GOOD | heard()]))
    write("extra.jsonl", lines([GOOD]))
    corpus = open_corpus(tmp_path, converted_dir=tmp_path / "out")
    assert (corpus.rows, corpus.releases) == ({"train": 2, "dev": 1, "test": 1}, {"r": 2})
    assert corpus.files["train"] == str(tmp_path / "train.jsonl.gz")
    assert "extra.jsonl" in corpus.notes[0]
    assert corpus.notes[1] == 'Not used: key "score" in "asr", key "mood".'
    assert not (tmp_path / "out").exists()


def splits_of(folder):
    corpus = open_corpus(folder, converted_dir=folder / ".converted")
    splits = {split: [row.transcript for _, row in read_file(Path(file))] for split, file in corpus.files.items()}
    assert corpus.rows == {split: len(rows) for split, rows in splits.items()}
    return splits


@pytest.mark.parametrize(("given", "missing"), [(TEST, DEV), (DEV, TEST)])
def test_a_missing_split_is_cut_from_train_which_keeps_every_intent(write, tmp_path, given, missing):
    rare = [{"transcript": f"rare {number}", "intent": f"rare{number}"} for number in range(50)]
    write("train.jsonl", lines([*MANY, *MANY, *rare]))
    write(f"{given}.csv", "text,intent\nsay this,say\n")
    splits = splits_of(tmp_path)
    assert splits[given] == ["say this"]
    assert sorted(splits[TRAIN] + splits[missing]) == sorted(row["transcript"] for row in [*MANY, *MANY, *rare])
    assert 10 <= len(splits[missing]) <= 30 and set(splits[missing]).isdisjoint(splits[TRAIN])
    assert not any(text.startswith("rare") for text in splits[missing])

    write("train.jsonl", lines([GOOD, *rare, *MANY]))
    assert set(splits_of(tmp_path)[missing]) - {GOOD["transcript"]} == set(splits[missing])


def test_dev_of_a_train_file_too_small_for_a_tenth(write, tmp_path):
    write("test.csv", "text,intent\nhalt,stop\n")
    write("train.csv", "text,intent\nstop it,stop\ngo on,go\ncarry on,go\n")
    splits = splits_of(tmp_path)
    assert splits[DEV] in (["go on"], ["carry on"]) and len(splits[TRAIN]) == 2
    write("train.csv", "text,intent\nstop it,stop\ngo on,go\n")
    assert splits_of(tmp_path) == {TRAIN: ["stop it", "go on"], DEV: ["stop it", "go on"], TEST: ["halt"]}


def test_rasa_files_are_splits_only_if_there_are_no_others(write, tmp_path):
    for name, rows in (("train", MANY), ("test", [GOOD])):
        write(f"{name}.yml", json.dumps({"nlu": [{"intent": "say", "examples": [row["transcript"] for row in rows]}]}))
    assert splits_of(tmp_path)[TEST] == [GOOD["transcript"]]
    write("more.yml", "nlu: [{intent: greet, examples: [hello]}]")
    assert open_corpus(tmp_path).rows.total() == 102


def test_a_train_file_alone_is_split_like_any_file(write, tmp_path):
    file = write("train.jsonl", lines(MANY))
    assert open_corpus(tmp_path) == open_corpus(file)


def test_converted_rows_keep_the_lines_of_the_users_file(write, tmp_path):
    content = "nlu:\n" + "".join(f"- intent: a\n  examples: |\n\n    - {row['transcript']}\n" for row in MANY)
    corpus = open_corpus(write("a.yml", content), converted_dir=tmp_path / "out")
    assert [line for line, _ in read_file(Path(corpus.files[""]))] == list(range(5, 402, 4))


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["dev.csv", "test.csv"], "but no train file"),
        (["train.jsonl", "train.jsonl.gz"], "has both train.jsonl and train.jsonl.gz"),
        (["labels.csv"], "a folder needs a file called train"),
    ],
)
def test_a_folder_that_is_no_corpus(write, tmp_path, names, message):
    for name in names:
        write(name, "")
    with pytest.raises(InputError, match=message):
        open_corpus(tmp_path)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"transcript": ', "bad JSON"),
        ("{}\r{}", "bad JSON (Extra data, column 4); lines must end in LF or CRLF"),
        ("[1]", "a row must be a JSON object"),
        ({"transcript": "a"}, 'the row has no "intent"'),
        (GOOD | {"intent": True}, '"intent" must be text'),
        (GOOD | {"intent": "a\x1b[0m"}, '"intent" holds a line break, a tab or another control character'),
        (GOOD | {"transcript": "\ud800"}, '"transcript" holds half of a surrogate pair'),
        (GOOD | {"id": "1"}, 'duplicate id "1", first used in a.jsonl, line 1'),
        (GOOD | {"intent": "Alarm"}, 'intent "Alarm" differs only in case'),
        (GOOD | slots((11, 16)), 'slot "s" (11 to 16) is outside'),
        (GOOD | slots((0, 7), (5, 10)), 'slot "s" (5 to 10) overlaps'),
        (GOOD | slots((4, 5)), 'slot "s" (4 to 5) covers no text'),
        (GOOD | heard(confidence=1.5), "confidence 1.5 is outside 0 to 1"),
        (GOOD | heard(confidence=float("nan")), "confidence NaN is outside 0 to 1"),
        (GOOD | heard(release="transcript"), "a release cannot be called"),
    ],
)
def test_a_fault_has_its_file_line_and_cause(write, refusal, row, cause):
    assert refusal(write("a.jsonl", lines([GOOD | {"id": 1}, "", row]))).startswith(f"a.jsonl, line 3: {cause}")


def test_faults_are_listed_up_to_a_limit(write, refusal):
    message = refusal(write("a.jsonl", lines(["{}"] * 100))).splitlines()
    assert (len(message), message[-1]) == (21, "Stopped after 20 faults.")


def test_a_json_document_gets_one_message(write, refusal):
    assert refusal(write("a.json", json.dumps({"rows": MANY}, indent=1))).count("one JSON document") == 1


def test_labels_that_look_the_same_are_the_same(write):
    rows = [GOOD | {"intent": name} for name in ("café au lait", " cafe\u0301 au\u00a0lait\u200b ")]
    assert {row.intent for row in read_rows(write("a.jsonl", lines(rows)))} == {"café au lait"}


def test_whole_numbers_from_a_data_frame(write):
    [row] = read_rows(write("a.jsonl", lines([GOOD | {"id": 12.0} | slots((11.0, 15.0))])))
    assert (row.id, row.slots[0].value) == ("12", "five")


def test_every_intent_reaches_train_and_stays_pinned(write):
    def key(text):
        return split_key(Utterance(text, "rare"), "en")

    held_out = [text for number in range(100) if split_of(key(text := f"rare {number}")) != TRAIN]
    lower, higher = ({"transcript": text, "intent": "rare"} for text in sorted(held_out[:2], key=key))
    first = open_corpus(write("a.jsonl", lines([*MANY, higher])))
    assert first.pinned_to_train == {key(higher["transcript"])}
    second = open_corpus(write("a.jsonl", lines([*MANY, higher, lower])), "en", frozenset(first.pinned_to_train))
    assert (second.pinned_to_train, second.rows[TRAIN]) == (first.pinned_to_train, first.rows[TRAIN])


def test_too_few_rows_to_split(write):
    with pytest.raises(InputError, match="none of its 1 rows fell in"):
        open_corpus(write("a.jsonl", lines([GOOD])))


def test_another_format_is_converted_and_splits_alike(write, tmp_path):
    table = "Said,intent\n" + "".join(f"{row['transcript']},say\n" for row in MANY)
    native = open_corpus(write("a.jsonl", lines(MANY)))
    options = {"columns": {"text": "Said"}, "converted_dir": tmp_path / "out"}
    corpus = open_corpus(write("a.csv", table), **options)
    assert [Path(corpus.files[""])] == list((tmp_path / "out").iterdir())
    assert [row.to_row() for _, row in read_file(Path(corpus.files[""]))] == MANY
    assert corpus.rows == native.rows
    assert all(corpus.rows[split] for split in SPLITS)

    assert open_corpus(write("a.csv", table.replace(",", ";")), **options).fingerprint == corpus.fingerprint
    assert open_corpus(write("a.csv", table + "more,say\n"), **options).fingerprint != corpus.fingerprint
    before = Path(corpus.files[""]).read_bytes()
    with pytest.raises(InputError, match=r"a\.csv, line 102: the row has no intent"):
        open_corpus(write("a.csv", table + "more,\n"), **options)
    assert Path(corpus.files[""]).read_bytes() == before


def test_a_pinned_rows_slots_and_lists_count_as_trains(write):
    texts = (f"rare {number}" for number in range(100))
    held_out = next(text for text in texts if split_of(split_key(Utterance(text, "rare"), "en")) != TRAIN)
    rare = {"transcript": held_out, "intent": "rare"} | slots((0, 4)) | heard()
    corpus = open_corpus(write("a.jsonl", lines([*MANY, rare])))
    assert (corpus.trained_slots, corpus.longest_lists) == ({"s"}, {"r": 1})


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (GOOD | heard(release="simulated"), 'line 1: a release cannot be called "simulated"'),
        (GOOD | heard(confidence=87), "87 is outside 0 to 1; divide a percentage by 100"),
        ({"text": "hi"}, 'no "transcript"; rename its "text"'),
    ],
)
def test_a_refusal_says_what_to_do(write, refusal, row, message):
    assert message in refusal(write("a.jsonl", lines([row])))


def test_a_blank_transcript_is_reported(write):
    corpus = open_corpus(write("a.jsonl", lines([*MANY, GOOD | {"transcript": " "}])))
    assert "A transcript is blank" in corpus.notes[0] and "line 101" in corpus.notes[0]
