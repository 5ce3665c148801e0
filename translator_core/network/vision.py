"""The frozen image encoder, DINOv2 (Oquab et al., 2023), from the Hugging Face hub to an int8 graph.

Run as `python -m translator_core.network.vision NAME OUT`.
"""

import json
import sys
from collections.abc import Mapping
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from huggingface_hub import hf_hub_download
from keras import layers, ops
from numpy.typing import NDArray
from safetensors.numpy import load_file

from translator_core.errors import ModelError, TandemError
from translator_core.runtime.litert import Graph

SIDE = 224
MEAN, DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)  # ImageNet's
LEAST_AGREEMENT = 0.9  # cosine between the int8 graph's features and Keras's

Weights = Mapping[str, NDArray]


def vision_transformer(name: str) -> keras.Model:
    """Pixels [1, SIDE, SIDE, 3] from 0 to 1 -> a summary and then each patch, row by row: [1 + P, D]."""
    config, weights = _download(name)
    pixels = keras.Input((SIDE, SIDE, 3), batch_size=1)
    x = _embed(pixels, weights, config["patch_size"])
    for index in range(config["num_hidden_layers"]):
        prefix = f"encoder.layer.{index}."
        block = {key.removeprefix(prefix): value for key, value in weights.items() if key.startswith(prefix)}
        x = x + _attend(_norm(x, block, "norm1"), block, config["num_attention_heads"])
        hidden = ops.gelu(_dense(_norm(x, block, "norm2"), block, "mlp.fc1"), approximate=False)
        x = x + _dense(hidden, block, "mlp.fc2", block["layer_scale2.lambda1"])
    return keras.Model(pixels, _norm(x, weights, "layernorm"))


def _download(name: str) -> tuple[dict, Weights]:
    try:
        config = json.loads(Path(hf_hub_download(name, "config.json")).read_bytes())
        if config.get("model_type") != "dinov2" or config.get("use_swiglu_ffn"):
            raise ModelError("it is not a small, base or large DINOv2 model.")
        return config, load_file(hf_hub_download(name, "model.safetensors"))
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot download it from the Hugging Face hub ({type(error).__name__}).") from error


def _embed(pixels: keras.KerasTensor, weights: Weights, patch: int) -> keras.KerasTensor:
    across, name = SIDE // patch, "embeddings.patch_embeddings.projection"
    rows = ops.reshape((pixels - MEAN) / DEVIATION, (across, patch, across, patch * 3))
    patches = ops.reshape(ops.transpose(rows, (0, 2, 1, 3)), (across**2, -1))
    kernel = weights[f"{name}.weight"].transpose(0, 2, 3, 1).reshape(-1, patch * patch * 3)
    x = _dense(patches, {**weights, f"{name}.weight": kernel}, name)
    # Positions were learnt for a larger picture.
    first, learnt = np.split(weights["embeddings.position_embeddings"][0], [1])
    side = round(len(learnt) ** 0.5)
    positions = ops.image.resize(learnt.reshape(side, side, -1), (across, across), "bicubic").numpy()
    start = np.concatenate([first + weights["embeddings.cls_token"][0], positions.reshape(across**2, -1)])
    return ops.pad(x, ((1, 0), (0, 0))) + start


def _attend(x: keras.KerasTensor, block: Weights, heads: int) -> keras.KerasTensor:
    length, width = x.shape

    def split(name: str, scale: float = 1) -> keras.KerasTensor:
        projected = _dense(x, block, f"attention.attention.{name}", scale)
        return ops.transpose(ops.reshape(projected, (length, heads, -1)), (1, 0, 2))

    scores = ops.matmul(split("query", (width // heads) ** -0.5), ops.transpose(split("key"), (0, 2, 1)))
    context = ops.transpose(ops.matmul(ops.softmax(scores), split("value")), (1, 0, 2))
    context = ops.reshape(context, (length, width))
    return _dense(context, block, "attention.output.dense", block["layer_scale1.lambda1"])


def _dense(
    x: keras.KerasTensor, weights: Weights, name: str, scale: NDArray | float = 1
) -> keras.KerasTensor:
    """The output's `scale` is folded into the weights."""
    kernel, bias = weights[f"{name}.weight"].T * scale, weights[f"{name}.bias"] * scale
    return _loaded(layers.Dense(len(bias), kernel_initializer="zeros"), x, [kernel, bias])


def _norm(x: keras.KerasTensor, weights: Weights, name: str) -> keras.KerasTensor:
    norm = layers.LayerNormalization(epsilon=1e-6)
    return _loaded(norm, x, [weights[f"{name}.weight"], weights[f"{name}.bias"]])


def _loaded(layer: layers.Layer, x: keras.KerasTensor, values: list[NDArray]) -> keras.KerasTensor:
    output = layer(x)
    layer.set_weights(values)
    return output


def export(name: str, out: Path) -> None:
    model, path = vision_transformer(name), out / "see.tflite"
    spec = tf.TensorSpec(model.input_shape)
    traced = tf.function(lambda pixels: model(pixels), autograph=False).get_concrete_function(spec)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([traced])
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    path.write_bytes(converter.convert())
    # The converter can lose weights without a word.
    pixels = np.random.default_rng(0).random((1, 7, 7, 3), np.float32)
    pixels = pixels.repeat(SIDE // 7, axis=1).repeat(SIDE // 7, axis=2)
    (graph := Graph(path)).run([pixels])
    agreement = -np.mean(keras.losses.cosine_similarity(graph.copies()[0], model(pixels)))
    if not agreement > LEAST_AGREEMENT:
        raise ModelError(f"its graph disagrees with the network (cosine {agreement:.2f}).")


if __name__ == "__main__":
    try:
        export(sys.argv[1], Path(sys.argv[2]))
    except TandemError as error:
        sys.exit(str(error))
