"""No command takes a URL for a folder, or overwrites what it did not make."""

import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from misheard.cli.main import main
from misheard.pipeline.config import Config
from misheard.pipeline.evaluating.folder import EvaluationFolder
from misheard.schema.errors import InputError
from misheard.schema.storage.atomic_writes import write_text
from misheard.schema.storage.model_card import ModelCard
from misheard.schema.storage.paths import require_local
from misheard.schema.storage.run_folder import RunFolder


@pytest.fixture(autouse=True)
def labels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("id,text,intent\nu1,wake me,alarm\n")


@pytest.mark.parametrize("url", ["gs://bucket/a.yaml", "s3://bucket", "file:///a.yaml"])
@pytest.mark.parametrize(
    "command",
    [
        "train a.csv --out {}",
        "train {} --out run",
        "train a.csv --out run --config {}",
        "demo --out {}",
        "evaluate run a.csv --out {}",
        "compare a.csv --out {}",
        "compare a.csv --out run --study {}",
        "transcribe a.csv --out {}",
        "import a.csv --asr r={}",
        "kubeflow compile --image i --package {}",
        "check {}",
        "predict {} hello",
        "rollback {}",
    ],
)
def test_a_url_is_refused_and_makes_no_folder(tmp_path, capsys, command, url):
    assert main(command.format(url).split()) == 2
    assert f"{url.replace('///', '//')} is a URL" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_a_url_that_was_joined_to_the_folder_of_a_config(tmp_path):
    with pytest.raises(InputError, match=r"^gs://bucket/cities.txt is a URL"):
        require_local(tmp_path / "gs://bucket/cities.txt")


def test_a_colon_makes_no_url(tmp_path, capsys):
    for name in "runs/12:30/a.csv", "take:2/a.csv", "gs:/made-by-mistake/a.csv":
        (path := tmp_path / name).parent.mkdir(parents=True)
        path.write_text("text,intent\na,b\n")
        assert main(["import", str(path) if name.startswith("gs") else name]) == 0


def test_compile_leaves_another_yaml_file_alone(capsys):
    Path("misheard.yaml").write_text("language: en\n")
    assert main(["kubeflow", "compile", "--image", "i", "--config", "misheard.yaml"]) == 2
    assert "never overwritten" in capsys.readouterr().err
    assert Path("misheard.yaml").read_text() == "language: en\n"


def test_the_demo_is_not_pushed_over_the_users_model(monkeypatch, capsys):
    Path("runs/demo/serving/1").mkdir(parents=True)
    monkeypatch.setattr(ModelCard, "read", lambda folder: SimpleNamespace(intents=["block_my_card"]))
    assert main(["demo"]) == 2
    assert "serves a model of another corpus" in capsys.readouterr().err


def test_a_write_takes_no_other_file_for_its_own(tmp_path):
    (backup := tmp_path / f".result.{os.getpid()}").write_text("mine")
    write_text(tmp_path / "result", "new")
    assert backup.read_text() == "mine"


def test_a_log_of_the_users_own_does_not_make_a_folder_an_evaluation(tmp_path):
    (tmp_path / "evaluate.log").touch()
    (tmp_path / "errors.csv").write_text("mine")
    with pytest.raises(InputError, match="holds no earlier evaluation"):
        EvaluationFolder.create(RunFolder("run"), tmp_path)
    assert (tmp_path / "errors.csv").read_text() == "mine"
    for _ in range(2):
        EvaluationFolder.create(RunFolder("run"), tmp_path / "new")


def test_compare_leaves_another_comparison_alone(capsys):
    Path("comparison.json").write_text("{}")
    assert main(["compare", "a.csv", "--out", "."]) == 2
    assert "comparison.json is in the way" in capsys.readouterr().err


def test_python_and_configs_refuse_urls_too():
    Path("c.yaml").write_text("catalogues:\n  city: s3://bucket/cities.txt\n")
    for call in lambda: Config.load("c.yaml"), lambda: RunFolder("s3://bucket/run"):
        with pytest.raises(InputError, match="is a URL"):
            call()
