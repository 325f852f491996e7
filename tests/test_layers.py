"""Imports run one way, and the light layers stay free of TensorFlow."""

import ast
import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
MAY_IMPORT = {
    "schema": set(),
    "speech": {"schema"},
    "models": {"schema", "speech"},
    "components": {"schema", "speech", "models"},
    "serving": {"schema"},
    "pipeline": {"schema", "speech", "models", "components", "serving"},
    "kubeflow": {"schema", "pipeline"},
}


def imported_folders(file):
    package = ".".join(["misheard", *file.relative_to(CHECKOUT).parent.parts])
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}".split(".")[1] for alias in node.names if module.startswith("misheard"))


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way(folder):
    # The command line is the one door to everything, Kubeflow included.
    files = [file for file in (CHECKOUT / folder).rglob("*.py") if file != CHECKOUT / "pipeline/commands/kubeflow.py"]
    assert {name for file in files for name in imported_folders(file)} <= {folder, *MAY_IMPORT[folder]}


def test_help_and_the_checks_before_training_import_no_heavy_library():
    script = """
import contextlib, sys
from misheard.pipeline import cli
for command in cli.COMMANDS:
    with contextlib.suppress(SystemExit):
        cli.main([command, "--help"])
for_help = {"numpy", "pydantic", "tensorflow"} & set(sys.modules)
import misheard.pipeline.local_run
sys.exit(" ".join(for_help | {"tensorflow", "apache_beam"} & set(sys.modules)) or None)
"""
    done = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
