"""A pretrained BERT or DistilBERT: keras-hub loads it, and its weights are moved into our encoder."""

from typing import Any

import keras_hub
import numpy as np

from ...schema.settings import Architecture
from ..encoder_files import SENTENCE_PIECES, WORD_PIECES, encoder_folder, read_vocabulary, strips_accents
from ..inputs.piece_inputs import MAX_PIECES, PieceInputs
from ..inputs.tokenisers import SentencePieces, Tokeniser, WordPieces
from . import Prepared
from .bert import TransformerBlock, TransformerEncoder


def load_checkpoint(architecture: Architecture) -> tuple[Any, PieceInputs]:
    """The keras-hub backbone, and the inputs that its tokeniser makes."""
    folder = encoder_folder(str(architecture.encoder))
    # A bare name could be taken for one of the library's own presets, and downloaded.
    backbone = keras_hub.models.Backbone.from_preset(str(folder.absolute()), dtype="float32")
    tokeniser: Tokeniser
    if (folder / WORD_PIECES).exists():
        tokeniser = WordPieces(read_vocabulary(folder), strips_accents(folder))
    else:
        tokeniser = SentencePieces((folder / SENTENCE_PIECES).read_bytes())
    return backbone, PieceInputs(tokeniser, architecture.alternatives, min(MAX_PIECES, backbone.max_sequence_length))


def prepare(architecture: Architecture, language: str) -> Prepared:
    backbone, inputs = load_checkpoint(architecture)
    return Prepared(inputs, lambda dtype: encoder_from(backbone, architecture.dropout, dtype))


def encoder_from(backbone: Any, dropout: float, dtype: str) -> TransformerEncoder:
    if isinstance(backbone, keras_hub.models.BertBackbone):
        # Every piece is in the first segment, so its vector is folded into the positions'.
        positions = backbone.position_embedding.get_weights()[0] + backbone.segment_embedding.get_weights()[0][0]
    else:
        positions = backbone.embeddings.position_embedding.get_weights()[0]
    positions = positions[:MAX_PIECES]
    encoder = TransformerEncoder(backbone, len(positions), dropout, dtype)
    encoder.pieces.set_weights(backbone.token_embedding.get_weights())
    encoder.positions.set_weights([positions])
    encoder.norm.set_weights(backbone.embeddings_layer_norm.get_weights())
    for block, layer in zip(encoder.blocks, backbone.transformer_layers, strict=True):
        _copy_block(block, layer)
    return encoder


def _copy_block(block: TransformerBlock, layer: Any) -> None:
    """keras-hub's own checkpoint converters reach the sublayers by these same private names."""
    attention = layer._self_attention_layer
    parts = [dense.get_weights() for dense in (attention.query_dense, attention.key_dense, attention.value_dense)]
    kernel = np.concatenate([kernel.reshape(block.width, -1) for kernel, _ in parts], axis=1)
    block.query_key_value.set_weights([kernel, np.concatenate([bias.ravel() for _, bias in parts])])
    kernel, bias = attention.output_dense.get_weights()
    block.attention_output.set_weights([kernel.reshape(-1, block.width), bias])
    block.attention_norm.set_weights(layer._self_attention_layer_norm.get_weights())
    block.inner.set_weights(layer._feedforward_intermediate_dense.get_weights())
    block.outer.set_weights(layer._feedforward_output_dense.get_weights())
    block.output_norm.set_weights(layer._feedforward_layer_norm.get_weights())
