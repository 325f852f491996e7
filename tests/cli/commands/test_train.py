"""The whole pipeline, through the command line, with a tiny encoder."""

import errno
import json
import random
import signal
import subprocess
import sys
import time

import pytest

from misheard.cli.commands.demo import DEMO_CORPUS
from misheard.cli.main import main
from misheard.schema.corpus.rows import utterance_from_row
from misheard.schema.corpus.splits import TEST, TRAIN, split_key, split_of
from misheard.schema.request import Request
from misheard.schema.storage.run_folder import RunFolder
from misheard.serving.runtime.local_model import LocalModel

STAGES = [
    "ExampleGen",
    "StatisticsGen",
    "ExampleValidator",
    "Simulator",
    "Transform",
    "Trainer",
    "Exporter",
    "Evaluator",
    "Gate",
]


def write_rows(file, rows):
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def result_of(run):
    return json.loads((run / "result.json").read_text())


def stage_lines(stderr):
    return dict(line.split(None, 1) for line in stderr.splitlines() if line.startswith("  "))


def split_of_row(row):
    return split_of(split_key(utterance_from_row(row), "en"))


def test_a_person_sees_stages_a_table_a_verdict_and_no_library_noise(first_training):
    run, done = first_training
    assert [stage for stage in stage_lines(done.stderr) if stage != "Schema"] == [*STAGES, "Pusher", "Report"]
    assert len([line for line in done.stderr.splitlines() if not line.startswith("  ")]) == 1
    for expected in ("transcript", "sphinx", "whisper", "SemER", "too small to tell", "Pushed as version 1"):
        assert expected in done.stdout
    assert f"predict '{run}'" in done.stdout
    assert list(run.glob("stages/Trainer/model_run/*/train/events.out.tfevents*"))


def test_tfma_slices_and_agrees_with_the_pushed_models_answers(trained_run, demo_rows):
    slices = result_of(trained_run)["slices"]
    kinds = {frozenset(row["slice"]) for row in slices}
    assert kinds >= {frozenset(keys) for keys in (["source"], ["release", "domain"], ["release", "confidence_band"])}

    rows = [row for row in demo_rows if split_of_row(row) == TEST]
    lists = [[(h["text"], h.get("confidence")) for h in row["asr"] if h["release"] == "sphinx"] for row in rows]
    answers = LocalModel(trained_run / "serving/1").answer([Request(tuple(heard)) for heard in lists])
    wrong = sum(answer.intent != row["intent"] for answer, row in zip(answers, rows, strict=True))
    (sphinx,) = [row["candidate"] for row in slices if row["slice"] == {"release": "sphinx"}]
    assert (sphinx["count"], sphinx["intent_error"]) == (len(rows), pytest.approx(100 * wrong / len(rows)))
    assert sphinx["intent_error"] < 50  # guessing among 18 intents gets 94% wrong


def test_an_unchanged_rerun_trains_and_pushes_nothing(misheard, run_copy, tiny_config):
    done = misheard("train", DEMO_CORPUS, "--out", run_copy, "--config", tiny_config)
    assert (done.returncode, RunFolder(run_copy).versions()) == (0, [1])
    assert "every stage is reused" in done.stderr


def test_a_catalogue_is_refreshed_through_the_gate_without_retraining(misheard, tiny_config, run_copy, tmp_path):
    run = run_copy
    (tmp_path / "rooms.txt").write_text("\ufeffConservatory\r\n\r\nWine Cellar\r\n")
    (config := tmp_path / "config.yaml").write_text(
        json.dumps(json.loads(tiny_config.read_text()) | {"catalogues": {"room": "rooms.txt"}})
    )
    done = misheard("train", DEMO_CORPUS, "--out", run, "--config", config)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [stage for stage, said in stage_lines(done.stderr).items() if said == "reused"][-1] == "Trainer"
    # The tiny encoder tags only some of the words that it has never seen.
    frames = ("turn on the {} lights", "lights off in the {}", "switch off the {} light", "turn the {} lights on")
    requests = [
        Request.of_text(frame.format(room))
        for frame in frames
        for room in ("conservatery", "conservatry", "konservatory")
    ]
    before, after = (
        {slot.value for answer in LocalModel(run / f"serving/{version}").answer(requests) for slot in answer.slots}
        for version in (1, 2)
    )
    assert "Conservatory" in after - before


