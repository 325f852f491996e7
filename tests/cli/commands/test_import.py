import json
from pathlib import Path

import pytest

from misheard.cli.main import main

LABELS = "id,text,intent\nu1,wake me,alarm\nu2,play jazz,music\n"


@pytest.fixture
def imported(tmp_path, monkeypatch, capsys):
    """Writes the files and imports the first. Gives the exit status, the rows and standard error."""
    monkeypatch.chdir(tmp_path)

    def imported(files, *options):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        status = main(["import", next(iter(files)).partition("/")[0], *options])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return imported


def texts(rows):
    return [[hypothesis["text"] for hypothesis in row.get("asr", [])] for row in rows]


def test_a_spreadsheet_becomes_json_lines_that_import_unchanged(imported):
    content = "Said;intent;File;who\nzur [Straße](ort);go;a.wav;Jo\n"
    status, rows, notes = imported({"a.csv": content}, "--column", "text=Said")
    slot = {"name": "ort", "value": "Straße", "start": 4, "end": 10}
    assert rows == [{"transcript": "zur Straße", "intent": "go", "slots": [slot], "audio": "a.wav"}]
    assert (status, notes) == (0, 'Not used: column "who".\n')
    assert imported({"a.jsonl": rows[0]}) == (0, rows, "")


def test_a_fault_prints_no_rows(imported):
    assert imported({"a.csv": LABELS + "u3,stop,\n"}) == (2, [], "misheard: a.csv, line 4: the row has no intent\n")


def test_one_split_of_a_folder(imported):
    files = {f"c/{split}.csv": f"text,intent\n{split},x\n" for split in ("train", "dev", "test")}
    assert imported(files, "--split", "dev")[1] == [{"transcript": "dev", "intent": "x"}]
    assert "--split" in imported(files)[2]


def test_two_releases_and_what_matches_nothing(imported):
    files = {
        "a.csv": LABELS,
        "out/u1.wav.json": json.dumps({"text": " Make me."}, indent=1),
        "out/u1.txt": "Make me.",
        "out/u9.json": {"text": "stray"},
        "text": "u2 play chess\nu1\n",
    }
    status, rows, notes = imported(files, "--asr", "new=out", "--asr", "old=text")
    assert status == 0
    assert rows[0]["asr"] == [{"release": "new", "text": "Make me."}, {"release": "old", "text": ""}]
    assert rows[1]["asr"] == [{"release": "old", "text": "play chess"}]
    assert 'Outputs that match no row: 1 ("out/u9.json"). Rows with no output: 1 ("u2")' in notes
    assert ".txt file in out" in notes


def test_kaldi_ranks_are_in_numeric_order(imported):
    rows = imported({"a.csv": LABELS, "n.txt": "u1-10 c\nu1-2 b\nu2-1 d\nu1-1 a\n"}, "--asr", "k=n.txt")[1]
    assert texts(rows) == [["a", "b", "c"], ["d"]]


def test_an_id_that_ends_in_a_number_is_not_a_rank(imported):
    labels = "id,text,intent\ncall,a,x\ncall-1,b,x\ncall-2,c,x\n"
    assert texts(imported({"a.csv": labels, "text": "call-1 b\ncall-2 c\n"}, "--asr", "k=text")[1]) == [
        [],
        ["b"],
        ["c"],
    ]
    ranked = "call-1 a\ncall-2 eh\ncall-1-1 b\ncall-2-1 c\n"
    assert texts(imported({"a.csv": labels, "text": ranked}, "--asr", "k=text")[1]) == [["a", "eh"], ["b"], ["c"]]


def test_ctm(imported):
    ctm = ";; made up\nu1 A 10.0 0.2 me 0.5\nu2 A 0 0.3 play\nu1 A 9.5 0.4 wake 1.0\nu1 B 0.1 0.2 agent 1.0\n"
    _, rows, notes = imported({"a.csv": LABELS, "a.ctm": ctm}, "--asr", "k=a.ctm")
    assert rows[0]["asr"] == [{"release": "k", "text": "wake me", "confidence": 0.75}]
    assert rows[1]["asr"] == [{"release": "k", "text": "play"}]
    assert "channels" in notes
    _, rows, notes = imported({"a.csv": LABELS, "a.ctm": ctm + "u2 A 1 1 jazz -6.7\n"}, "--asr", "k=a.ctm")
    assert rows[0]["asr"] == [{"release": "k", "text": "wake me"}]
    assert "do not all lie in 0 to 1" in notes


def manifest(**predictions):
    lines = (
        {"audio_filepath": f"/mnt/{name.replace('_', '/')}.wav", "pred_text": text}
        for name, text in predictions.items()
    )
    return "".join(json.dumps(line) + "\n" for line in lines)


def test_namesakes_are_told_apart_by_folder(imported):
    labels = "audio,text,intent\nann\\1.wav,a,x\nbob/1.wav,b,x\nbob/2.wav,c,x\n"
    files = {"a.csv": labels, "m.json": manifest(bob_1="b", ann_1="a", ann_2="not bob's")}
    _, rows, notes = imported(files, "--asr", "n=m.json")
    assert texts(rows) == [["a"], ["b"], []]
    assert "ann/2.wav" in notes


