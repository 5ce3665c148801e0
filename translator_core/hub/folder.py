"""A converted model on disk: CTranslate2's files, the tokenizer, and `hub.json`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec

from translator_core.errors import ModelError
from translator_core.runtime.folder import read_versioned

CONFIG = "hub.json"
FORMAT = 1
NEEDS_EXTRA = "Marian and T5 models need the hub extra. In Tandem's folder, run: scripts/install hub"


class Task(msgspec.Struct, frozen=True):
    source: str
    target: str
    prefix: tuple[str, ...] = ()  # pieces that tell the model which task is meant


class HubConfig(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    digest: str  # of the weights
    tasks: tuple[Task, ...]
    source_pieces: str  # a file name

    @property
    def directions(self) -> tuple[tuple[str, str], ...]:
        return tuple((task.source, task.target) for task in self.tasks)


@dataclass(frozen=True)
class HubFolder:
    path: Path
    config: HubConfig

    @classmethod
    def open(cls, path: Path) -> Self:
        try:
            return cls(path.resolve(), read_versioned(path / CONFIG, HubConfig, FORMAT))
        except (OSError, msgspec.MsgspecError) as error:
            raise ModelError(f"The model in {path} is damaged: cannot read {CONFIG} ({error}).") from error

    @property
    def version(self) -> str:
        return f"{self.path.name}@{self.config.digest[:8]}"
