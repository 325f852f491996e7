import shutil
import weakref

import pytest
from tensorflow_serving.apis.get_model_status_pb2 import GetModelStatusRequest, ModelVersionStatus

from misheard.schema.errors import InputError
from misheard.schema.storage.run_folder import RunFolder
from misheard.serving.server.loaded_versions import LoadedVersions
from misheard.serving.server.model_service import ModelService


class Model:
    """Loads once its folder has a file."""

    def __init__(self, folder):
        if not any(folder.iterdir()):
            raise InputError(f"{folder.name} is broken")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr("misheard.serving.server.loaded_versions.checked_session", Model)
    monkeypatch.setattr("misheard.serving.server.loaded_versions.ModelCard.read", lambda folder: None)
    monkeypatch.setattr("misheard.serving.server.loaded_versions.Resolver.read", lambda folder: None)
    return RunFolder(tmp_path)


@pytest.fixture
def events():
    return []


@pytest.fixture
def versions(run, events):
    return LoadedVersions(run, events.append)


def add(run, *numbers, broken=False):
    for number in numbers:
        (run.serving / str(number)).mkdir(parents=True, exist_ok=True)
        if not broken:
            (run.serving / str(number) / "model").touch()


def refreshed(versions):
    versions.refresh()
    return sorted(versions.models)


def test_the_two_newest_are_loaded_through_a_push_and_a_rollback(run, versions, events):
    add(run, 8, 9)
    assert refreshed(versions) == [8, 9]
    add(run, 10)
    assert refreshed(versions) == [9, 10]
    run.withdraw()
    assert refreshed(versions) == refreshed(versions) == [8, 9]
    assert events == ["serving version 9", "serving version 10", "serving version 9"]


def test_a_dropped_version_lasts_until_its_last_request_ends(run, versions):
    add(run, 1)
    versions.refresh()
    in_flight = versions.models[1]
    model = weakref.ref(in_flight)
    add(run, 2, 3)
    assert refreshed(versions) == [2, 3] and model()
    del in_flight
    assert model() is None


def test_broken_versions_are_reported_once_and_tried_again_when_they_change(run, versions, events):
    add(run, 1)
    versions.refresh()
    add(run, 2, 3, broken=True)
    assert refreshed(versions) == refreshed(versions) == [1]
    assert events == ["serving version 1", "3 is broken", "2 is broken"]
    response = ModelService(versions).status(GetModelStatusRequest(model_spec={"name": "misheard"}))
    states = [(ModelVersionStatus.State.Name(s.state), s.status.error_message) for s in response.model_version_status]
    assert states == [("END", "3 is broken"), ("END", "2 is broken"), ("AVAILABLE", "")]
    add(run, 3)
    assert refreshed(versions) == [3]


def test_a_folder_that_is_deleted_and_trained_again(run, versions):
    add(run, 1)
    versions.refresh()
    first = versions.models[1]
    shutil.rmtree(run.serving)
    assert refreshed(versions) == [1] and versions.models[1] is first
    add(run, 1)
    assert refreshed(versions) == [1] and versions.models[1] is not first
