"""Training on the workers that TF_CONFIG names. The chief runs the pipeline, and leaves the others its arguments."""

import subprocess
import sys
from pathlib import Path

from tfx.components.trainer.fn_args_utils import FnArgs

from ...schema.storage.atomic_writes import write_json
from ...schema.storage.run_folder import CHECKPOINTS

ARGS_FILE = "args.json"


def checkpoints_of(args: FnArgs) -> Path:
    """TFX gives a stage the folder STAGES/STAGE/model_run/EXECUTION. As a setting, this would be in its cache's key."""
    return Path(args.model_run_dir).parents[2] / CHECKPOINTS


def train_as_chief(args: FnArgs) -> None:
    """Trains in a new process, since one that has run Transform is too late to join a cluster."""
    checkpoints = checkpoints_of(args)
    checkpoints.mkdir(parents=True, exist_ok=True)
    write_json(checkpoints / ARGS_FILE, vars(args) | {"data_accessor": None})
    try:
        subprocess.run([sys.executable, "-P", "-m", f"{__package__}.worker", str(checkpoints)], check=True)
    finally:
        (checkpoints / ARGS_FILE).unlink()
