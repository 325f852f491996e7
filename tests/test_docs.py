"""Runs the commands that the walkthrough shows, and the Keras example.

`tests/cli/commands/test_demo.py` runs the README's.
"""

import re
import socket
from pathlib import Path

import pytest


@pytest.mark.slow
def test_the_walkthrough(shown_commands, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as grpc, socket.create_server(("127.0.0.1", 0)) as rest:
        ports = {"8500": str(grpc.getsockname()[1]), "8501": str(rest.getsockname()[1])}
    out, _ = shown_commands("docs/walkthrough.md", tmp_path, ports)
    steps = [
        "Pushed as version 1",
        '"intent": "lights_on"',
        "AVAILABLE",
        '"intent": "music_skip"',
        "intent='alarm_set'",
        "worse than whisper. On the",
        "Pushed as version 2",
        '"intent": "music_pause"',
        "Version 1 is served again",
        "it is version 2, which was rolled back",
        "exit status 3",
    ]
    assert re.search(".*".join(map(re.escape, steps)), out, re.DOTALL), out
    assert "music_pause" not in out.partition("is served again")[2].splitlines()[1]
    assert [path.name for path in tmp_path.glob("runs/home/serving/*/")] == ["1"]


def test_the_readmes_figures_are_those_of_the_results_page():
    checkout = Path(__file__).parents[1]
    rows = re.findall(r"\| ([\d.]+) / ([\d.]+) \| ([\d.]+) / ([\d.]+) \|", (checkout / "README.md").read_text())
    results = (checkout / "docs/results.md").read_text()
    assert rows and "n-best lists" in results.partition("## Against the peers")[2].partition("```")[0]
    for intent, semer, peers_intent, peers_semer in rows:
        assert re.search(rf"\| {intent} \([^)]*\) \| {peers_intent} \| {semer} \| {peers_semer} \|", results)


def test_the_keras_model_of_ones_own_learns():
    page = (Path(__file__).parents[1] / "docs/configuration.md").read_text()
    names = {}
    exec(re.search(r"```python\n(import keras.*?)```", page, re.DOTALL)[1], names)
    answers = names["served"].predict([names["hypotheses"], names["confidences"]]).argmax(axis=1)
    assert (answers == names["labels"]).mean() > 0.9
