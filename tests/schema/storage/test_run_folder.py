import errno
import json
import subprocess
import sys

import pytest

from misheard.schema.errors import InputError
from misheard.schema.storage.atomic_writes import write_json
from misheard.schema.storage.run_folder import RunFolder


@pytest.fixture
def run(tmp_path):
    run = RunFolder(tmp_path / "run")
    run.create()
    return run


def publish(run, content="model"):
    (staged := run.path / "staged").mkdir()
    (staged / "file").write_text(content)
    return run.publish(staged)


def test_the_highest_number_is_served(run):
    assert (run.served(), run.served_model_id()) == (None, "")
    assert [publish(run, str(number)) for number in range(1, 11)] == [*range(1, 11)]
    run.model_config.touch()
    (run.serving / "11.partial").mkdir()
    assert (run.require_served() / "file").read_text() == "10"


def test_a_withdrawn_number_is_never_used_again(run):
    publish(run), publish(run)
    assert run.previous() == run.serving / "1"
    assert run.withdraw() == run.withdrawn / "2"
    assert run.served() == run.serving / "1"
    assert publish(run) == 3
    assert run.previous() == run.serving / "1"


def test_creating_again_keeps_the_state(run):
    run.pin_to_train({3, 1})
    run.create()
    assert run.pinned_to_train() == {1, 3}


def test_someone_elses_files_are_not_taken_over(tmp_path):
    (tmp_path / "serving").mkdir()
    with pytest.raises(InputError, match="serving is in the way"):
        RunFolder(tmp_path).create()


def test_wildcards_in_the_path(tmp_path):
    with pytest.raises(InputError, match="wildcards"):
        RunFolder(tmp_path / "run[1]").create()


def test_a_newer_format(run):
    write_json(run.path / "misheard.json", {"format": 99})
    with pytest.raises(InputError, match="newer misheard"):
        run.require_served()


def test_the_lock_dies_with_its_process(run):
    script = "import sys\nfrom misheard.schema.storage.run_folder import RunFolder\n"
    script += "with RunFolder(sys.argv[1]).locked(): print(flush=True); input()"
    command = [sys.executable, "-P", "-c", script, run.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(InputError, match="is busy"), run.locked():
            pass
        holder.kill()
    with run.locked():
        assert publish(run) == 1


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_json(file := tmp_path / "result.json", "old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_json(file, "new")
    assert json.loads(file.read_text()) == "old" and list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("content", ["", '{"format": 1, ', "[]"])
def test_a_damaged_state_is_named(tmp_path, content):
    (tmp_path / "misheard.json").write_text(content)
    with pytest.raises(InputError, match=r"misheard\.json is damaged"):
        RunFolder(tmp_path).create()


def test_a_folder_that_was_moved_to_a_path_with_a_wildcard_is_refused_too(tmp_path):
    RunFolder(tmp_path / "run").create()
    with pytest.raises(InputError, match="wildcards"):
        RunFolder((tmp_path / "run").rename(tmp_path / "run [old]")).create()


@pytest.mark.parametrize("name", ["report.html", "errors.csv"])
def test_a_users_own_report_is_not_written_over(tmp_path, name):
    (tmp_path / name).touch()
    with pytest.raises(InputError, match=f"its {name} is in the way"):
        RunFolder(tmp_path).create()


def test_strays_among_the_versions_are_no_versions(run):
    publish(run)
    (run.serving / "01").mkdir()
    (run.serving / "7").touch()
    assert run.versions() == [1]


@pytest.mark.parametrize("content", ["{}", '{"format": 1}', "", '{"format": "1"}', '{"format": null}'])
def test_damaged_files_are_named(run, content):
    publish(run)
    (card := run.serving / "1/assets.extra/misheard.json").parent.mkdir()
    for file, read in ((card, run.served_model_id), (run.path / "misheard.json", run.pinned_to_train)):
        file.write_text(content)
        with pytest.raises(InputError, match=r"misheard\.json is damaged"):
            read()
