import pytest

from misheard.schema.errors import InputError
from misheard.speech.transcribe.model_files import model_file, voice_files


def test_a_voice_on_disk_needs_its_settings_beside_it(tmp_path):
    (model := tmp_path / "mine.onnx").touch()
    with pytest.raises(InputError, match=r"mine\.onnx\.json: no such file"):
        voice_files(str(model))
    (settings := tmp_path / "mine.onnx.json").touch()
    assert voice_files(str(model)) == (model, settings)


def test_a_malformed_voice_name_gets_an_example():
    with pytest.raises(InputError, match="such as en_US-john-medium"):
        voice_files("john")


def test_a_model_folder_names_the_file_that_it_lacks(tmp_path):
    with pytest.raises(InputError, match=r"config\.json: no such file"):
        model_file(str(tmp_path), "config.json")
