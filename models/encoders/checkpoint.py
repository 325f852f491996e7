"""Loads a Hugging Face checkpoint with keras-hub, and makes the tokeniser that goes with it."""

from typing import Any

import keras_hub

from ...schema.settings import Architecture
from ..encoder_files import SENTENCE_PIECES, WORD_PIECES, encoder_folder, read_vocabulary, strips_accents
from ..inputs.piece_inputs import MAX_PIECES, PieceInputs
from ..inputs.tokenisers import SentencePieces, Tokeniser, WordPieces


def load_checkpoint(architecture: Architecture) -> tuple[Any, PieceInputs]:
    folder = encoder_folder(str(architecture.encoder))
    # A bare name could be taken for one of the library's own presets, and downloaded.
    backbone = keras_hub.models.Backbone.from_preset(str(folder.absolute()), dtype="float32")
    tokeniser: Tokeniser
    if (folder / WORD_PIECES).exists():
        tokeniser = WordPieces(read_vocabulary(folder), strips_accents(folder))
    else:
        tokeniser = SentencePieces((folder / SENTENCE_PIECES).read_bytes())
    return backbone, PieceInputs(tokeniser, architecture.alternatives, min(MAX_PIECES, backbone.max_sequence_length))
