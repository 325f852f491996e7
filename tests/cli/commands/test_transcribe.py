import gzip
import importlib.util
import json
from contextlib import nullcontext

import numpy as np
import pytest

from misheard.cli.main import main
from misheard.schema.errors import InputError
from misheard.schema.text.words import words
from misheard.speech.transcribe import engines
from misheard.speech.transcribe.listener import Listener


class Double:
    """A voice, and a recogniser whose answer changes with any change to the audio."""

    def __init__(self):
        self.spoken, self.played, self.stop_at = [], [], None

    def speak(self, text, speed):
        if text == self.stop_at:
            raise KeyboardInterrupt
        self.spoken.append(text)
        return np.full(100, 0.1, np.float32)

    def read(self, path):
        if not path.read_bytes():
            raise InputError(f"{path} holds no sound")
        self.played.append(path)
        return np.ones(3, np.float32)

    def recognise(self, samples):
        return [(str(samples.sum()), 0.5), ("second best", None)]


@pytest.fixture
def double(monkeypatch):
    double = Double()

    def prepared(self, clips):
        return nullcontext(lambda: Listener([double], {"sphinx": double, "whisper": double}, double.read, self.seed))

    monkeypatch.setattr(engines, "EXTRA_MODULES", ())
    monkeypatch.setattr(engines.Engines, "prepared", prepared)
    return double


def write(path, *rows):
    rows = [{"intent": "x", **({"transcript": row} if isinstance(row, str) else row)} for row in rows]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def transcribe(corpus, out, *options):
    return main(["transcribe", str(corpus), "--out", str(out), "--workers", "1", *options])


def test_rows_keep_their_order_their_keys_and_other_releases(tmp_path, double):
    old = {"release": "vendor", "text": "won", "latency": 3}
    rows = [{"id": 7, "transcript": "café", "notes": {"by": ["\ud83d"]}, "asr": [old]}, "two", "two"]
    corpus = write(tmp_path / "in.jsonl", *rows)
    assert transcribe(corpus, tmp_path / "out.jsonl") == 0
    after = read(tmp_path / "out.jsonl")
    assert [row | {"asr": None} for row in after] == [row | {"asr": None} for row in read(corpus)]
    assert after[0]["asr"][0] == old
    assert [h["release"] for h in after[1]["asr"]] == ["sphinx", "sphinx", "whisper", "whisper"]
    assert after[1]["asr"][1] == {"release": "sphinx", "text": "second best"}
    assert after[1]["asr"] != after[2]["asr"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


def test_the_voice_gets_words_and_the_row_keeps_its_digits(tmp_path, double):
    assert transcribe(write(tmp_path / "in.jsonl", "send $500"), tmp_path / "out.jsonl") == 0
    assert double.spoken == ["send five hundred dollars"]
    assert read(tmp_path / "out.jsonl")[0]["transcript"] == "send $500"


def test_a_release_already_there_is_kept_unless_replaced(tmp_path, double, capsys):
    old = {"release": "whisper", "text": "won"}
    corpus, out = write(tmp_path / "in.jsonl", {"transcript": "one", "asr": [old]}), tmp_path / "out.jsonl"
    transcribe(corpus, out, "--recogniser", "whisper")
    assert read(out)[0]["asr"] == [old]
    assert "1 rows kept the whisper hypotheses" in capsys.readouterr().out
    transcribe(corpus, out := tmp_path / "again.jsonl", "--recogniser", "whisper", "--replace")
    assert [h["text"] for h in read(out)[0]["asr"]][1:] == ["second best"]


def test_a_stopped_run_resumes_to_the_same_result(tmp_path, double, capsys):
    corpus, out = write(tmp_path / "in.jsonl", "one", "two", "three"), tmp_path / "out.jsonl"
    double.stop_at = "three"
    assert transcribe(corpus, out) == 130
    assert not out.exists()
    double.stop_at = None
    assert transcribe(corpus, out) == 0
    assert double.spoken == ["one", "two", "three"]
    assert "2 of 3 rows are done" in capsys.readouterr().err
    transcribe(corpus, tmp_path / "unbroken.jsonl")
    assert read(out) == read(tmp_path / "unbroken.jsonl")


def test_recordings_are_found_from_the_corpus_and_a_bad_one_costs_no_other_work(tmp_path, double, capsys):
    (recording := tmp_path / "one.wav").touch()
    corpus = write(tmp_path / "in.jsonl", {"transcript": "one", "audio": "one.wav"}, "two")
    assert transcribe(corpus, tmp_path / "out.jsonl") == 2
    assert f"in.jsonl, line 1: {recording} holds no sound" in capsys.readouterr().err
    recording.write_bytes(b"sound")
    assert transcribe(corpus, tmp_path / "out.jsonl") == 0
    assert (double.played, double.spoken) == ([recording], ["two"])


def test_a_folder_of_splits_gives_a_folder(tmp_path, double):
    (corpus := tmp_path / "in").mkdir()
    write(corpus / "train.jsonl", "one")
    write(corpus / "dev.jsonl", "two")
    (corpus / "test.jsonl.gz").write_bytes(gzip.compress(b'{"transcript": "three", "intent": "x"}'))
    assert transcribe(corpus, tmp_path / "out") == 0
    assert [row["transcript"] for row in read(tmp_path / "out" / "dev.jsonl")] == ["two"]
    assert len(json.loads(gzip.decompress((tmp_path / "out" / "test.jsonl.gz").read_bytes()))["asr"]) == 4


def test_an_output_that_readers_take_for_gzip_is_gzipped(tmp_path, double):
    assert transcribe(write(tmp_path / "in.jsonl", "one"), tmp_path / "OUT.JSONL.GZ") == 0
    assert json.loads(gzip.decompress((tmp_path / "OUT.JSONL.GZ").read_bytes()))["transcript"] == "one"


@pytest.mark.parametrize("name", ["in.jsonl", "link.jsonl", "mine.jsonl", "broken-link.jsonl"])
def test_no_file_is_overwritten(tmp_path, double, capsys, name):
    corpus, mine = write(tmp_path / "in.jsonl", "one"), write(tmp_path / "mine.jsonl", "one")
    (tmp_path / "link.jsonl").symlink_to(corpus)
    (tmp_path / "broken-link.jsonl").symlink_to(tmp_path / "unmounted")
    assert transcribe(corpus, tmp_path / name) == 2
    assert "never overwritten" in capsys.readouterr().err
    assert read(corpus) == read(mine) == [{"intent": "x", "transcript": "one"}]
    assert not double.spoken


def test_a_file_that_appears_during_the_work_is_kept_and_so_is_the_work(tmp_path, double, monkeypatch):
    for folder in "in", "out":
        (tmp_path / folder).mkdir()
    for split in "train", "dev", "test":
        write(tmp_path / "in" / f"{split}.jsonl", split)
    mine = tmp_path / "out/test.jsonl"
    monkeypatch.setattr(double, "recognise", lambda samples: [(write(mine, "mine").name, None)])
    assert transcribe(tmp_path / "in", tmp_path / "out") == 2
    assert list(mine.parent.iterdir()) == [mine] and read(mine)[0]["transcript"] == "mine"
    mine.unlink()
    assert transcribe(tmp_path / "in", tmp_path / "out") == 0
    assert len(double.spoken) == 3


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        ({"transcript": "two", "audio": "gone.wav"}, [], "in.jsonl, line 2: the audio file"),
        ({"transcript": "two", "audio": 2}, [], 'in.jsonl, line 2: "audio" must be'),
        ({"text": "two"}, [], "in.jsonl, line 2: "),
        ("zwei", ["--language", "de"], "--voice"),
        ("zwei", ["--language", "de", "--recogniser", "sphinx"], "only English"),
        ("two", ["--workers", "0"], "--workers"),
    ],
)
def test_bad_input_is_refused_before_any_work(tmp_path, double, capsys, row, options, message):
    assert transcribe(write(tmp_path / "in.jsonl", "one", row), tmp_path / "out.jsonl", *options) == 2
    assert message in capsys.readouterr().err
    assert not double.spoken


