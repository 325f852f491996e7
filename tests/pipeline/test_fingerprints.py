"""Whatever can change a stage's result changes its cache key."""

import shutil
from importlib import metadata

import pytest

from misheard.models.encoder_files import checkpoint_files
from misheard.pipeline import fingerprints
from misheard.pipeline.fingerprints import code_fingerprint, fingerprint


def write(file, text=""):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


@pytest.fixture
def package(tmp_path, monkeypatch):
    for name in ("speech/__init__.py", "cli/__init__.py", "pipeline/dag.py", "pipeline/training_stages.py"):
        write(tmp_path / name)
    monkeypatch.setattr(fingerprints, "_PACKAGE", tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", ["speech/a/b/rules.py", "speech/a/words.txt", "new/__init__.py", "pipeline/dag.py"])
def test_code_counts_at_any_depth_with_its_data_files(package, name):
    file = write(package / name, "before")
    before = code_fingerprint()
    file.write_text("after")
    assert code_fingerprint() != before


@pytest.mark.parametrize("name", ["cli/main.py", "speech/__pycache__/a.pyc", "speech/.a.py.swp", "runs/home/a.json"])
def test_what_no_stage_reads_does_not_count(package, name):
    before = code_fingerprint()
    write(package / name)
    assert code_fingerprint() == before


@pytest.mark.parametrize("library", ["keras", "tensorflow", "tensorflow-text", "wordfreq", "scikit-learn"])
def test_a_librarys_version_counts(package, monkeypatch, library):
    before, version = code_fingerprint(), metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: "0" if name == library else version(name))
    assert code_fingerprint() != before


def test_names_within_a_folder_count_and_its_own_place_does_not(tmp_path):
    write(tmp_path / "a/deep/one", "text")
    copy = shutil.copytree(tmp_path / "a", tmp_path / "b")
    assert fingerprint([copy]) == fingerprint([tmp_path / "a"])
    (copy / "deep/one").rename(copy / "deep/two")
    assert fingerprint([copy]) != fingerprint([tmp_path / "a"])


def test_an_encoders_shards_count(tmp_path):
    read = ["config.json", "model.safetensors", "model.safetensors.index.json", "shards/1.safetensors"]
    for name in [*read, "onnx/model.onnx"]:
        write(tmp_path / name)
    assert checkpoint_files(tmp_path) == [tmp_path / name for name in read]
