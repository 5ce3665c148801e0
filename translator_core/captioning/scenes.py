"""What a model has seen, to tell when a picture is far from all of it (Sun et al., 2022)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from translator_core.errors import ModelError
from translator_core.runtime.folder import ModelFolder
from translator_core.runtime.litert import Floats

MOST_SCENES = 6000
NEIGHBOURS = 5  # one lookalike does not teach the words for a scene
DECLINED_SHARE = 0.03  # of the validation photos, which are all of the familiar kind


@dataclass(frozen=True)
class Scenes:
    summaries: Floats  # [features, training photos], each of length 1
    least_likeness: float

    @classmethod
    def learn(cls, training: Floats, validation: Floats) -> Self:
        """From the image encoder's summaries, [photos, features]."""
        summaries = _unit(training).T
        return cls(summaries, float(np.quantile(_likeness(validation, summaries), DECLINED_SHARE)))

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        weights = folder.weights()
        if not {"scenes.summaries", "scenes.least_likeness"} <= weights.keys():
            raise ModelError(f"The model in {folder.path} is damaged: its weights hold no scenes.")
        return cls(weights["scenes.summaries"], weights["scenes.least_likeness"].item())

    def arrays(self) -> dict[str, Floats]:
        """To store beside the network's weights."""
        return {
            "scenes.summaries": self.summaries,
            "scenes.least_likeness": np.array([self.least_likeness], "f4"),
        }

    def include(self, summary: Floats) -> bool:
        return bool(_likeness(summary[None], self.summaries)[0] >= self.least_likeness)


def _likeness(photos: Floats, summaries: Floats) -> Floats:
    """Each photo's mean cosine with its nearest scenes."""
    return np.sort(_unit(photos) @ summaries)[:, -NEIGHBOURS:].mean(axis=1)


def _unit(rows: Floats) -> Floats:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
