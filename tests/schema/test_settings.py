import pytest

from misheard import Config, InputError


def test_label_changes_are_read_from_a_config(tmp_path):
    (file := tmp_path / "config.yaml").write_text("gate:\n  renamed: [alarm set -> wake, 1->2]\n  removed: [no]\n")
    assert Config.load(file).gate.label_changes() == {"alarm set": "wake", "1": "2", "no": None}


@pytest.mark.parametrize("renaming", ["alarm", "alarm ->", "a -> b -> c"])
def test_a_renaming_needs_two_names(tmp_path, renaming):
    (file := tmp_path / "config.yaml").write_text(f"gate:\n  renamed: [{renaming}]\n")
    with pytest.raises(InputError, match=r"line 2: gate.renamed is .*: write each as in \[old_name -> new_name\]"):
        Config.load(file)
