import json
import shutil

import numpy as np
import pytest

from misheard import InputError
from misheard.pipeline.evaluating.job import EvaluationJob
from misheard.pipeline.evaluating.labelled import read_corpus
from misheard.schema.corpus.rows import utterance_from_row
from misheard.schema.corpus.splits import row_key, split_of
from misheard.schema.storage.model_card import ModelCard
from misheard.schema.storage.run_folder import RunFolder
from misheard.schema.storage.trained_content import TRAINED_CONTENT_FILE, content_keys
from misheard.schema.text.words import words

FRESH = {"transcript": "a sentence that nobody has said", "intent": "x"}


@pytest.fixture
def trained(demo_rows):
    return [row for row in demo_rows if split_of(row_key(None, words(row["transcript"]))) == "train"]


@pytest.fixture
def old_run(run_copy):
    """As version 0.1.0 left it."""
    run = RunFolder(run_copy)
    (run.served() / TRAINED_CONTENT_FILE).unlink(missing_ok=True)
    return run


def divided(run, rows):
    (corpus := run.path.parent / "rows.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return read_corpus(EvaluationJob(run, run.served(), ModelCard.read(run.served()), corpus, {}, (), None))


@pytest.mark.parametrize("source", ["stages", "model"])
def test_training_rows_are_left_out_whatever_became_of_their_ids(old_run, trained, source):
    if source == "model":
        np.save(old_run.served() / TRAINED_CONTENT_FILE, content_keys(map(utterance_from_row, trained), "en"))
        shutil.rmtree(old_run.stages)
    bare = [{"transcript": row["transcript"].upper(), "intent": row["intent"]} for row in trained[:200]]
    renamed = [row | {"id": f"renamed {row['id']}"} for row in trained[200:220]]
    new_caller = trained[0] | {"id": "new", "asr": [{"release": "new", "text": "um"}]}
    corpus = divided(old_run, [*bare, *renamed, FRESH, new_caller])
    assert ([line for line, _ in corpus.scored], corpus.left_out) == ([221, 222], 220)
    assert "also in train: 1 of 2" in corpus.remarks[1]


def test_rows_that_nothing_can_recognise_are_not_scored(old_run, trained):
    shutil.rmtree(old_run.stages)
    with pytest.raises(InputError, match="1 rows have no id"):
        divided(old_run, [trained[0] | {"id": None}])
    assert divided(old_run, [trained[0], FRESH | {"id": "new"}]).left_out == 1


def test_a_model_trained_without_ids_needs_no_stages(old_run):
    shutil.rmtree(old_run.stages)
    (old_run.path / "errors.csv").write_text('"line","id"\r\n7,""\r\n')
    assert len(divided(old_run, [FRESH]).scored) == 1
