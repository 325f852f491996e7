"""Runs a SavedModel through TensorFlow's C API, as TF Serving does, without importing TensorFlow."""

import ctypes
import os
import weakref
from collections.abc import Mapping
from contextlib import ExitStack
from ctypes import c_char_p, c_int, c_int64, c_void_p
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tensorboard.compat.proto import config_pb2, meta_graph_pb2, types_pb2

from ...schema.storage.model_graph import require_self_contained
from .c_library import Buffer, checked, library, load_text_ops

_NUMPY_TYPES: dict[int, Any] = {
    types_pb2.DT_FLOAT: np.float32,
    types_pb2.DT_INT32: np.int32,
    types_pb2.DT_INT64: np.int64,
    types_pb2.DT_BOOL: bool,
}
_STRING_BYTES = 24  # sizeof(TF_TString)
_CONFIG = config_pb2.ConfigProto(
    # On the caller's thread: a request's ops are so small that handing them over costs more than it saves.
    inter_op_parallelism_threads=-1,
    # The graph optimiser's further passes would double the wait for the first answer, and gain nothing.
    graph_options={"rewrite_options": {"meta_optimizer_iterations": "ONE", "disable_tfg_optimizer": True}},
).SerializeToString()


class _Output(ctypes.Structure):
    _fields_ = (("operation", c_void_p), ("index", c_int))


class _End(NamedTuple):
    """A signature's inputs, or its outputs."""

    types: dict[str, int]
    ports: ctypes.Array


class Session:
    """A loaded model. Several threads may call `run` at once. It is unloaded when the last of them lets go of it."""

    def __init__(self, model_dir: Path) -> None:
        require_self_contained(model_dir)
        self._tf = tf = library()
        load_text_ops()
        self._graph = tf.TF_NewGraph()
        native = ExitStack()
        native.callback(tf.TF_DeleteGraph, self._graph)
        # Not at exit, when another thread may still be running the model.
        weakref.finalize(self, native.close).atexit = False
        options, buffer, tags = tf.TF_NewSessionOptions(), tf.TF_NewBuffer(), (c_char_p * 1)(b"serve")
        with ExitStack() as cleanup:
            cleanup.callback(tf.TF_DeleteSessionOptions, options)
            cleanup.callback(tf.TF_DeleteBuffer, buffer)
            with checked(tf) as status:
                tf.TF_SetConfig(options, _CONFIG, len(_CONFIG), status)
            with checked(tf) as status:
                self._session = tf.TF_LoadSessionFromSavedModel(
                    options, None, os.fsencode(model_dir), tags, 1, self._graph, buffer, status
                )
            native.callback(_delete_session, tf, self._session)
            self.meta_graph = meta_graph_pb2.MetaGraphDef.FromString(Buffer.from_address(buffer).read())
        self.signatures = dict(self.meta_graph.signature_def)
        runnable = ((name, it) for name, it in self.signatures.items() if it.inputs)  # one only sets the model up
        self._ends = {name: (self._end(it.inputs), self._end(it.outputs)) for name, it in runnable}

    def run(self, signature: str, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Inputs are arrays or nested lists, and outputs arrays. Strings are bytes, going in and coming out."""
        tf, ((input_types, feeds), (output_types, fetches)) = self._tf, self._ends[signature]
        # String tensors only point at these arrays' bytes, which must outlive the reading of the outputs.
        arrays = [np.array(inputs[name], _NUMPY_TYPES.get(dtype, object)) for name, dtype in input_types.items()]
        given = (c_void_p * len(feeds))(*map(self._tensor, arrays, input_types.values()))
        got = (c_void_p * len(fetches))()
        try:
            with checked(tf) as status:
                tf.TF_SessionRun(
                    self._session, None, feeds, given, len(feeds), fetches, got, len(fetches), None, 0, None, status
                )
            return dict(zip(output_types, map(self._array, got, output_types.values()), strict=True))
        finally:
            for tensor in filter(None, [*given, *got]):
                tf.TF_DeleteTensor(tensor)

    def _end(self, tensors: Mapping[str, Any]) -> _End:
        names = [info.name.rsplit(":", 1) for info in tensors.values()]
        ports = [(self._tf.TF_GraphOperationByName(self._graph, name.encode()), int(index)) for name, index in names]
        types = {name: info.dtype for name, info in tensors.items()}
        return _End(types, (_Output * len(ports))(*(_Output(*port) for port in ports)))

    def _tensor(self, array: np.ndarray, dtype: int) -> int:
        tf, is_text = self._tf, dtype == types_pb2.DT_STRING
        size = array.size * _STRING_BYTES if is_text else array.nbytes
        tensor = tf.TF_AllocateTensor(dtype, (c_int64 * array.ndim)(*array.shape), array.ndim, size)
        data = tf.TF_TensorData(tensor)
        if is_text:
            for index, text in enumerate(array.flat):
                tf.TF_StringInit(data + index * _STRING_BYTES)
                tf.TF_StringAssignView(data + index * _STRING_BYTES, text, len(text))
        else:
            ctypes.memmove(data, array.tobytes(), size)
        return tensor

    def _array(self, tensor: int, dtype: int) -> np.ndarray:
        tf = self._tf
        shape = [tf.TF_Dim(tensor, axis) for axis in range(tf.TF_NumDims(tensor))]
        data, size = tf.TF_TensorData(tensor) or 0, tf.TF_TensorByteSize(tensor)
        if dtype != types_pb2.DT_STRING:
            return np.frombuffer(ctypes.string_at(data, size), _NUMPY_TYPES[dtype]).reshape(shape)
        cells = range(data, data + size, _STRING_BYTES)
        texts = [ctypes.string_at(tf.TF_StringGetDataPointer(cell), tf.TF_StringGetSize(cell)) for cell in cells]
        return np.array(texts, object).reshape(shape)


def _delete_session(tf: ctypes.CDLL, session: int) -> None:
    with checked(tf) as status:
        tf.TF_DeleteSession(session, status)
