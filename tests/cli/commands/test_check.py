import json
import subprocess
import sys

import pytest

from misheard.cli.main import main


def row(transcript, intent, *heard, **others):
    asr = [{"release": "[bold]", "text": text, "confidence": confidence} for text, confidence in heard]
    return json.dumps({"transcript": transcript, "intent": intent, "asr": asr, **others}) + "\n"


def test_what_a_corpus_holds(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    splits = {
        "train": row("wake me at five", "alarm", ("Wake me at 5.", 0.9), ("no", 0.1), domain="clock", group="ann")
        + row("stop", "alarm", domain="music") * 4
        + row("play jazz", "play"),
        "dev": row("Stop!", "pause"),
        "test": row("play some more jazz", "play", ("play sum jazz", 0.5), group="ann"),
    }
    for split, content in splits.items():
        (tmp_path / f"{split}.jsonl").write_text(content)
    assert main(["check", "."]) == 0
    report = " ".join(capsys.readouterr().out.split())
    for expected in (
        "train 6 1 2 2 0 dev 1 0 0 1 0 test 1 1 0 1 0 all 8 2 2 3 0",
        "[bold] 2 3 25.0% 2 0.70",
        'conflicting intents: 1 "stop" alarm (train.jsonl, line 2) pause (dev.jsonl, line 1)',
        'more than one domain: 1 "alarm" clock (train.jsonl, line 1) music (train.jsonl, line 2)',
        "train lacks, so always errors: 1 pause",
        "under 5 rows in train: 1 play (1)",
        "1 of 1 dev rows (100.0%) share a sentence with train",
        "1 of 1 test rows (100.0%) share a group with train",
        "No faults.",
    ):
        assert expected in report


def test_every_fault_is_listed_beside_the_counts(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("text,intent\n[a](s),x\na,x\n" + "b,\n" * 50)
    assert main(["check", str(tmp_path / "a.csv")]) == 2
    report = capsys.readouterr().out
    assert "conflicting slots: 1" in report
    assert "50 faults" in report
    assert all(f"a.csv, line {line}: the row has no intent" in report for line in range(4, 54))


def test_lists_and_a_dev_split_cut_from_train_are_shown(tmp_path, capsys):
    lists = {"names": {"city": ["Hull", "York"], "town": ["Ely"]}, "synonyms": {"Jorvik": "York"}}
    slots = [{"name": "city", "start": 3, "end": 7}, {"name": "soon", "resolved": True}]
    (tmp_path / "train.jsonl").write_text(row("to Hull", "go", slots=slots, lists=lists) + row("away", "go"))
    (tmp_path / "test.jsonl").write_text(row("leave", "go"))
    assert main(["check", str(tmp_path)]) == 0
    report = " ".join(capsys.readouterr().out.split())
    for expected in ("dev 1 0", "all 3 0 0 1 2", "Listed names: city (2) Synonyms: 1", "cut from train", '"town"'):
        assert expected in report


def test_a_file_too_small_to_split_is_a_fault(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("text,intent\na,x\n")
    assert main(["check", str(tmp_path / "a.csv")]) == 2
    assert "a few dozen" in capsys.readouterr().out


def test_reading_needs_neither_tensorflow_nor_a_utf8_terminal(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,text,intent\n1,灯,照明\n", encoding="utf-8")
    (tmp_path / "1.json").write_text('{"text": "a"}')
    script = (
        "import sys; from misheard.cli.main import main\n"
        "main(['import', 'a.csv', '--asr', 'w=1.json']); main(['check', 'a.csv'])\n"
        "sys.exit('tensorflow' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env={"PYTHONIOENCODING": "ascii"}, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert "照明" in done.stdout.decode()
    assert b"\\u7167\\u660e (1)" in done.stdout


@pytest.mark.parametrize("code", ["EN", "en-US"])
def test_a_language_that_would_not_be_taken_for_english_is_refused(code, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["check", "a.csv", "--language", code])
    assert "lower-case letters, such as en" in capsys.readouterr().err
