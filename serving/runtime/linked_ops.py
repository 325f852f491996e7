"""The ops that `tensorflow_model_server` 2.20 can run.

It links TensorFlow's core and TF Text's `ops_lib` (tensorflow_serving/model_servers/BUILD), and has no Python.
XLA is off unless a flag turns it on.
"""

from typing import Any

from .c_library import core_ops

# What `ops_lib` of TF Text 2.20 registers for normalising, splitting and tokenising. Case folding and NFKC are
# left out: they need ICU data that TF Serving's own ICU lacks (its third_party/icu/BUILD).
TEXT_OPS = frozenset(
    {
        "FastBertNormalize",
        "FastWordpieceTokenizeWithOffsets",
        "FindSourceOffsets",
        "NormalizeUTF8",
        "NormalizeUTF8WithOffsetsMap",
        "RegexSplitWithOffsets",
        "SentencepieceOp",
        "SentencepieceTokenizeOp",
        "SentencepieceTokenizeWithOffsetsOp",
        "TFText>NgramsStringJoin",
        "TFText>WhitespaceTokenizeWithOffsetsV2",
        "UnicodeScriptTokenizeWithOffsets",
        "WhitespaceTokenizeWithOffsets",
        "WordpieceTokenizeWithOffsets",
    }
)
_PYTHON_OPS = frozenset({"EagerPyFunc", "PyFunc", "PyFuncStateless"})
_MUST_COMPILE = "_XlaMustCompile"


def unlinked_ops(graph: Any) -> set[str]:
    """What a GraphDef and its functions need, and TF Serving lacks."""
    functions = graph.library.function
    nodes = [*graph.node, *(node for function in functions for node in function.node_def)]
    linked = {op for op in core_ops() - _PYTHON_OPS if not op.startswith("Xla")} | TEXT_OPS
    unlinked = {node.op for node in nodes} - linked - {function.signature.name for function in functions}
    forms = {node.attr["normalization_form"].s.decode() for node in nodes if node.op.startswith("NormalizeUTF8")}
    unlinked |= forms - {"NFC", "NFD"}
    if any(_MUST_COMPILE in part.attr and part.attr[_MUST_COMPILE].b for part in [*nodes, *functions]):
        unlinked.add("jit_compile")
    return unlinked