def test_another_format_is_sent_to_import(tmp_path, double, capsys):
    (sheet := tmp_path / "in.csv").write_text("text,intent\none,x\n")
    assert transcribe(sheet, tmp_path / "out.jsonl") == 2
    assert "misheard import" in capsys.readouterr().err


def test_a_missing_extra_says_how_to_install_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(engines, "EXTRA_MODULES", ("no_such_recogniser",))
    assert transcribe(write(tmp_path / "in.jsonl", "one"), tmp_path / "out.jsonl") == 2
    assert "./run transcribe" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


@pytest.mark.skipif(not all(map(importlib.util.find_spec, engines.EXTRA_MODULES)), reason="needs the transcribe extra")
def test_real_recognisers_hear_spoken_text_and_a_recording(tmp_path):
    import soundfile

    from misheard.speech.transcribe.model_files import voice_files
    from misheard.speech.transcribe.piper_voice import PiperVoice

    recorded, spoken = "what is the weather like today", "turn on the kitchen lights"
    samples = PiperVoice(*voice_files("en_US-ljspeech-medium")).speak(recorded, 1.0)
    soundfile.write(tmp_path / "stereo.flac", np.stack([np.pad(samples, 3200).repeat(3)] * 2, axis=1), 48_000)
    corpus = write(tmp_path / "in.jsonl", {"transcript": "not what was said", "audio": "stereo.flac"}, spoken)
    assert transcribe(corpus, tmp_path / "out.jsonl", "--workers", "2") == 0
    for row, said in zip(read(tmp_path / "out.jsonl"), [recorded, spoken], strict=True):
        for release, most in ("sphinx", 5), ("whisper", 3):
            heard = [h for h in row["asr"] if h["release"] == release]
            assert 1 < len(heard) <= most
            assert 0 < heard[0]["confidence"] <= 1
            assert len(set(words(heard[0]["text"])) & set(said.split())) >= 4
