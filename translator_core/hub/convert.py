"""Converts a Marian or T5 translation model to CTranslate2 int8. No code that comes with a model is run."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from babel.core import get_global
from sentencepiece import SentencePieceProcessor

from translator_core.errors import ModelError
from translator_core.hub.folder import CONFIG, NEEDS_EXTRA, HubConfig, Task

try:
    import huggingface_hub
    import transformers
    from ctranslate2.converters import TransformersConverter
except ImportError as missing:
    raise ModelError(NEEDS_EXTRA) from missing

SOURCE_PIECES = {"marian": "source.spm", "t5": "spiece.model"}
LANGUAGE = "([a-z]{2,3})"


class _Converter(TransformersConverter):
    def _load(self) -> Any:
        """The mean of all heads in the last layer but one aligns words best (Garg et al., 2019)."""
        spec = super()._load()
        spec.decoder.alignment_layer = np.int16(max(len(spec.decoder.layer) - 2, 0))
        spec.decoder.alignment_heads = np.int16(0)
        return spec


def convert(model: str, out: Path, pair: tuple[str, str] | None, report: Callable[[str], None]) -> None:
    """`model` is a hub name or a folder. `pair` is for a model that does not name its two languages."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    report("Reading the model's description")
    folder = _fetch(model, ["*.json", "*.spm", "spiece.model"])
    try:
        config = json.loads((folder / "config.json").read_bytes())
        kind = config.get("model_type")
        if kind not in SOURCE_PIECES:
            raise ModelError(f"{model} is a {kind} model. Tandem converts Marian and T5 translation models.")
        tasks = _t5_tasks(folder, config) if kind == "t5" else _marian_tasks(folder, model, pair)
        if not (tasks := [task for task in tasks if pair in (None, (task.source, task.target))]):
            raise ModelError(f"{model} names no translation task{' for that pair' if pair else ''}.")
        report("Downloading the weights")
        if not any(_fetch(model, ["model*.safetensors"]).glob("*.safetensors")):
            _fetch(model, ["pytorch_model*.bin"])  # read with weights_only, so it cannot run code
        report("Converting to int8")
        _Converter(str(folder), trust_remote_code=False).convert(str(out), quantization="int8", force=True)
    except ModelError:
        raise
    except Exception as error:  # three libraries read these files, each with errors of its own
        raise ModelError(f"Could not convert {model}: {_first_line(error)}") from error
    shutil.copyfile(folder / SOURCE_PIECES[kind], out / SOURCE_PIECES[kind])
    with (out / "model.bin").open("rb") as weights:
        digest = hashlib.file_digest(weights, "sha256").hexdigest()
    described = HubConfig(digest=digest, tasks=tuple(tasks), source_pieces=SOURCE_PIECES[kind])
    (out / CONFIG).write_bytes(msgspec.json.format(msgspec.json.encode(described)))


def _fetch(model: str, patterns: list[str]) -> Path:
    if Path(model).is_dir():
        return Path(model)
    try:
        return Path(huggingface_hub.snapshot_download(model, allow_patterns=patterns))
    except (OSError, ValueError) as error:
        raise ModelError(f"{model} is not a folder, nor on the hub: {_first_line(error)}") from error


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _t5_tasks(folder: Path, config: dict[str, Any]) -> list[Task]:
    pieces = SentencePieceProcessor(model_file=str(folder / SOURCE_PIECES["t5"]))
    return [
        Task(match[1], match[2], tuple(pieces.encode(settings["prefix"], out_type=str)))
        for name, settings in (config.get("task_specific_params") or {}).items()
        if (match := re.fullmatch(f"translation_{LANGUAGE}_to_{LANGUAGE}", name))
    ]


def _marian_tasks(folder: Path, model: str, pair: tuple[str, str] | None) -> list[Task]:
    if not pair:
        named = json.loads((folder / "tokenizer_config.json").read_bytes())
        # The name comes first: newer models keep three-letter codes inside.
        for description in (Path(model).name, f"-{named.get('source_lang')}-{named.get('target_lang')}"):
            if match := re.search("-([a-z]{2})-([a-z]{2})$", description):
                pair = match[1], match[2]
                break
        else:
            raise ModelError(f"{model} does not name two languages: give them with --from and --to.")
    tags = [piece for piece in json.loads((folder / "vocab.json").read_bytes()) if piece.startswith(">>")]
    return [Task(*pair, _target_tag(tags, pair[1], model))]


def _target_tag(tags: list[str], target: str, model: str) -> tuple[str, ...]:
    """A model with several target languages is told which by a piece such as `>>fra<<`."""
    aliases = get_global("language_aliases")
    for tag in sorted(tags, key=len):
        code = tag.strip("<>").partition("_")[0]
        if target in (code, aliases.get(code)):
            return (tag,)
    if tags:
        raise ModelError(f"{model} has no target language '{target}'.")
    return ()
