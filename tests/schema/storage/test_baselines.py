import shutil
from dataclasses import asdict

import pytest

from misheard.schema.storage.atomic_writes import write_json
from misheard.schema.storage.baselines import GateRecord, earlier_baselines, withdrawn_as
from misheard.schema.storage.model_card import CARD_FILE, TRAINED_ROWS_FILE, ModelCard
from misheard.schema.storage.run_folder import RunFolder


@pytest.fixture
def run(tmp_path):
    return RunFolder(tmp_path)


def push(run, record=None):
    staged = run.path / "staged"
    for name in ("saved_model.pb", "variables/variables.data-00000-of-00001", TRAINED_ROWS_FILE):
        (staged / name).parent.mkdir(exist_ok=True)
        (staged / name).touch()
    card = ModelCard(f"model {len(run.versions()) + 1}", "en", {}, "", {}, [], [], [], 1, {}, 1, 1)
    write_json(staged / CARD_FILE, asdict(card))
    if record:
        record.write(staged)
    run.publish(staged)


@pytest.mark.parametrize(("versions", "earlier"), [(0, []), (1, []), (3, [1, 2]), (13, [1, 5, 9])])
def test_a_folder_of_0_1_0_is_held_to_its_first_version_and_a_few_more(run, versions, earlier):
    for _ in range(versions):
        push(run)
    assert earlier_baselines(run) == earlier


def test_the_served_versions_record_decides_also_after_a_rollback(run):
    for still_ahead in ([], [1], [1, 2], [3]):
        push(run, GateRecord(still_ahead))
    assert earlier_baselines(run) == [3]
    run.withdraw()
    assert (earlier_baselines(run), earlier_baselines(run, since_version=2)) == ([1, 2], [2])


def test_a_version_that_was_deleted_or_damaged_is_no_baseline(run):
    for still_ahead in ([], [], [], [1, 2, 3]):
        push(run, GateRecord(still_ahead))
    shutil.rmtree(run.serving / "1")
    (run.serving / "2" / "saved_model.pb").write_text("damaged")
    assert earlier_baselines(run) == [3]


def test_a_withdrawn_model_is_known_even_if_it_is_trained_again(run):
    push(run), push(run), push(run, GateRecord([], {}, "inputs")), push(run)
    (run.withdraw() / CARD_FILE).write_text("damaged")
    run.withdraw(), run.withdraw()
    asked = [("model 2", ""), ("new", "inputs"), ("new", "other inputs")]
    assert [withdrawn_as(run, *each) for each in asked] == [2, 3, None]
