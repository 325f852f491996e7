import argparse

import pytest

from misheard import Config, InputError
from misheard.cli.config_options import add_config_arguments, config_from
from misheard.pipeline.built_in import PRESETS


def loaded(tmp_path, text, preset="default"):
    file = tmp_path / "config.yaml"
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return Config.load(file, preset)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_file_changes_only_what_it_names_in_a_preset(tmp_path, preset):
    config, base = loaded(tmp_path, "training:\n  learning_rate: 1e-3\n", preset), Config.load(preset=preset)
    assert config.training == base.training.model_copy(update={"learning_rate": 0.001})
    assert config.model == base.model


@pytest.mark.parametrize("text", ["", "# nothing\n", "training:\n", "\ufefftraining:\r\n  seed: 0\r\n"])
def test_files_that_change_nothing(tmp_path, text):
    assert loaded(tmp_path, text) == Config()


def test_names_stay_as_they_were_typed(tmp_path):
    config = loaded(tmp_path, "language: no\naugmentation:\n  releases: [1.10, 2026-06-01, 007, off, null]\n")
    assert (config.language, config.augmentation.releases) == ("no", ("1.10", "2026-06-01", "007", "off", "null"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("training:\n  epoch: 3\n", 'line 2: unknown key "training.epoch". Did you mean "epochs"?'),
        ("trainng:\n  epochs: 3\n", 'line 1: unknown key "trainng". Did you mean "training"?'),
        ("language: en\nepochs: 3\n", 'line 2: unknown key "epochs". Did you mean "training.epochs"?'),
        ("training:\n  alpha: 1\n", "line 2: training.alpha is 1: input should be less than 1"),
        ("training:\n  epochs: many\n", "line 2: training.epochs is many"),
        ("training:\n  epochs: 1\n  epochs: 2\n", 'line 3: "epochs" is given twice'),
        ("augmentation:\n  releases: new\n", "line 2: augmentation.releases must be a list, as in [new]"),
        ("training: 3\n", "line 1: training is a section"),
        ("training:\n\tepochs: 3\n", "line 2: bad YAML"),
        ("a: &a {b: *a}\n", "line 1: no setting is nested like this"),
        ("language: !!python/object/apply:os.getcwd []\n", "line 1: language is []"),
        ("just words\n", "line 1: a config is made of"),
        ("language: en-US", "line 1: language is en-US: give two or three lower-case letters"),
        ("model: {kind: gpt}", "line 1: model.kind is gpt: input should be 'transformer', 'cnn'"),
        ("language: é".encode("latin-1"), "save it as UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError) as raised:
        loaded(tmp_path, text)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("preset", "text", "message"),
    [
        ("bow", "pretraining: {method: lm}", "pretraining goes with model.kind transformer or spokenvec"),
        ("default", "model: {vectors: words.vec}", "model.vectors goes with model.kind ffnn"),
        ("lstm", "distillation: {enabled: true}", "distillation goes with model.kind transformer"),
        ("default", "training: {adaptive_q: true}", "needs a training.q above 0"),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused(tmp_path, preset, text, message):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path, text, preset).for_language("en")


def test_catalogues_need_no_repair_since_they_also_resolve_slots(tmp_path):
    config = loaded(tmp_path, "catalogues: {a: b}\nrepair: {enabled: false}").for_language("en")
    assert config.catalogues == {"a": str(tmp_path / "b")}


def test_files_are_named_from_the_configs_folder(tmp_path):
    config = loaded(tmp_path, "catalogues: {room: lists/rooms.txt, song: /songs.txt}")
    assert config.catalogues == {"room": str(tmp_path / "lists/rooms.txt"), "song": "/songs.txt"}


def test_an_unknown_preset_gets_a_suggestion():
    with pytest.raises(InputError, match='Did you mean "quick"'):
        Config.load(preset="quik")


@pytest.mark.parametrize(
    "text",
    [
        "beam_options: [--setup_file=./setup.py]",
        "beam_options: [--runner=PortableRunner, --job_endpoint=127.0.0.1:9]",
        "beam_options: [--beam_plugin, their.module]",
        "language: !!python/object/apply:os.getcwd []",
    ],
)
def test_a_config_cannot_run_code(tmp_path, text):
    (file := tmp_path / "config.yaml").write_text(text + "\n")
    with pytest.raises(InputError, match="line 1"):
        Config.load(file)


def test_a_tilde_that_is_no_home_folder_is_part_of_a_files_name(tmp_path):
    (file := tmp_path / "config.yaml").write_text("catalogues:\n  room: ~$rooms.txt\n")
    assert Config.load(file).catalogues == {"room": str(tmp_path / "~$rooms.txt")}


def test_the_command_line_adds_any_beam_option(tmp_path):
    (file := tmp_path / "config.yaml").write_text("beam_options: [--direct_num_workers=2]\n")
    add_config_arguments(parser := argparse.ArgumentParser())
    config = config_from(parser.parse_args(["--config", str(file), "--beam", "runner=FlinkRunner"]))
    assert config.beam_options == ("--direct_num_workers=2", "--runner=FlinkRunner")
