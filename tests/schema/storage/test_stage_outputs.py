import shutil

import pytest
from ml_metadata import MetadataStore, proto

from misheard.schema.storage.run_folder import RunFolder
from misheard.schema.storage.stage_outputs import StageOutputs


class Stages:
    """Leaves folders and metadata as TFX does."""

    def __init__(self, path):
        self.run = RunFolder(path)
        self.run.stages.mkdir(parents=True)
        connection = proto.ConnectionConfig()
        connection.sqlite.filename_uri = str(self.run.metadata)
        self._store, self._artifacts = MetadataStore(connection), {}
        self._node = self._store.put_context_type(proto.ContextType(name="node"))
        self._execution = self._store.put_execution_type(proto.ExecutionType(name="stage"))
        self._artifact = self._store.put_artifact_type(proto.ArtifactType(name="output"))

    def execute(self, stage, *inputs, killed=False):
        name = f"misheard.{stage}"
        node = self._store.get_context_by_type_and_name("node", name) or proto.Context(type_id=self._node, name=name)
        events = [(None, proto.Event(artifact_id=self._artifacts[it], type=proto.Event.INPUT)) for it in inputs]
        number, *_ = self._store.put_execution(proto.Execution(type_id=self._execution), events, [node])
        folder = self.run.stages / stage / "output" / str(number)
        folder.mkdir(parents=True)
        (folder / "one").touch(), (folder / "two").touch()
        if not killed:
            (self._artifacts[folder],) = self._store.put_artifacts(
                [proto.Artifact(type_id=self._artifact, uri=str(folder))]
            )
        return folder

    def train(self, examples):
        return (model := self.execute("Trainer", examples)), self.execute("Gate", model)

    def left(self):
        return set(self.run.stages.glob("*/*/*/"))


@pytest.fixture
def stages(tmp_path):
    return Stages(tmp_path / "run")


def prune(run, *keep):
    StageOutputs(run).prune(keep, "Gate")


def test_only_what_the_kept_outputs_were_made_from_stays(stages):
    old, shared = stages.execute("ExampleGen"), stages.execute("ExampleGen")
    stages.train(old), stages.train(shared), stages.execute("Trainer", shared, killed=True)
    (served, _), last = stages.train(shared), stages.train(shared)
    (stages.run.checkpoints / "0123456789abcdef").mkdir(parents=True)
    prune(stages.run, served, last[1])
    assert stages.left() == {shared, served, *last} and not any(stages.run.checkpoints.iterdir())


def test_what_others_made_or_still_need_stays(stages, tmp_path):
    examples = stages.execute("ExampleGen")
    (old, _), (compared, _), last = (stages.train(examples) for _ in range(3))
    stay = {examples, compared, *last, stages.execute("UsersOwnStage", old), stages.execute("Recorder", compared)}
    for name in (
        f"Trainer/model_run/{old.name}",
        "Trainer/output/999",
        f"Trainer/output/{old.name}.bak",
        "checkpoints/mine/1",
    ):
        stay.add(folder := stages.run.stages / name)
        folder.mkdir(parents=True)
    stay.add(link := stages.run.stages / "Trainer" / "linked" / old.name)
    link.parent.mkdir()
    link.symlink_to(tmp_path)
    prune(stages.run, last[1])
    assert stages.left() == stay


def test_a_kill_leaves_no_half_of_an_output_for_the_cache_and_the_next_time_finishes(stages, monkeypatch):
    def killed(folder):
        (folder / "one").unlink()
        raise KeyboardInterrupt

    examples = stages.execute("ExampleGen")
    old, last = stages.train(examples), stages.train(examples)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "rmtree", killed)
        prune(stages.run, last[1])
    assert [len(list(folder.iterdir())) for folder in old if folder.exists()] == [2]
    prune(stages.run, last[1])
    assert stages.left() == {examples, *last}


def test_a_copy_leaves_the_original_alone(stages, tmp_path):
    examples = stages.execute("ExampleGen")
    old, last = stages.train(examples), stages.train(examples)
    copy = RunFolder(shutil.copytree(stages.run.path, tmp_path / "copy"))
    prune(copy, last[1])
    assert stages.left() == {examples, *old, *last} and len(list(copy.stages.glob("*/*/*/"))) == 3


def test_nothing_goes_if_the_metadata_does_not_know_this_training(stages):
    before = {(examples := stages.execute("ExampleGen")), *stages.train(examples)}
    prune(stages.run, stages.run.stages / "Gate" / "output" / "77")
    assert stages.left() == before
