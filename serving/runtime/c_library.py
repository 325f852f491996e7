"""TensorFlow's C library and TF Text's ops, loaded without importing TensorFlow."""

import ctypes
import importlib.util
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

from tensorboard.compat.proto import op_def_pb2

from .quiet import loading_quietly

_TEXT_OPS = ("_fast_wordpiece_tokenizer.so", "_normalize_ops.so", "_regex_split_ops.so", "_sentencepiece_tokenizer.so")

_P = c_void_p
# Each function's result type, then its arguments' types, from tensorflow/c/c_api.h.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "NewStatus": (_P,),
    "DeleteStatus": (None, _P),
    "GetCode": (c_int, _P),
    "Message": (c_char_p, _P),
    "LoadLibrary": (_P, c_char_p, _P),
    "GetAllOpList": (_P,),
    "NewGraph": (_P,),
    "DeleteGraph": (None, _P),
    "GraphOperationByName": (_P, _P, c_char_p),
    "NewBuffer": (_P,),
    "DeleteBuffer": (None, _P),
    "NewSessionOptions": (_P,),
    "SetConfig": (None, _P, c_char_p, c_size_t, _P),
    "DeleteSessionOptions": (None, _P),
    "LoadSessionFromSavedModel": (_P, _P, _P, c_char_p, _P, c_int, _P, _P, _P),
    "SessionRun": (None, _P, _P, _P, _P, c_int, _P, _P, c_int, _P, c_int, _P, _P),
    "DeleteSession": (None, _P, _P),
    "AllocateTensor": (_P, c_int, _P, c_int, c_size_t),
    "DeleteTensor": (None, _P),
    "TensorData": (_P, _P),
    "TensorByteSize": (c_size_t, _P),
    "NumDims": (c_int, _P),
    "Dim": (c_int64, _P, c_int),
    "StringInit": (None, _P),
    "StringAssignView": (None, _P, c_char_p, c_size_t),
    "StringGetDataPointer": (_P, _P),
    "StringGetSize": (c_size_t, _P),
}


class TensorFlowError(RuntimeError):
    """`code` is TensorFlow's status code, which is also gRPC's."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class Buffer(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("length", c_size_t))

    def read(self) -> bytes:
        return ctypes.string_at(self.data, self.length)


@cache
def core_ops() -> frozenset[str]:
    """The ops that TensorFlow has before TF Text's are added."""
    tf = library()
    buffer = tf.TF_GetAllOpList()
    try:
        return frozenset(op.name for op in op_def_pb2.OpList.FromString(Buffer.from_address(buffer).read()).op)
    finally:
        tf.TF_DeleteBuffer(buffer)


@cache
def library() -> ctypes.CDLL:
    # Not RTLD_GLOBAL: the BoringSSL inside would stand in for OpenSSL, and a later `import hashlib` would crash.
    with loading_quietly():
        ctypes.CDLL(str(_package_dir("tensorflow") / "libtensorflow_framework.so.2"))
        tf = ctypes.CDLL(str(_package_dir("tensorflow") / "libtensorflow_cc.so.2"))
    for name, (result, *arguments) in _FUNCTIONS.items():
        # Only the slow calls let other threads run. Among busy threads, each release can cost a wait of 5 ms.
        prototype = ctypes.CFUNCTYPE if "Session" in name else ctypes.PYFUNCTYPE
        setattr(tf, f"TF_{name}", prototype(result, *arguments)((f"TF_{name}", tf)))
    return tf


@cache
def load_text_ops() -> None:
    tf = library()
    core_ops()  # noted while they can still be told apart
    for file in _TEXT_OPS:
        with checked(tf) as status:
            tf.TF_LoadLibrary(os.fsencode(_package_dir("tensorflow_text") / "python" / "ops" / file), status)


def _package_dir(name: str) -> Path:
    spec = importlib.util.find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent


@contextmanager
def checked(tf: ctypes.CDLL) -> Iterator[int]:
    status = tf.TF_NewStatus()
    try:
        yield status
        if code := tf.TF_GetCode(status):
            raise TensorFlowError(code, tf.TF_Message(status).decode(errors="replace"))
    finally:
        tf.TF_DeleteStatus(status)
