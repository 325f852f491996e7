import pytest
import tensorflow as tf
import tensorflow_text as tf_text
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

from misheard.schema.errors import InputError
from misheard.serving.runtime.load_check import require_fit_to_push, unlinked_ops


def test_tf_serving_links_every_op_of_the_pushed_model(trained_run):
    (meta_graph,) = SavedModel.FromString((trained_run / "serving/1/saved_model.pb").read_bytes()).meta_graphs
    assert any(function.node_def for function in meta_graph.graph_def.library.function)
    assert unlinked_ops(meta_graph.graph_def) == set()


@pytest.mark.parametrize(
    ("inner", "expected"),
    [
        (tf.function(lambda x: x + 1), set()),
        (tf.function(lambda x: tf.py_function(abs, [x], tf.float32)), {"EagerPyFunc"}),
        (tf.function(lambda x: x + 1, jit_compile=True), {"jit_compile"}),
        (tf.function(lambda x: tf_text.case_fold_utf8(tf.as_string(x))), {"CaseFoldUTF8"}),
        (tf.function(lambda x: tf_text.normalize_utf8(tf.as_string(x), "NFKC")), {"NFKC"}),
    ],
)
def test_python_xla_and_ops_without_their_data_are_found_inside_functions(inner, expected, monkeypatch):
    # In this process, TF Text's ops can no longer be told from TensorFlow's.
    monkeypatch.setattr("misheard.serving.runtime.load_check.core_ops", lambda: frozenset(dir(tf.raw_ops)))
    outer = tf.function(lambda x: inner(x), autograph=False).get_concrete_function(tf.TensorSpec([]))
    assert unlinked_ops(outer.graph.as_graph_def()) == expected


def test_an_op_of_another_library_is_found():
    assert unlinked_ops(tf.compat.v1.GraphDef(node=[{"op": "Addons>Gelu"}, {"op": "MatMul"}])) == {"Addons>Gelu"}


def test_the_check_before_a_push_holds_the_graph_to_the_list(trained_run, monkeypatch):
    monkeypatch.setattr("misheard.serving.runtime.load_check.TEXT_OPS", frozenset())
    monkeypatch.setattr("misheard.serving.runtime.load_check.core_ops", lambda: frozenset(dir(tf.raw_ops)))
    with pytest.raises(InputError, match=r"TF Serving lacks: .*NormalizeUTF8"):
        require_fit_to_push(trained_run / "serving" / "1")
