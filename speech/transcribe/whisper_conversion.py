"""A Hugging Face Whisper checkpoint to a CTranslate2 model. CTranslate2's own converter needs PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file

from ...schema.errors import InputError
from .model_files import model_file


def convert_whisper(model: str, folder: Path, language: str) -> None:
    """Writes all that WhisperRecogniser reads into `folder`."""
    config, generation, features, tokenizer = (
        json.loads(model_file(model, f"{name}.json").read_bytes())
        for name in ("config", "generation_config", "preprocessor_config", "tokenizer")
    )
    if "mel_filters" not in features or "lang_to_id" not in generation:
        raise InputError(f"{model} is not laid out like openai/whisper-tiny, with mel filters and language tokens")
    if f"<|{language}|>" not in generation["lang_to_id"]:
        raise InputError(f'{model} does not know the language "{language}"; use a code such as en, de or ja')

    sizes = (config[f"{half}_{size}"] for half in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    spec = WhisperSpec(*sizes)
    _Weights(model_file(model, "model.safetensors")).fill(spec)
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    spec.register_vocabulary(tokens + [f"<|{step / 50:.2f}|>" for step in range(config["vocab_size"] - len(tokens))])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    np.save(folder / "mel_filters.npy", np.array(features["mel_filters"], np.float32))
    shutil.copyfile(model_file(model, "tokenizer.json"), folder / "tokenizer.json")


class _Weights:
    def __init__(self, file: Path) -> None:
        self._arrays = {name.removeprefix("model."): array for name, array in load_file(file).items()}

    def fill(self, spec: Any) -> None:
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = self._arrays["decoder.embed_tokens.weight"]
        for name, half in ("encoder", spec.encoder), ("decoder", spec.decoder):
            half.position_encodings.encodings = self._arrays[f"{name}.embed_positions.weight"]
            self._norm(half.layer_norm, f"{name}.layer_norm")
            for index, layer in enumerate(half.layer):
                prefix = f"{name}.layers.{index}"
                self._attention(layer.self_attention, f"{prefix}.self_attn", [["q", "k", "v"], ["out"]])
                if name == "decoder":
                    self._attention(layer.attention, f"{prefix}.encoder_attn", [["q"], ["k", "v"], ["out"]])
                self._norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
                self._linear(layer.ffn.linear_0, f"{prefix}.fc1")
                self._linear(layer.ffn.linear_1, f"{prefix}.fc2")

    def _attention(self, spec: Any, name: str, fused: list[list[str]]) -> None:
        self._norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, parts in zip(spec.linear, fused, strict=True):
            self._linear(linear, *(f"{name}.{part}_proj" for part in parts))

    def _linear(self, spec: Any, *names: str) -> None:
        weights = {name: self._arrays[f"{name}.weight"] for name in names}
        spec.weight = np.concatenate(list(weights.values()))
        # Keys have no bias.
        biases = [self._arrays.get(f"{name}.bias", np.zeros(len(w), w.dtype)) for name, w in weights.items()]
        spec.bias = np.concatenate(biases)

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._arrays[f"{name}.weight"], self._arrays[f"{name}.bias"]