def test_shuffled_labels_are_refused_and_rows_a_model_trained_on_are_left_out(
    misheard, run_copy, tiny_config, demo_rows, tmp_path
):
    train = [row for row in demo_rows if split_of_row(row) == TRAIN]
    test = [row for row in demo_rows if split_of_row(row) == TEST]
    labels = [{"domain": row["domain"], "intent": row["intent"]} for row in train]
    random.Random(0).shuffle(labels)
    shuffled = [row | label for row, label in zip(train, labels, strict=True)]
    (corpus := tmp_path / "corpus").mkdir()
    write_rows(corpus / "train.jsonl", shuffled[60:])
    write_rows(corpus / "dev.jsonl", shuffled[7:60])
    write_rows(corpus / "test.jsonl", [*train[:7], *test, {"transcript": "hello there", "intent": "only_in_test"}])
    served = RunFolder(run_copy).served_model_id()

    done = misheard("train", corpus, "--out", run_copy, "--config", tiny_config)
    assert done.returncode == 3, done.stderr
    assert "worse than the served model's" in done.stdout
    assert "Version 1 is still served" in done.stdout
    assert RunFolder(run_copy).served_model_id() == served
    result = result_of(run_copy)
    (transcripts,) = [row for row in result["slices"] if row["slice"] == {"release": "transcript"}]
    assert (result["left_out"], transcripts["served"]["count"]) == (7, len(test) + 1)


def test_a_spreadsheet_without_asr_survives_a_kill_and_a_second_run(misheard, tiny_config, demo_rows, tmp_path):
    """One story, because each training takes half a minute: no hypotheses, domains or slots; busy; killed; resumed."""
    rows = [row for row in demo_rows if row["domain"] in ("weather", "music")]
    corpus, run = tmp_path / "labels.csv", tmp_path / "run"
    corpus.write_text("text,intent\n" + "".join(f"{row['transcript']},{row['intent']}\n" for row in rows))
    arguments = ["train", corpus, "--out", run, "--config", tiny_config]

    with subprocess.Popen([sys.executable, "-P", "-m", "misheard", *arguments], stderr=subprocess.DEVNULL) as first:
        deadline = time.monotonic() + 300
        while not list(run.glob("stages/checkpoints/*/state.json")):
            assert first.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.05)
        first.send_signal(signal.SIGSTOP)
        second = misheard(*arguments)
        first.kill()
    assert (second.returncode, "is busy" in second.stderr) == (2, True)
    assert RunFolder(run).versions() == []

    done = misheard(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [stage for stage, said in stage_lines(done.stderr).items() if said == "reused"] == STAGES[:5]
    assert (run / "train.log").read_text().count(" epoch 1: ") <= 1  # the first epoch was not trained again
    assert {row["slice"].get("release") for row in result_of(run)["slices"]} == {None, "transcript", "simulated"}
    (answer,) = LocalModel(run / "serving/1").answer([Request.of_text("will it rain tomorrow")])
    assert (answer.domain, answer.slots, answer.intent.startswith("weather")) == (None, (), True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"transcript": "a", ', "bad JSON"),
        ('{"transcript": "a"}', '"intent"'),
        ('{"id": "demo-0001", "transcript": "a", "intent": "x"}', "duplicate id"),
        ('{"transcript": "a", "intent": "x", "slots": [{"name": "s", "start": 0, "end": 9}]}', "outside"),
        ('{"transcript": "a", "intent": "x", "asr": [{"release": "r", "text": "a", "confidence": 7}]}', "outside 0"),
    ],
)
def test_a_faulty_corpus_is_refused_before_any_stage(misheard, demo_rows, tmp_path, line, cause):
    corpus = write_rows(tmp_path / "corpus.jsonl", demo_rows[:2])
    corpus.write_text(corpus.read_text() + line + "\n")
    done = misheard("train", corpus, "--out", tmp_path / "run")
    assert done.returncode == 2
    assert f"{corpus}, line 3: " in done.stderr
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_an_unknown_release_gets_a_suggestion(misheard, tmp_path):
    (config := tmp_path / "config.yaml").write_text("augmentation:\n  releases: [wisper]\n")
    done = misheard("train", DEMO_CORPUS, "--out", tmp_path / "run", "--config", config)
    assert (done.returncode, 'Did you mean "whisper"?' in done.stderr) == (2, True)


def test_a_full_disk_is_named_without_a_traceback(tmp_path, monkeypatch, capsys):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert main(["train", str(DEMO_CORPUS), "--out", str(tmp_path)]) == 1
    assert capsys.readouterr().err.startswith("misheard: No space left on device. Free some")
