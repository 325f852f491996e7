import pytest
import tensorflow as tf
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

from misheard.schema.errors import InputError
from misheard.schema.storage.model_graph import require_self_contained
from misheard.serving.runtime.c_api import Session


def saved(folder, effect=lambda: None):
    module = tf.Module()
    module.weight = tf.Variable(2.0)

    def branch():
        effect()
        return module.weight + 1

    module.answer = tf.function(lambda x: tf.cond(x > 0, branch, lambda: x), [tf.TensorSpec([])], autograph=False)
    tf.saved_model.save(module, str(folder), module.answer)
    return folder


def test_a_model_with_only_its_idle_saver_loads(tmp_path):
    assert Session(saved(tmp_path)).run("serving_default", {"x": 1.0})["output_0"] == 3


def test_writing_a_file_is_found_inside_a_branch(tmp_path):
    with pytest.raises(InputError, match=r"was not loaded.*\(WriteFile\)"):
        Session(saved(tmp_path, lambda: tf.io.write_file(str(tmp_path / "written"), "x")))


def test_a_saver_that_would_run_on_loading_is_found(tmp_path):
    file = saved(tmp_path) / "saved_model.pb"
    model = SavedModel.FromString(file.read_bytes())
    saver = model.meta_graphs[0].saver_def
    saver.restore_op_name = saver.save_tensor_name
    file.write_bytes(model.SerializeToString())
    with pytest.raises(InputError, match="SaveV2"):
        require_self_contained(tmp_path)


def test_a_cut_file_is_named(tmp_path):
    file = saved(tmp_path) / "saved_model.pb"
    file.write_bytes(file.read_bytes()[:500])
    with pytest.raises(InputError, match=r"saved_model\.pb is damaged"):
        require_self_contained(tmp_path)
