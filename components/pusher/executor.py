"""The Pusher's executor. TFX's own copies into the version folder in place; this one checks a copy, then renames it."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tfx.components.pusher.executor import Executor

from ...schema.storage.atomic_writes import write_json
from ...schema.storage.model_card import ModelCard
from ...schema.storage.run_folder import RunFolder
from ..evaluator.component import SERVED_ID_PROPERTY
from ..gate import FINDINGS_FILE
from .serving_files import write_missing_config, write_warm_up


class CheckedPusher(Executor):
    """Also leaves the run's result in the run folder, pushed or not."""

    def Do(self, input_dict: dict[str, Any], output_dict: dict[str, Any], exec_properties: dict[str, Any]) -> None:
        settings = json.loads(exec_properties["custom_config"])
        run, (pushed,) = RunFolder(settings["run_folder"]), output_dict["pushed_model"]
        findings = json.loads((Path(input_dict["model_blessing"][0].uri) / FINDINGS_FILE).read_bytes())
        model_dir = Path(self.GetModelPath(input_dict))
        card, served_id = ModelCard.read(model_dir), run.served_model_id()

        # Not a rule of the Gate, whose verdict may have been cached before the rollback.
        if withdrawn := card.model_id != served_id and run.withdrawn_as(card.model_id):
            reason = f"it is version {withdrawn}, which was rolled back; change the corpus or the config"
            findings["verdict"] |= {"passed": False, "reason": reason}
        if withdrawn or not self.CheckBlessing(input_dict):
            self._MarkNotPushed(pushed)
        else:
            # A rerun can arrive here with the very model that is being served.
            if card.model_id != served_id:
                if served_id != findings[SERVED_ID_PROPERTY]:
                    raise RuntimeError("the served model changed after the gate compared with it; train again")
                push(model_dir, run)
            self._MarkPushed(pushed, str(run.served()), str(run.versions()[-1]))

        result = {
            **findings,
            "evaluation": os.path.relpath(findings["evaluation"], run.path),
            "model": asdict(card),
            "served_version": max(run.versions(), default=None),
            "inputs_fingerprint": settings["inputs_fingerprint"],
        }
        write_json(run.result, result)


def push(model_dir: Path, run: RunFolder) -> None:
    """Makes the model the next version, or raises and leaves the served one as it was."""
    staged = run.stages / "pushing"
    shutil.rmtree(staged, ignore_errors=True)
    try:
        _copy(model_dir, staged)
        # Python's loader forgives faults that TF Serving's does not, so the check runs without it.
        check = [sys.executable, "-P", "-m", "misheard.serving.runtime.load_check", str(staged)]
        if (done := subprocess.run(check, capture_output=True, text=True, errors="replace")).returncode:
            raise RuntimeError(f"the model does not answer through TensorFlow's C API: {done.stderr[-2000:]}")
        write_warm_up(staged)
        write_missing_config(run)
        run.publish(staged)
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def _copy(model_dir: Path, staged: Path) -> None:
    try:
        shutil.copytree(model_dir, staged)
    except shutil.Error as error:  # a list of every file that failed, each with its cause
        raise OSError(error.args[0][0][2]) from None
