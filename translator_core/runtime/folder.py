"""A model on disk: `model.json`, `vocabulary.spm` and `weights.safetensors`."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from translator_core.errors import ModelError
from translator_core.runtime.config import FORMAT, ModelConfig
from translator_core.runtime.vocabulary import Vocabulary

BUNDLED = Path(__file__).parent.parent / "models"
CONFIG, VOCABULARY, WEIGHTS = "model.json", "vocabulary.spm", "weights.safetensors"
SMALLEST_QUANTIZED = 4097  # smaller tensors would save nothing

Config = TypeVar("Config")


class _Header(msgspec.Struct):
    format: int


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{CONFIG}"))


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    config: ModelConfig
    vocabulary: Vocabulary

    @classmethod
    def open(cls, model: str | Path) -> Self:
        """Opens a translation model: a bundled one by name, or a folder."""
        path = BUNDLED / model if model in bundled_names() else Path(model).expanduser().resolve()
        if not path.is_dir():
            raise ModelError(
                f"No model '{model}': give a model folder or one of {', '.join(bundled_names())}."
            )
        if (folder := cls.read(path)).config.image_encoder:
            raise ModelError(f"The model in {path} describes photos: it cannot translate.")
        return folder

    @classmethod
    def read(cls, path: Path) -> Self:
        name = CONFIG
        try:
            config = read_versioned(path / CONFIG, ModelConfig, FORMAT)
            name = VOCABULARY
            vocabulary = Vocabulary((path / VOCABULARY).read_bytes())
            if len(vocabulary) != config.network.vocabulary:
                raise ValueError(f"it has {len(vocabulary)} pieces, not {config.network.vocabulary}")
            name = WEIGHTS
            safe_open(path / WEIGHTS, "numpy")
        except (OSError, ValueError, RuntimeError, msgspec.MsgspecError, SafetensorError) as error:
            raise ModelError(f"The model in {path} is damaged: cannot read {name} ({error}).") from error
        return cls(path, config, vocabulary)

    @classmethod
    def write(
        cls, path: Path, config: ModelConfig, vocabulary: Vocabulary, weights: Mapping[str, NDArray]
    ) -> Self:
        """Stores matrices as int8, which is how they will run. Each file is replaced in one step."""
        path.mkdir(parents=True, exist_ok=True)
        (path / f"{WEIGHTS}.new").write_bytes(save(_quantize(weights)))  # `save_file` ignores the umask
        (path / f"{VOCABULARY}.new").write_bytes(vocabulary.serialized)
        (path / f"{CONFIG}.new").write_bytes(msgspec.json.format(msgspec.json.encode(config)) + b"\n")
        for name in (WEIGHTS, VOCABULARY, CONFIG):
            (path / f"{name}.new").replace(path / name)
        return cls(path.resolve(), config, vocabulary)

    @cached_property
    def digest(self) -> str:
        total = hashlib.sha256()
        for name in (CONFIG, VOCABULARY, WEIGHTS):
            with (self.path / name).open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
        return total.hexdigest()

    @property
    def version(self) -> str:
        return f"{self.path.name}@{self.digest[:8]}"

    def weights(self) -> dict[str, NDArray[np.float32]]:
        stored = load_file(self.path / WEIGHTS)
        return {
            name: tensor.astype(np.float32) * stored.get(f"{name}.scale", 1)
            for name, tensor in stored.items()
            if not name.endswith(".scale")
        }


def read_versioned(path: Path, kind: type[Config], newest: int) -> Config:
    """Reads a JSON file whose `format` is no newer than this release knows."""
    data = path.read_bytes()
    found = msgspec.json.decode(data, type=_Header).format
    if found > newest:
        raise ModelError(f"{path} has format {found}, newer than {newest}: upgrade Tandem.")
    return msgspec.json.decode(data, type=kind)


def quantize(matrix: NDArray, axis: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Symmetric int8 with one scale for each slice along `axis`."""
    scale = (np.abs(matrix).max(axis, keepdims=True) / 127 + 1e-12).astype(np.float32)
    return np.ascontiguousarray(np.round(matrix / scale), np.int8), scale


def _quantize(weights: Mapping[str, NDArray]) -> dict[str, NDArray]:
    stored: dict[str, NDArray] = {}
    for name, tensor in weights.items():
        if tensor.ndim == 2 and tensor.size >= SMALLEST_QUANTIZED and not name.endswith("bias"):
            stored[name], stored[f"{name}.scale"] = quantize(tensor, axis=1 if name == "embedding" else 0)
        else:
            stored[name] = np.ascontiguousarray(tensor, np.float32)
    return stored