def test_a_list_of_responses_with_ids(imported):
    files = {"a.csv": LABELS, "all.json": [{"id": "u2", "text": "play chess"}, {"id": "u1", "pred_text": "make me"}]}
    assert texts(imported(files, "--asr", "n=all.json")[1]) == [["make me"], ["play chess"]]


def test_each_recording_of_a_sentence_becomes_a_row(imported):
    row = {"slurp_id": 5, "sentence": "a", "intent": "x", "recordings": [{"file": f"{name}.flac"} for name in "pqr"]}
    rows = imported({"a.jsonl": row, "m.json": manifest(p="eh", q="hay")}, "--asr", "n=m.json")[1]
    assert ([row["id"] for row in rows], texts(rows)) == (["5/p.flac", "5/q.flac"], [["eh"], ["hay"]])


HEARD = {"id": "u1", "transcript": "a", "intent": "x", "asr": [{"release": "r", "text": "a"}]}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": "text,intent\na,x\n", "text": "u1 a"}, "no row has either"),
        ({"a.csv": LABELS, "text": "v1 a"}, 'nothing could be joined. Outputs that match no row: 1 ("v1")'),
        ({"a.csv": "id,file,text,intent\n1,a/2.wav,a,x\n2,a/3.wav,b,x\n", "2.json": {"text": "a"}}, "several rows"),
        ({"a.csv": LABELS, "text": "u1 a\nu1 b"}, "text, line 2: a second output for the same row as text, line 1"),
        ({"a.csv": LABELS, "text": "u1-1 a\nu1-1 b"}, "text, line 2: u1-1 is already in line 1"),
        ({"a.csv": LABELS, "text": "u1 412 77"}, "int2sym.pl"),
        ({"a.csv": LABELS, "a.ctm": "u1 A 0.1 word"}, "a.ctm, line 1: 4 fields"),
        ({"a.csv": LABELS, "u1.json": '{\n"text": "a"\n]'}, "u1.json, line 3: bad JSON"),
        ({"a.csv": LABELS, "u1.json": [0] * 300_001}, "more than 300,000 values"),
        ({"a.csv": LABELS, "u1.json": ""}, "u1.json is empty"),
        ({"a.csv": LABELS, "m.json": '{"text": "a"}\n{"text": "b"}'}, 'm.json, line 1: no "id"'),
        ({"a.jsonl": HEARD, "text": "u1 a"}, 'a.jsonl, line 1 already has the release "r"'),
        ({"a.jsonl": json.dumps(HEARD).replace('"r"', '"R"'), "text": "u1 a"}, "differs only in case"),
    ],
)
def test_what_cannot_be_joined(imported, files, message):
    status, rows, error = imported(files, "--asr", f"r={list(files)[1]}")
    assert (status, rows) == (2, [])
    assert message in error


@pytest.mark.parametrize("option", [("--asr", "out"), ("--asr", "transcript=out"), ("--column", "text")])
def test_malformed_options(imported, capsys, option):
    with pytest.raises(SystemExit, match="2"):
        imported({"a.csv": LABELS}, *option)
    assert f"argument {option[0]}" in capsys.readouterr().err


RASA = "nlu:\n" + "".join(
    f"- intent: {intent}\n  examples: |\n    - {first}\n    - stop\n"
    for intent, first in (("alarm", "wake me at [5](time)"), ("music", "play jazz"))
)


def test_rows_without_ids_are_joined_by_what_was_said(imported):
    said = "\ufeffa Wake me at five.\r\nb.wav\tplay jazz\r\nc\u00a0play jazz\nd stop\ne play soul\n"
    files = {"nlu.yml": RASA, "said": said, "text": "a make me\nb play chess\nc pay jazz\nd top\n"}
    status, rows, notes = imported(files, "--said", "said", "--asr", "old=text")
    assert (status, texts(rows)) == (0, [["make me"], [], ["play chess"], ["pay jazz"], []])
    assert "several intents (said, line 4)" in notes and "no labelled row (said, line 5)" in notes


@pytest.mark.parametrize(
    ("said", "cause"),
    [("a\n", "line 1: write a"), ("a play jazz\na stop\n", 'line 2: "a" is already'), ("a hello\n", "none of its")],
)
def test_a_faulty_list_of_what_was_said(imported, said, cause):
    files = {"nlu.yml": RASA, "said": said, "text": "a x\n"}
    status, rows, message = imported(files, "--said", "said", "--asr", "old=text")
    assert (status, rows) == (2, []) and cause in message


def test_kaldis_marks_for_noise_are_not_words(imported):
    ctm = "".join(f"u1 1 {at}.0 0.5 {word}\n" for at, word in enumerate(["[NOISE]", "wake", "<sil>", "<unk>"]))
    files = {"a.csv": LABELS, "a.ctm": ctm, "text": "u1 !SIL wake [laughter] me\nu2 play noise\n"}
    _, rows, notes = imported(files, "--asr", "a=a.ctm", "--asr", "b=text")
    assert texts(rows) == [["wake <unk>", "wake me"], ["play noise"]] and "Marks for noise" in notes


