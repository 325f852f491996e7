"""The TFX command line on the shipped runner files."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from misheard.cli.commands.demo import DEMO_CORPUS
from misheard.evaluation.measures import COUNT
from misheard.evaluation.outcomes import CANDIDATE
from misheard.pipeline import runners
from misheard.schema.storage.run_folder import RunFolder

LOCAL, VERTEX = (Path(runners.__file__).with_name(name) for name in ("local.py", "vertex.py"))
needs_pip = pytest.mark.skipif(not shutil.which("pip"), reason="the TFX command line calls pip")

# Notes every Beam worker process that starts.
SITE_CUSTOMISE = """
import os, sys
if any("sdk_worker_main" in argument for argument in sys.orig_argv):
    open(os.path.join(os.path.dirname(__file__), f"worker-{os.getpid()}"), "w").close()
"""


@pytest.fixture
def tfx(tmp_path, tiny_config):
    def run(*arguments, **variables):
        environment = os.environ | {"HOME": str(tmp_path), "PIP_PYTHON": sys.executable}
        environment |= {"MISHEARD_CORPUS": str(DEMO_CORPUS), "MISHEARD_OUT": "run", "MISHEARD_CONFIG": str(tiny_config)}
        command = [Path(sys.executable).with_name("tfx"), *arguments]
        done = subprocess.run(command, env=environment | variables, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr[-5000:]

    return run


@pytest.mark.slow
@needs_pip
def test_a_local_run_pushes_with_beam_on_several_processes(tfx, tiny_config, trained_run, tmp_path):
    config = json.loads(tiny_config.read_text())
    config["training"] |= {"epochs": 1, "min_steps": 120}
    config["beam_options"] = ["--direct_running_mode=multi_processing", "--direct_num_workers=2"]
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text(SITE_CUSTOMISE)

    tfx("pipeline", "create", "--engine=local", f"--pipeline-path={LOCAL}")
    variables = {"MISHEARD_CONFIG": "config.yaml", "PYTHONPATH": str(tmp_path / "site")}
    tfx("run", "create", "--engine=local", "--pipeline-name=misheard", **variables)

    assert RunFolder(tmp_path / "run").versions() == [1]
    assert len(list((tmp_path / "site").glob("worker-*"))) >= 2 * len(["ExampleGen", "Statistics", "Transform", "TFMA"])

    def counted(run):
        result = json.loads(RunFolder(run).result.read_bytes())
        learnt = {name: result["model"][name] for name in ("training_rows", "hypothesis_lists", "intents", "slots")}
        return learnt, [(row["slice"], row[CANDIDATE][COUNT]) for row in result["slices"]]

    assert counted(tmp_path / "run") == counted(trained_run)


@needs_pip
def test_the_dag_compiles_for_vertex(tfx, tmp_path):
    tfx("pipeline", "compile", "--engine=vertex", f"--pipeline-path={VERTEX}", MISHEARD_IMAGE="misheard:cpu")
    spec = json.loads((tmp_path / "pipeline.json").read_text())["pipelineSpec"]
    assert {"ExampleGen", "Transform", "Trainer", "Evaluator", "Gate", "Pusher"} <= set(spec["root"]["dag"]["tasks"])
    assert spec["deploymentSpec"]["executors"]["Trainer_executor"]["container"]["image"] == "misheard:cpu"


def test_a_missing_variable_is_named():
    done = subprocess.run([sys.executable, LOCAL], env={}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, "misheard: set MISHEARD_CORPUS to the corpus\n")
