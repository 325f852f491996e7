import json
import shutil

import pytest

from misheard.cli.main import main
from misheard.schema.storage.model_card import CARD_FILE
from misheard.schema.storage.run_folder import RunFolder


@pytest.fixture
def run(run_copy):
    """Version 2 has another id and cannot answer."""
    run, second = RunFolder(run_copy), run_copy / "serving" / "2"
    shutil.copytree(run.served(), second)
    (second / CARD_FILE).write_text(json.dumps(json.loads((second / CARD_FILE).read_text()) | {"model_id": "second"}))
    (second / "saved_model.pb").unlink()
    return run


def test_predict_and_the_gates_baseline_go_back(run, trained_run, capsys):
    assert main(["predict", run.name, "stop"]) == 2
    assert main(["rollback", run.name]) == 0
    assert "Version 1 is served again. Version 2 is kept in" in capsys.readouterr().out
    assert main(["predict", run.name, "stop"]) == 0
    assert run.served_model_id() == RunFolder(trained_run).served_model_id()
    assert (run.withdrawn / "2" / CARD_FILE).exists()


def test_the_only_version_stays(run, capsys):
    run.withdraw()
    assert main(["rollback", run.name]) == 2
    assert "no earlier one" in capsys.readouterr().err and run.versions() == [1]


def test_a_busy_run_is_left_alone(run, capsys):
    with run.locked():
        assert main(["rollback", run.name]) == 2
    assert "is busy" in capsys.readouterr().err and run.versions() == [1, 2]


def test_a_damaged_version_is_not_gone_back_to(run, capsys):
    shutil.copytree(run.serving / "1", run.serving / "3")
    assert main(["rollback", run.name]) == 2
    assert "2 does not load" in capsys.readouterr().err and run.versions() == [1, 2, 3]


def test_another_folder_is_not_written_to(tmp_path, capsys):
    assert main(["rollback", str(tmp_path)]) == 2
    assert "no pushed model" in capsys.readouterr().err and not any(tmp_path.iterdir())