def test_word_ids_in_a_ctm_are_refused(imported):
    status, _, message = imported({"a.csv": LABELS, "a.ctm": "u1 1 0.00 0.30 4512 1.00\n"}, "--asr", "a=a.ctm")
    assert status == 2 and "int2sym" in message


def test_a_rasa_projects_linked_folders_are_read_and_its_json_is_reported(imported, tmp_path):
    for link, target in {"p/data/shared": "elsewhere", "elsewhere/back": "p/data"}.items():
        (tmp_path / link).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / link).symlink_to(tmp_path / target)
    _, rows, notes = imported({"p/data/nlu.yml": RASA, "elsewhere/more.yml": RASA, "p/data/old.json": {}})
    assert len(rows) == 8 and "Only YAML is read" in notes and "old.json" in notes


@pytest.mark.parametrize(
    ("name", "content"),
    [("o.tsv", "u1\twake knee\t0.8\n"), ("o.txt", "u1\twake me\twake knee\n"), ("o.csv", "u1,wake knee\n")],
)
def test_a_table_of_output_is_not_taken_for_kaldis_text(imported, name, content):
    status, _, message = imported({"a.csv": LABELS, name: content}, "--asr", f"r={name}")
    assert status == 2 and f"{name}, line 1: this is a table" in message


@pytest.mark.parametrize("content", ["u1\twake knee\t\n", '{"id": "u1", "text": "wake knee", "confidence": 0.5}\n'])
def test_plain_output_of_any_recogniser(imported, content):
    assert texts(imported({"a.csv": LABELS, "o.txt": content}, "--asr", "r=o.txt")[1]) == [["wake knee"], []]


NUMBERED = "id,text,intent\n1,stop,stop\n2,go on,resume\n5,call my sister,call\n"
SEGMENTS = [{"id": 1, "start": 0, "end": 1, "text": " call my"}, {"id": 2, "start": 1, "end": 2, "text": " mister"}]


def json_lines(entries):
    return "".join(json.dumps(entry) + "\n" for entry in entries)


@pytest.mark.parametrize(
    "saved",
    [
        SEGMENTS,
        json_lines(SEGMENTS),
        [segment | {"id": segment["id"] - 1} for segment in SEGMENTS],
        [segment | {"id": segment["id"] + 1, "seek": 0} for segment in SEGMENTS],
        SEGMENTS[0] | {"text": "call my mister"},
        {"segments": SEGMENTS, "info": {}},
    ],
)
def test_a_segments_number_is_no_rows_id(imported, saved):
    _, rows, notes = imported({"a.csv": NUMBERED, "out/5.json": saved, "out/9.json": saved}, "--asr", "r=out")
    assert texts(rows) == [[], [], ["call my mister"]]
    assert 'match no row: 1 ("out/9.json")' in notes


@pytest.mark.parametrize("save", [list, json_lines])
def test_numbered_entries_without_times_are_rows_unless_the_file_is_named_for_one(imported, save):
    saved = save([{"id": 1, "text": "top"}, {"id": 2, "text": "gone"}])
    assert texts(imported({"a.csv": NUMBERED, "all.json": saved}, "--asr", "r=all.json")[1]) == [["top"], ["gone"], []]
    status, _, message = imported({"a.csv": NUMBERED, "5.json": saved}, "--asr", "r=5.json")
    assert status == 2 and "5.json: the file is named for one row" in message


def test_rows_with_times_keep_their_ids(imported):
    saved = [{"id": name, "text": name, "start": 0, "end": 1, "seek": 0} for name in ("u2", "u1")]
    assert texts(imported({"a.csv": LABELS, "all.json": saved}, "--asr", "r=all.json")[1]) == [["u1"], ["u2"]]


def test_a_live_recognisers_messages_in_a_file_named_for_the_row(imported):
    saved = json_lines([{"partial": "make"}, {"text": "make"}, {"text": "me"}])
    assert texts(imported({"a.csv": LABELS, "u1.jsonl": saved}, "--asr", "r=u1.jsonl")[1]) == [["make me"], []]


def test_speechmatics_names_its_recording(imported):
    word = {"type": "word", "alternatives": [{"content": "chess"}]}
    saved = {"job": {"id": "k3x", "data_name": "u2.wav"}, "results": [word]}
    assert texts(imported({"a.csv": LABELS, "k3x.json": saved}, "--asr", "r=k3x.json")[1]) == [[], ["chess"]]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("1\n00:00:00,000 --> 00:00:01,000\ncall my mister\n", "a subtitle file"),
        ('<?xml version="1.0"?>\n<input>\n2 tickets\n</input>\n', "XML"),
        ("CallSid=CA0&SpeechResult=call+my+mister\n", "a web form"),
        ("2 tickets please (5)\n", "NIST's trn"),
    ],
)
def test_other_text_is_not_taken_for_kaldis(imported, content, name):
    status, rows, message = imported({"a.csv": NUMBERED, "out": content}, "--asr", "r=out")
    assert (status, rows) == (2, []) and f"this is {name}" in message
