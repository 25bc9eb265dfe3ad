"""Whisper's published weights, rewritten for CTranslate2. Its own converter needs PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from claimline.system.model_files import prepared

_REPO = "openai/whisper-base"
_REVISION = "e37978b90ca9030d5170a5c07aadb050351a65bb"
_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
_TIMESTAMP_STEP = 0.02


def whisper_folder(model_dir: Path) -> Path:
    return prepared(model_dir, "whisper-base-v1", _REPO, _REVISION, _FILES, _convert)


class _Weights:
    """Copies tensors, by their names in the published file, into CTranslate2's layers."""

    def __init__(self, file: Path) -> None:
        from safetensors.numpy import load_file

        self._tensors = load_file(file)

    def weight(self, name: str) -> Any:
        return self._tensors[f"model.{name}.weight"]

    def linear(self, layer: Any, *names: str) -> None:
        """Copy the named projections' weights, joined, into one CTranslate2 layer.

        Whisper's key projections have no bias.
        """
        layer.weight = np.concatenate([self.weight(name) for name in names])
        layer.bias = np.concatenate([self._bias(name) for name in names])

    def norm(self, layer: Any, name: str) -> None:
        layer.gamma, layer.beta = self.weight(name), self._bias(name)

    def _bias(self, name: str) -> Any:
        zeros = np.zeros(len(self.weight(name)), np.float32)
        return self._tensors.get(f"model.{name}.bias", zeros)


def _convert(downloaded: Path, output: Path) -> None:
    from ctranslate2.specs import WhisperSpec

    config = json.loads((downloaded / "config.json").read_bytes())
    generation = json.loads((downloaded / "generation_config.json").read_bytes())
    weights = _Weights(downloaded / "model.safetensors")
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _fill_encoder(spec.encoder, weights)
    _fill_decoder(spec.decoder, weights)
    spec.register_vocabulary(_vocabulary(downloaded / "tokenizer.json", config["vocab_size"]))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(output))
    shutil.copy(downloaded / "tokenizer.json", output)


def _fill_encoder(encoder: Any, weights: _Weights) -> None:
    weights.linear(encoder.conv1, "encoder.conv1")
    weights.linear(encoder.conv2, "encoder.conv2")
    _fill_stack(encoder, "encoder", weights)


def _fill_decoder(decoder: Any, weights: _Weights) -> None:
    decoder.embeddings.weight = decoder.projection.weight = weights.weight("decoder.embed_tokens")
    _fill_stack(decoder, "decoder", weights)
    for number, layer in enumerate(decoder.layer):
        name = f"decoder.layers.{number}.encoder_attn"
        query, key_and_value, out = layer.attention.linear
        weights.linear(query, f"{name}.q_proj")
        weights.linear(key_and_value, f"{name}.k_proj", f"{name}.v_proj")
        weights.linear(out, f"{name}.out_proj")
        weights.norm(layer.attention.layer_norm, f"{name}_layer_norm")


def _fill_stack(stack: Any, side: str, weights: _Weights) -> None:
    """Fill in the weights that the encoder and the decoder both have."""
    stack.position_encodings.encodings = weights.weight(f"{side}.embed_positions")
    weights.norm(stack.layer_norm, f"{side}.layer_norm")
    for number, layer in enumerate(stack.layer):
        name = f"{side}.layers.{number}"
        inputs, out = layer.self_attention.linear
        weights.linear(inputs, *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        weights.linear(out, f"{name}.self_attn.out_proj")
        weights.norm(layer.self_attention.layer_norm, f"{name}.self_attn_layer_norm")
        weights.linear(layer.ffn.linear_0, f"{name}.fc1")
        weights.linear(layer.ffn.linear_1, f"{name}.fc2")
        weights.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")


def _vocabulary(tokenizer: Path, size: int) -> list[str]:
    from tokenizers import Tokenizer

    ids = Tokenizer.from_file(str(tokenizer)).get_vocab()
    tokens: list[str] = sorted(ids, key=ids.__getitem__)
    return tokens + [f"<|{step * _TIMESTAMP_STEP:.2f}|>" for step in range(size - len(tokens))]
