"""Each compiled task's own command, as a process of its own."""

import json
import time
from collections import Counter

import pytest

from misheard import Config, InputError
from misheard.pipeline import claim
from misheard.pipeline.job import Job
from misheard.schema.corpus.rows import utterance_from_row
from misheard.schema.corpus.splits import TEST, split_key, split_of
from misheard.schema.storage.run_folder import RunFolder


def write(file, rows):
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


@pytest.fixture
def rows(demo_rows):
    intents = dict(Counter(row["intent"] for row in demo_rows).most_common(8))
    return [row for row in demo_rows if row["intent"] in intents]


@pytest.mark.slow
def test_a_run_pushes_and_the_next_is_judged_against_it(kubeflow, kfp_server, rows, tiny_encoder, tmp_path):
    config = tmp_path / "config.yaml"
    training = {"epochs": 1, "min_steps": 120, "learning_rate": 0.003}
    config.write_text(json.dumps({"model": {"encoder": str(tiny_encoder)}, "training": training}))
    options = ["--host", kfp_server.url, "--image", "misheard", "--mount", tmp_path, "--config", config]
    run = RunFolder(tmp_path / "run")

    status, said = kubeflow("run", write(tmp_path / "a; $corpus.jsonl", rows), *options)
    assert status == 0, (said, list(kfp_server.runs["run-1"].logs.values())[-1])
    assert "Trainer            succeeded" in said and "driver" not in said
    assert "Pushed as version 1" in kfp_server.runs["run-1"].logs["report"]
    assert (run.path / "report.html").exists()
    first = run.served_model_id()

    # The same test rows, and training rows that teach the wrong intents.
    labels = sorted({(row["domain"], row["intent"]) for row in rows})
    swapped = {
        a[1]: {"domain": b[0], "intent": b[1]} for a, b in zip(labels[:5], labels[1:5] + labels[:1], strict=True)
    }
    spoilt = [
        row if split_of(split_key(utterance_from_row(row), "en")) == TEST else row | swapped.get(row["intent"], {})
        for row in rows
    ]
    status, said = kubeflow("run", write(tmp_path / "spoilt.jsonl", spoilt), *options)
    assert status == 3, (said, list(kfp_server.runs["run-2"].logs.values())[-1])
    result = json.loads(run.result.read_bytes())
    assert result["served_model_id"] == first == run.served_model_id() != result["model"]["model_id"]
    assert "served model" in result["verdict"]["reason"]
    assert "Version 1 is still served" in kfp_server.runs["run-2"].logs["report"]
    claim.require_free(run)


def test_a_faulty_corpus_fails_the_first_task_with_its_line(kubeflow, kfp_server, tmp_path):
    (tmp_path / "bad.jsonl").write_text('{"transcript": "hello"}\n' * 2)
    status, said = kubeflow(
        "run", tmp_path / "bad.jsonl", "--host", kfp_server.url, "--image", "i", "--mount", tmp_path
    )
    assert status == 1 and "the log of prepare says why" in said
    assert "bad.jsonl, line 1: " in kfp_server.runs["run-1"].logs["prepare"]


@pytest.fixture
def claimed(tmp_path):
    """As run a leaves it between two of its tasks."""
    run = RunFolder(tmp_path / "run")
    run.create()
    claim.keep(run, "a")
    return run


def test_other_runs_are_kept_out_between_tasks(kubeflow, misheard, claimed):
    plan = json.dumps({"config": {}, "columns": {}})
    status, said = kubeflow("task", "prepare", claimed.path, "b", "corpus.jsonl", plan)
    assert status == 2 and "Kubeflow run a is working in it" in said
    local = misheard("train", "corpus.jsonl", "--out", claimed.path)
    assert local.returncode == 2 and "Kubeflow run a is working in it" in local.stderr


def test_other_runs_are_kept_out_during_a_task_however_long(claimed):
    with claim.continued(claimed, "a"), pytest.raises(InputError, match="busy"), claimed.locked():
        pass


def test_a_run_that_lost_its_lapsed_claim_stops(kubeflow, claimed, rows, tiny_config, tmp_path, monkeypatch):
    later = time.time() + 60 * claim.GAP_MINUTES
    monkeypatch.setattr(time, "time", lambda: later)
    Job.prepare(write(tmp_path / "corpus.jsonl", rows), claimed, Config.load(tiny_config))
    status, said = kubeflow("task", "stage", claimed.path, "a", "Trainer")
    assert status == 2 and "another run has used" in said


def test_a_failed_task_frees_the_folder_and_can_be_retried(claimed):
    for _ in range(2):
        with pytest.raises(MemoryError), claim.continued(claimed, "a"):
            raise MemoryError
    claim.require_free(claimed, "b")


def test_an_image_with_other_stages_is_noticed(kubeflow, rows, tiny_config, tmp_path):
    plan = json.dumps({"config": Config.load(tiny_config).model_dump(), "columns": {}, "stages": ["Tuner"]})
    status, said = kubeflow("task", "prepare", tmp_path / "run", "a", write(tmp_path / "corpus.jsonl", rows), plan)
    assert status == 2 and "the package has the stages Tuner" in said
