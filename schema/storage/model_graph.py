"""A SavedModel's graph, checked before TensorFlow loads it, since loading runs a part of it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet
from tensorboard.compat.proto.meta_graph_pb2 import MetaGraphDef

from ..errors import InputError

# TensorFlow's ops that touch files, the network or Python. Restoring the model's own variables is not among them.
_OUTWARD = re.compile(
    "File|Save|Checkpoint|Summary|Writer|Reader|Dataset|Debug|Print|Rpc|Send|Recv|PyFunc|ImmutableConst|Vocab|RemapMatrix"
)
_META_GRAPHS = 2  # the field of a SavedModel, whose class only TensorFlow has


def require_self_contained(model_dir: Path) -> None:
    try:
        fields = UnknownFieldSet(Empty.FromString((model_dir / "saved_model.pb").read_bytes()))
        graphs = [MetaGraphDef.FromString(field.data) for field in fields if field.field_number == _META_GRAPHS]
    except (DecodeError, TypeError):
        raise InputError(f"{model_dir} does not load: its saved_model.pb is damaged") from None
    if outward := sorted({op for graph in graphs for op in _runnable_ops(graph) if _OUTWARD.search(op)}):
        raise InputError(f"{model_dir} was not loaded: it uses files, the network or Python ({', '.join(outward)})")


def _runnable_ops(meta_graph: Any) -> set[str]:
    """All but those of the saver that every SavedModel has, as long as nothing else names it."""
    graph, saver = meta_graph.graph_def, _node_of(meta_graph.saver_def.save_tensor_name)
    named = [
        meta_graph.saver_def.restore_op_name,
        *(name for node in graph.node for name in node.input),
        *(output.name for signature in meta_graph.signature_def.values() for output in signature.outputs.values()),
        *(name for collection in meta_graph.collection_def.values() for name in collection.node_list.value),
    ]
    is_idle = saver not in map(_node_of, named)
    waiting = [node for node in graph.node if not (is_idle and node.name == saver)]
    # Python's loader can run any function of the model's objects.
    called, ops = set(meta_graph.object_graph_def.concrete_functions), set[str]()
    functions = {function.signature.name: function for function in graph.library.function}
    while waiting or called:
        nodes = [*waiting, *(node for name in called & functions.keys() for node in functions.pop(name).node_def)]
        ops |= {node.op for node in nodes}
        waiting, called = [], {name for node in nodes for name in (node.op, *_functions_of(node.attr))}
    return ops


def _functions_of(attributes: Any) -> Iterator[str]:
    for value in attributes.values():
        kind = value.WhichOneof("value")
        for function in [value.func] if kind == "func" else value.list.func if kind == "list" else ():
            yield function.name
            yield from _functions_of(function.attr)


def _node_of(name: str) -> str:
    return name.removeprefix("^").partition(":")[0]
