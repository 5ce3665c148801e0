"""Training photos as the image encoder's features, extracted once into the cache."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rich.progress import track

from translator_core.captioning.dataset import CaptionedPhoto
from translator_core.captioning.encoder import ImageEncoder
from translator_core.captioning.photo import PhotoError, read_photo
from translator_core.home import cache
from translator_core.training.report import Report

NAMED_FAULTS = 5


@dataclass(frozen=True)
class Extracted:
    photo: CaptionedPhoto
    path: Path
    width: int

    def features(self) -> NDArray[np.float16]:
        """The summary, and then the patches."""
        return np.fromfile(self.path, np.float16).reshape(-1, self.width)


def extract(photos: Sequence[CaptionedPhoto], encoder: ImageEncoder, report: Report) -> list[Extracted]:
    """Leaves out the photos that cannot be read. Files go by content, so a stopped extraction resumes."""
    folder = cache() / "features" / encoder.name.replace("/", "--")
    folder.mkdir(parents=True, exist_ok=True)
    extracted, faults = [], []
    for photo in track(
        photos, "Extracting features", console=report.bar.console, transient=True, refresh_per_second=2
    ):
        try:
            extracted.append(
                Extracted(photo, _cached(photo.file.photo_bytes(), encoder, folder), encoder.width)
            )
        except PhotoError as error:
            faults.append(f"Skipped {photo.file.path.name}: {error}")
    for fault in faults[:NAMED_FAULTS]:
        report.say(fault)
    if len(faults) > NAMED_FAULTS:
        report.say(f"Skipped {len(faults) - NAMED_FAULTS:,} more photos that cannot be read.")
    return extracted


def _cached(data: bytes, encoder: ImageEncoder, folder: Path) -> Path:
    path = folder / hashlib.sha256(data).hexdigest()[:32]
    if not (path.exists() and path.stat().st_size == 2 * encoder.rows * encoder.width):
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(encoder.features(read_photo(data)).astype(np.float16).tobytes())
        draft.replace(path)
    return path
