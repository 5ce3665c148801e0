"""Runs the image encoder (see network/vision.py) on the int8 path."""

import numpy as np
from PIL import Image

from translator_core.runtime.cache import compiled_encoder
from translator_core.runtime.graphs import Floats, Graph


class ImageEncoder:
    """Downloaded and compiled on first use. Not thread-safe."""

    def __init__(self, name: str) -> None:
        self.path = compiled_encoder(name)
        self._graph = Graph(self.path / "see.tflite")
        self._side = self._graph.input(0).shape[1]

    def features(self, photo: Image.Image) -> Floats:
        """A summary of the whole photo, and then each patch of a square grid, row by row."""
        # Squeezed, not cropped: nothing at the edges is lost.
        square = photo.resize((self._side, self._side), Image.Resampling.BICUBIC)
        self._graph.run([np.asarray(square, np.float32)[None] / 255])
        return self._graph.copies()[0]
