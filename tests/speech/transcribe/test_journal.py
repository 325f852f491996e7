import sqlite3
from contextlib import closing

import pytest

from misheard.schema.corpus.utterance import Hypothesis
from misheard.schema.errors import InputError
from misheard.speech.transcribe.journal import Journal
from misheard.speech.transcribe.listener import Clip

HEARD = [Hypothesis("sphinx", "yellow", 0.5), Hypothesis("sphinx", "")]


def test_a_result_is_reused_only_for_the_same_settings_and_audio(tmp_path):
    path, recording = tmp_path / "progress", tmp_path / "hello.wav"
    recording.write_bytes(b"first take")
    clip = Clip(("sphinx",), "hello", recording=recording)
    with closing(Journal(path, "seed 0")) as journal:
        journal.add(clip, HEARD)
    with closing(Journal(path, "seed 1")) as journal:
        assert journal.get(clip) is None
    with closing(Journal(path, "seed 0")) as journal:
        assert journal.get(clip) == HEARD
        recording.write_bytes(b"a second take")
        assert journal.get(clip) is None


@pytest.mark.parametrize("resumed", [False, True])
def test_two_runs_cannot_share_an_output(tmp_path, resumed):
    if resumed:
        Journal(tmp_path / "progress", "").close()
    with closing(Journal(tmp_path / "progress", "")), pytest.raises(InputError, match="another run"):
        Journal(tmp_path / "progress", "")


def database():
    with closing(sqlite3.connect(":memory:")) as mine:
        mine.execute("CREATE TABLE calls (id)")
        return mine.serialize()


@pytest.mark.parametrize("content", [b"my notes\n" * 100, b"7", database()], ids=["text", "a byte", "a database"])
def test_some_other_file_of_that_name_is_left_alone(tmp_path, content):
    (path := tmp_path / "progress").write_bytes(content)
    with pytest.raises(InputError, match="cannot keep progress"):
        Journal(path, "")
    assert path.read_bytes() == content
