"""The JSON bodies of TF Serving's REST Predict: "instances" holds rows, and "inputs" columns."""

import base64
import json
import re
from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np
from tensorflow.core.framework.tensor_pb2 import TensorProto
from tensorflow.core.framework.types_pb2 import DT_STRING

from ...schema import limits
from ...schema.corpus.rows import shown
from ..status import ServingError
from ..tensors import to_proto
from .inference import Columns
from .model_service import require_inputs

ROWS, COLUMNS, SIGNATURE = "instances", "inputs", "signature_name"
_STRING_OR_SEPARATOR = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[{,]', re.DOTALL)


def parse_json(body: bytes) -> Any:
    """As in TF Serving, bytes that are not UTF-8 reach the model, which replaces them."""
    # Millions of tiny values would take many times the body's memory, and json.loads lets no other thread run.
    if any(islice(_STRING_OR_SEPARATOR.finditer(body), 2 * limits.DOCUMENT_VALUES, None)):
        raise ServingError.invalid(f"the body has more than {limits.DOCUMENT_VALUES:,} JSON values")
    try:
        return json.loads(body.decode(errors="surrogateescape"))
    except (ValueError, RecursionError) as error:
        raise ServingError.invalid(f"JSON Parse error: {error}") from None


def write_json(document: object) -> bytes:
    return (json.dumps(document, ensure_ascii=False, default=bytes.decode) + "\n").encode(errors="replace")


def parse_body(body: bytes) -> dict[str, Any]:
    document = parse_json(body)
    if isinstance(document, dict) and (unknown := document.keys() - {ROWS, COLUMNS, SIGNATURE}):
        raise ServingError.invalid(f"unknown key {shown(min(unknown))}; the keys are {ROWS}, {COLUMNS} and {SIGNATURE}")
    if not isinstance(document, dict) or (ROWS in document) == (COLUMNS in document):
        raise ServingError.invalid(f"the body must be an object with either '{ROWS}' or '{COLUMNS}'")
    signature = document.setdefault(SIGNATURE, "")
    if not (isinstance(signature, str) and signature.isprintable()):
        raise ServingError.invalid(f"'{SIGNATURE}' key must be a string value.")
    return document


def input_tensors(document: Mapping[str, Any], types: Mapping[str, int]) -> dict[str, TensorProto]:
    columns = _columns(document[ROWS], types) if ROWS in document else _named(document[COLUMNS], types)
    require_inputs(columns, types)
    return {name: _tensor(name, columns[name], dtype) for name, dtype in types.items()}


def output_body(outputs: Columns, in_rows: bool) -> bytes:
    columns = {name: outputs[name].tolist() for name in sorted(outputs)}
    if not in_rows:
        return write_json({"outputs": columns})
    rows = zip(*columns.values(), strict=True)
    return write_json({"predictions": [dict(zip(columns, row, strict=True)) for row in rows]})


def _columns(instances: object, types: Mapping[str, int]) -> dict[str, Any]:
    if not isinstance(instances, list) or not instances:
        raise ServingError.invalid(f"'{ROWS}' must be a list with at least one value")
    if not _has_names(instances[0]):
        return _named(instances, types)
    for number, instance in enumerate(instances):
        if not _has_names(instance):
            raise ServingError.invalid(f"element {number} of '{ROWS}' must have the keys {','.join(sorted(types))}")
        require_inputs(instance, types)
    return {name: [instance[name] for instance in instances] for name in types}


def _named(value: Any, types: Mapping[str, int]) -> dict[str, Any]:
    """A signature's only input needs no name."""
    if _has_names(value):
        return value
    if len(types) > 1:
        raise ServingError.invalid(f"the signature has several inputs, so name them: {','.join(sorted(types))}")
    return dict.fromkeys(types, value)


def _has_names(value: object) -> bool:
    return isinstance(value, dict) and value.keys() != {"b64"}


def _tensor(name: str, nested: object, dtype: int) -> TensorProto:
    convert, numpy_type = (_string, object) if dtype == DT_STRING else (_number, np.float32)
    try:
        # Lists of unequal length stay lists here, and are then refused as values.
        values = np.array(nested, object)
        with np.errstate(over="ignore"):
            return to_proto(np.array([convert(value) for value in values.ravel()], numpy_type).reshape(values.shape))
    except (ValueError, OverflowError) as error:
        raise ServingError.invalid(f"Failed to process {name}: {error}") from None


def _string(value: object) -> bytes:
    match value:
        case str():
            return value.encode(errors="surrogateescape")
        case {"b64": str(encoded), **others} if not others:
            return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    raise ValueError(f"a {type(value).__name__} is not of expected type: string")


def _number(value: Any) -> float:
    if type(value) not in (int, float):
        raise ValueError(f"a {type(value).__name__} is not of expected type: float")
    return float(value)
