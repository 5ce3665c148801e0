"""Runs the image encoder (see network/vision.py) on the int8 path."""

import math

import numpy as np
from PIL import Image

from translator_core.runtime.cache import compiled_encoder
from translator_core.runtime.litert import Floats, Graph

POOLING = 2  # a patch of the grid is the mean of this many of the encoder's, each way


class ImageEncoder:
    """Downloaded and compiled on first use. Not thread-safe."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._graph = Graph(compiled_encoder(name) / "see.tflite")
        self._pixels = self._graph.input(0).shape[1]
        tokens, self.width = self._graph.output(0).shape
        self._side = math.isqrt(tokens) // POOLING
        self.rows = 1 + self._side**2

    def features(self, photo: Image.Image) -> Floats:
        """[rows, width]: a summary of the whole photo, and then each patch of a square grid, row by row."""
        # Squeezed, not cropped: nothing at the edges is lost.
        square = photo.resize((self._pixels, self._pixels), Image.Resampling.BICUBIC)
        self._graph.run([np.asarray(square, np.float32)[None] / np.float32(255)])
        summary, patches = np.split(self._graph.copies()[0], [1])
        pooled = patches.reshape(self._side, POOLING, self._side, POOLING, -1).mean(axis=(1, 3))
        return np.concatenate([summary, pooled.reshape(-1, self.width)])
