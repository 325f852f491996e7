import shutil

import apache_beam as beam
import numpy as np

from misheard.components.evaluator.tfma_job import _was_trained_on, evaluate, read_left_out, read_slices
from misheard.evaluation.outcomes import CANDIDATE, SERVED, read_outcomes
from misheard.schema.corpus.splits import row_key
from misheard.schema.corpus.utterance import Utterance
from misheard.schema.storage.model_card import TRAINED_ROWS_FILE
from misheard.schema.storage.trained_content import TRAINED_CONTENT_FILE, content_keys


def test_a_row_that_an_earlier_version_trained_on_still_counts_for_the_others(trained_run, tmp_path):
    models = {}
    for name, saw in {CANDIDATE: "apples", SERVED: "pears", "version 1": "plums"}.items():
        folder = shutil.copytree(trained_run / "serving/1", tmp_path / name)
        np.save(folder / TRAINED_ROWS_FILE, np.array([row_key(None, [saw])]))
        models[name] = str(folder), "en"
    rows = [(line, Utterance(text, "fruit")) for line, text in enumerate(["apples", "pears", "plums", "figs"])]
    with beam.Pipeline(argv=["--runner=FnApiRunner"]) as pipeline:
        evaluate(pipeline | beam.Create(rows), models, str(out := tmp_path / "out"))

    judged = {outcome.view.text: set(outcome.answers) for outcome in read_outcomes(out)}
    assert (judged, read_left_out(out)) == ({"plums": {CANDIDATE, SERVED}, "figs": set(models)}, 2)
    assert {frozenset(row) for row in read_slices(out)} == {frozenset(["slice", CANDIDATE, SERVED])}


def test_a_row_with_no_id_is_left_out_though_it_was_learnt_under_one(tmp_path):
    (tmp_path / TRAINED_ROWS_FILE).parent.mkdir()
    np.save(tmp_path / TRAINED_ROWS_FILE, np.array([row_key("7", ["apples"])]))
    rows = [Utterance("apples", "fruit", id_) for id_ in ("7", None, "8")] + [Utterance("figs", "fruit")]
    assert list(map(_was_trained_on(tmp_path, "en"), rows)) == [True, False, False, False]  # as 0.1.0 left it
    np.save(tmp_path / TRAINED_CONTENT_FILE, content_keys(rows[:1], "en"))
    assert list(map(_was_trained_on(tmp_path, "en"), rows)) == [True, True, False, False]
