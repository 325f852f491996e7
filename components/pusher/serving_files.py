"""The files that make the pushed folder ready for TF Serving."""

from pathlib import Path

import tensorflow as tf
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

from ...schema.serving_contract import LOADED_VERSIONS, MODEL_NAME, REQUEST_ROWS, warm_up_inputs
from ...schema.storage.atomic_writes import write_text
from ...schema.storage.run_folder import RunFolder

WARM_UP_FILE = "assets.extra/tf_serving_warmup_requests"

_MODEL_CONFIG = f"""\
model_config_list {{
  config {{
    name: "{MODEL_NAME}"
    # Where the compose file and the Kubernetes Deployment mount this folder.
    base_path: "/misheard/run/serving"
    model_platform: "tensorflow"
    model_version_policy {{ latest {{ num_versions: {LOADED_VERSIONS} }} }}
  }}
}}
"""

_BATCHING_CONFIG = f"""\
max_batch_size {{ value: {REQUEST_ROWS} }}
batch_timeout_micros {{ value: 1000 }}
max_enqueued_batches {{ value: 16 }}
num_batch_threads {{ value: 2 }}
# Keep off: a short list would be padded with copies of its first element, which changes the answer.
pad_variable_length_inputs: false
# Keep off: the parts of a split request can have slot outputs of different widths, which cannot be joined again.
enable_large_batch_splitting {{ value: false }}
"""


def write_warm_up(model_dir: Path) -> None:
    with tf.io.TFRecordWriter(str(model_dir / WARM_UP_FILE)) as records:
        for signature, inputs in warm_up_inputs().items():
            request = {
                "model_spec": {"name": MODEL_NAME, "signature_name": signature},
                "inputs": {name: tf.make_tensor_proto(values) for name, values in inputs.items()},
            }
            records.write(PredictionLog(predict_log={"request": request}).SerializeToString())


def write_missing_config(run: RunFolder) -> None:
    """A file that is already there may have been tuned, and is kept."""
    run.serving.mkdir(exist_ok=True)
    for path, text in ((run.model_config, _MODEL_CONFIG), (run.batching_config, _BATCHING_CONFIG)):
        if not path.exists():
            write_text(path, text)
