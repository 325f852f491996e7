import json
import shutil

import pytest

from misheard import InputError, load_run
from misheard.pipeline.report.training import write_report
from misheard.schema.storage.run_folder import RunFolder


def test_a_training_writes_its_report_and_says_where(first_training):
    run, done = first_training
    assert f"Report: {run / 'report.html'}" in done.stdout
    page, table = (run / "report.html").read_text(), load_run(run).slices()
    assert "<h1>Pushed as version 1</h1>" in page
    assert f"{table.loc['transcript', 'count']} test." in page
    assert "also in train: 0 of" in page
    assert "under the confidence floor" in page
    for figure in table["semer"]:
        assert f"{figure:.1f}" in done.stdout
        assert f"<td>{figure:.1f}" in page


def test_a_refusal_in_a_run_folder_that_was_moved(run_copy):
    run = RunFolder(run_copy)
    result = json.loads(run.result.read_text())
    result["verdict"] |= {"passed": False, "reason": "it is worse"}
    run.result.write_text(json.dumps(result))
    page = write_report(run).read_text()
    for said in ("<h1>Refused by the gate</h1>", "It is worse.", "Version 1 is still served.", "Rows read: "):
        assert said in page


def test_load_run_says_what_is_missing(run_copy, tmp_path):
    with pytest.raises(InputError, match="no finished training"):
        load_run(tmp_path)
    shutil.rmtree(run_copy / "stages")
    with pytest.raises(InputError, match="was deleted"):
        load_run(run_copy)
