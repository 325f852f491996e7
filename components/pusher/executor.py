"""The Pusher's executor. TFX's own copies into the version folder in place; this one checks a copy, then renames it."""

import json
import logging
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tfx.components.pusher.executor import Executor
from tfx.utils import path_utils

from ...schema.errors import InputError
from ...schema.storage.atomic_writes import write_json
from ...schema.storage.baselines import GateRecord, withdrawn_as
from ...schema.storage.model_card import ModelCard
from ...schema.storage.run_folder import RunFolder
from ...schema.storage.stage_outputs import StageOutputs
from ..gate import FINDINGS_FILE
from .serving_files import write_missing_config, write_warm_up


class CheckedPusher(Executor):
    """Also leaves the run's result in the run folder, pushed or not, and deletes what earlier runs left."""

    def Do(self, input_dict: dict[str, Any], output_dict: dict[str, Any], exec_properties: dict[str, Any]) -> None:
        settings = json.loads(exec_properties["custom_config"])
        run, (pushed,) = RunFolder(settings["run_folder"]), output_dict["pushed_model"]
        blessing, fingerprint = Path(input_dict["model_blessing"][0].uri), settings["inputs_fingerprint"]
        findings = json.loads((blessing / FINDINGS_FILE).read_bytes())
        model_dir = Path(self.GetModelPath(input_dict))
        card, served_id = ModelCard.read(model_dir), run.served_model_id()

        # Not a rule of the Gate, whose verdict may have been cached before the rollback.
        if withdrawn := card.model_id != served_id and withdrawn_as(run, card.model_id, fingerprint):
            reason = f"it is version {withdrawn}, which was rolled back; change the corpus or the config"
            findings["verdict"] |= {"passed": False, "reason": reason}
        if withdrawn or not self.CheckBlessing(input_dict):
            self._MarkNotPushed(pushed)
        else:
            # A rerun can arrive here with the very model that is being served.
            if card.model_id != served_id:
                if served_id != findings["served_model_id"]:
                    raise RuntimeError("the served model changed after the gate compared with it; train again")
                still_ahead = sorted(findings["baselines"][name] for name in findings["verdict"]["still_ahead"])
                push(model_dir, run, GateRecord(still_ahead, findings["label_changes"], fingerprint))
            self._MarkPushed(pushed, str(run.served()), str(run.versions()[-1]))

        result = {
            **findings,
            "evaluation": os.path.relpath(findings["evaluation"], run.path),
            "model": asdict(card),
            "served_version": max(run.versions(), default=None),
            "inputs_fingerprint": fingerprint,
        }
        write_json(run.result, result)
        try:
            prune(run, blessing)
        except OSError:  # the verdict stands, and the next training tries again
            logging.exception("earlier trainings' files could not be deleted")


def prune(run: RunFolder, blessing: Path) -> None:
    """Keeps the stages of this training and of the served model, so that going on from either is quick."""
    keep, served_id = [blessing], run.served_model_id()
    for exported in run.stages.glob("Exporter/model/*[0-9]/"):
        with suppress(InputError, OSError):  # an export that was interrupted
            if ModelCard.read(Path(path_utils.serving_model_dir(str(exported)))).model_id == served_id:
                keep.append(exported)
    StageOutputs(run).prune(keep, last_stage="Gate")


def push(model_dir: Path, run: RunFolder, record: GateRecord) -> None:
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
        record.write(staged)
        write_missing_config(run)
        run.publish(staged)
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def _copy(model_dir: Path, staged: Path) -> None:
    try:
        shutil.copytree(model_dir, staged)
    except shutil.Error as error:  # a list of every file that failed, each with its cause
        raise OSError(error.args[0][0][2]) from None
