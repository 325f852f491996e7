"""Our tokeniser and encoder against the checkpoint's own."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from misheard import Config
from misheard.models.encoder_files import SENTENCE_PIECES, encoder_folder, read_vocabulary
from misheard.models.encoders.transformer import encoder_from, load_checkpoint
from misheard.models.inputs.nbest import merge_hypotheses
from misheard.models.inputs.normaliser import split_joined
from misheard.models.inputs.piece_inputs import PieceInputs
from misheard.models.inputs.tokenisers import SentencePieces, WordPieces
from misheard.schema.errors import InputError
from misheard.schema.settings import ENGLISH_ENCODER, Architecture

TEXTS = ["a café in zürich", "", "unsubscribe from the xylophonist newsletter", "रसोई 東 京 naïve"]


def inputs_of(tokeniser, lists):
    heard = merge_hypotheses(*split_joined(tf.reshape(lists, [-1])), -tf.ones(tf.shape(lists)))
    return tokeniser(heard, len(lists))


@pytest.fixture(scope="module")
def default_encoder():
    backbone, tokeniser = load_checkpoint(Architecture(encoder=ENGLISH_ENCODER))
    return backbone, inputs_of(tokeniser, [[text] for text in TEXTS])


def test_pieces_are_those_of_the_checkpoints_tokeniser(default_encoder):
    _, inputs = default_encoder
    reference = Tokenizer.from_file(hf_hub_download(ENGLISH_ENCODER, "tokenizer.json")).compile()
    ours = tf.ragged.boolean_mask(inputs["piece_ids"], inputs["piece_mask"]).to_list()
    assert ours == [[piece for piece in reference.encode(text).ids if piece] for text in TEXTS]


def test_sentence_pieces_are_those_of_the_multilingual_checkpoints_tokeniser():
    name, words = Config.load(preset="multilingual").model.encoder, ["strassenlampe", "einschalten", "बत्ती", "天", "𓀀"]
    reference = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json")).compile()
    tokeniser = SentencePieces(Path(hf_hub_download(name, SENTENCE_PIECES)).read_bytes())
    ours = [[tokeniser.first, *ids, tokeniser.separator] for ids in tokeniser(tf.constant(words)).to_list()]
    lone_space = 6
    assert ours == [[piece for piece in reference.encode(word).ids if piece != lone_space] for word in words]


def test_the_encoder_computes_what_the_keras_hub_backbone_does(default_encoder):
    backbone, inputs = default_encoder
    ids, mask, starts = (inputs[name].numpy() for name in ("piece_ids", "piece_mask", "word_starts"))
    expected = backbone({"token_ids": ids, "segment_ids": 0 * ids, "padding_mask": mask})["sequence_output"].numpy()
    encoder = encoder_from(backbone, dropout=0.0, dtype="float32")
    for training in (False, True):
        sentences, words = encoder(inputs, training=training)
        # keras-hub approximates GELU; the checkpoint was trained with the exact one, which we use.
        np.testing.assert_allclose(sentences, np.mean(expected, axis=1, where=mask[..., None]), atol=0.01)
        np.testing.assert_allclose(words, np.take_along_axis(expected, starts[..., None], axis=1), atol=0.02)


def test_extra_words_follow_the_separator_and_overlong_text_is_cut_at_a_word(tiny_encoder):
    vocabulary = read_vocabulary(tiny_encoder)
    inputs = inputs_of(
        PieceInputs(WordPieces(vocabulary, True), max_pieces=7), [["play zq", "stop"], ["play play play zqx", "stop"]]
    )
    pieces = [" ".join(vocabulary[piece] for piece in row) for row in inputs["piece_ids"].numpy()]
    assert pieces == ["[CLS] play z ##q [SEP] stop", "[CLS] play play play [SEP] [PAD]"]
    assert inputs["word_starts"].numpy().tolist() == [[1, 2, 0], [1, 2, 3]]
    assert inputs["truncated"].numpy().tolist() == [False, True]


def test_a_checkpoint_of_another_kind_is_refused(tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "other")
    (folder / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    with pytest.raises(InputError, match="is of type gpt2"):
        encoder_folder(str(folder))
    for config, cause in (({"model_type": "bert", "registered_name": "os>system"}, "Keras preset"), ([], "damaged")):
        (folder / "config.json").write_text(json.dumps(config))
        with pytest.raises(InputError, match=cause):
            encoder_folder(str(folder))
    (folder / "vocab.txt").unlink()
    with pytest.raises(InputError, match=r"has no vocab\.txt"):
        encoder_folder(str(folder))
