import errno
import shutil
from subprocess import CompletedProcess

import pytest

from misheard.components.pusher.executor import prune, push
from misheard.components.pusher.serving_files import WARM_UP_FILE
from misheard.schema.storage.baselines import GateRecord
from misheard.schema.storage.run_folder import RunFolder


@pytest.fixture
def run(run_copy):
    return RunFolder(run_copy)


@pytest.fixture
def candidate(run, tmp_path):
    folder = shutil.copytree(run.served(), tmp_path / "candidate")
    (folder / WARM_UP_FILE).unlink()
    return folder


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_version_appears_with_its_files_and_tuned_config_is_kept(run, candidate, monkeypatch):
    def publish(staged):
        assert (staged / WARM_UP_FILE).stat().st_size and run.model_config.exists()
        return RunFolder.publish(run, staged)

    run.model_config.unlink()
    run.batching_config.write_text("# tuned")
    (run.stages / "pushing").mkdir()
    (run.stages / "pushing" / "left by a kill").touch()
    monkeypatch.setattr(run, "publish", publish)
    push(candidate, run, GateRecord([]))
    assert run.versions() == [1, 2] and not (run.served() / "left by a kill").exists()
    assert run.batching_config.read_text() == "# tuned"


def test_a_model_that_fails_the_c_api_check_is_not_pushed(run, candidate):
    before = contents(run.serving)
    (weights,) = candidate.glob("variables/*.data-*")
    weights.write_bytes(weights.read_bytes()[:1000])
    with pytest.raises(RuntimeError, match=r"C API: .* does not load"):
        push(candidate, run, GateRecord([]))
    assert contents(run.serving) == before and not (run.stages / "pushing").exists()


@pytest.mark.parametrize(
    "failing", ["shutil.copyfile", "misheard.components.pusher.executor.write_warm_up", "os.fsync"]
)
def test_a_full_disk_pushes_nothing(run, candidate, monkeypatch, failing):
    def full(*_arguments, **_options):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(run.serving)
    monkeypatch.setattr(failing, full)
    monkeypatch.setattr("subprocess.run", lambda command, **_: CompletedProcess(command, 0))  # the check is slow
    with pytest.raises(OSError, match="No space left"):
        push(candidate, run, GateRecord([]))
    assert contents(run.serving) == before and not (run.stages / "pushing").exists()


def test_a_model_is_served_without_the_library_that_speeds_bfloat16_up(run, candidate, monkeypatch):
    """As by a TF Serving that was built without oneDNN, or that runs on an older processor."""
    monkeypatch.setenv("TF_ENABLE_ONEDNN_OPTS", "0")
    push(candidate, run, GateRecord([]))
    assert run.versions() == [1, 2]


def test_the_served_models_stages_outlast_a_training_that_did_not_use_them(run):
    before = contents(run.serving)
    prune(run, next(run.stages.glob("ExampleValidator/anomalies/*")))
    left = {folder.parent.relative_to(run.stages).as_posix() for folder in run.stages.glob("*/*/[0-9]*")}
    assert {"Transform/transform_graph", "Trainer/model", "Exporter/model"} <= left
    assert "Evaluator/evaluation" not in left and contents(run.serving) == before
