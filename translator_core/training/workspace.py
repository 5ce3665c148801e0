"""The files of an unfinished run, in `training/` inside its model folder."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec
import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from translator_core.runtime.vocabulary import Vocabulary
from translator_core.training.job import History, Setup, TrainingError
from translator_core.training.shards import Shards


class Workspace:
    def __init__(self, out: Path) -> None:
        self.out, self._folder = out, out / "training"
        self._setup, self._vocabulary, self._checkpoint, self._lock = (
            self._folder / name for name in ("setup.json", "vocabulary.spm", "checkpoint.safetensors", "lock")
        )
        self._mark = self._folder / "unfinished-run"  # a user may have a `training` folder too
        self.shards = Shards(self._folder / "pairs")

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Refuses a folder that holds anything but an unfinished run, or that another process trains in.

        The run's files go when it ends, or if it fails before there is anything to resume.
        """
        if self.out.exists() and any(self.out.iterdir()) and not self._mark.exists():
            raise TrainingError(
                f"{self.out} is not empty. Choose another --out; --init continues from a model."
            )
        self._folder.mkdir(parents=True, exist_ok=True)
        self._mark.touch()
        try:
            with FileLock(self._lock, blocking=False):
                yield
        except Timeout:
            raise TrainingError(f"Another run is training in {self.out}.") from None
        except BaseException:
            if not self._setup.exists():
                shutil.rmtree(self._folder)
            raise
        self._mark.unlink()  # first, or a kill could leave a finished model looking like a new run
        shutil.rmtree(self._folder)

    def save_setup(self, setup: Setup, vocabulary: Vocabulary) -> None:
        _write(self._vocabulary, vocabulary.serialized)
        _write(self._setup, msgspec.json.encode(setup))

    def load_setup(self) -> tuple[Setup, Vocabulary] | None:
        if not self._setup.exists():
            return None
        with self._reading():
            setup = msgspec.json.decode(self._setup.read_bytes(), type=Setup)
            return setup, Vocabulary(self._vocabulary.read_bytes())

    def save_checkpoint(self, state: dict[str, NDArray], history: History) -> None:
        _write(self._checkpoint, save(state, {"history": msgspec.json.encode(history).decode()}))

    def load_checkpoint(self) -> tuple[Mapping[str, NDArray], History] | None:
        if not self._checkpoint.exists():
            return None
        with self._reading(), safe_open(self._checkpoint, "numpy") as file:
            return load_file(self._checkpoint), msgspec.json.decode(file.metadata()["history"], type=History)

    def save_recent(self, weights: dict[str, NDArray], slot: int) -> None:
        _write(self._folder / f"recent{slot}.safetensors", save(weights))

    def mean_of_recent(self) -> tuple[dict[str, NDArray], int]:
        """The mean of the weights in every slot, and how many slots there are."""
        with self._reading():
            found = [load_file(path) for path in self._folder.glob("recent*.safetensors")]
        return {name: np.mean([weights[name] for weights in found], axis=0) for name in found[0]}, len(found)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError, msgspec.MsgspecError, SafetensorError) as error:
            raise TrainingError(
                f"The run in {self.out} is damaged ({error}). Choose another --out."
            ) from error


def _write(path: Path, data: bytes) -> None:
    """A kill or a power cut leaves the old file or the new one."""
    draft = path.with_suffix(".new")
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
