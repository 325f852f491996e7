import nbformat
from nbclient import NotebookClient

from misheard import load_run
from misheard.cli.commands.demo import DEMO_CORPUS


def test_the_notebook_runs_from_a_slice_to_its_utterances(trained_run, tmp_path, monkeypatch):
    for folder in ("runs", "examples"):
        (tmp_path / folder).mkdir()
    (tmp_path / "runs" / "demo").symlink_to(trained_run)
    # So that the user's own kernels and profile play no part.
    for variable in ("JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(variable, str(tmp_path / variable))
    notebook = nbformat.read(DEMO_CORPUS.with_name("explore.ipynb"), as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path / "examples"}}).execute()

    shown = [output.data for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output]
    assert sum("image/svg+xml" in data for data in shown) == 7
    (failing,) = (data["text/html"] for data in shown if "answered_intent" in data.get("text/html", ""))
    assert any(said in failing for said in load_run(trained_run).failures()["said"])
    assert "intent_error" in shown[-1]["text/plain"]
