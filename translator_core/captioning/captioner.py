"""Show, Attend and Tell (Xu et al., 2015): from a photo to a sentence, and where each word looked."""

import math
import os
import re
import threading
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from translator_core.captioning import scenes
from translator_core.captioning.encoder import ImageEncoder
from translator_core.captioning.sentences import as_sentence
from translator_core.errors import ModelError
from translator_core.runtime.cache import compiled
from translator_core.runtime.folder import ModelFolder
from translator_core.runtime.graphs import CompiledNetwork
from translator_core.runtime.litert import Floats
from translator_core.runtime.search import Found, search

BUNDLED = Path(__file__).with_name("flickr8k")
BEAM = 8


@dataclass(frozen=True, slots=True)
class Caption:
    text: str
    language: str
    model_version: str
    words: list[str]
    attention: Floats = field(compare=False, repr=False)  # [words, rows, columns]; each word's sums to 1


class Captioner:
    """Describes with a model folder: by default TANDEM_CAPTION_MODEL, or the bundled one.

    Safe to call from several threads.
    """

    def __init__(self, model: str | Path | None = None) -> None:
        path = Path(model or os.environ.get("TANDEM_CAPTION_MODEL") or BUNDLED).expanduser().resolve()
        folder = ModelFolder.read(path)
        if not folder.config.image_encoder:
            raise ModelError(f"The model in {path} translates text: it cannot describe a photo.")
        self.version, self.language = folder.version, folder.config.directions[0][1]
        self._vocabulary, self._limit = folder.vocabulary, folder.config.max_tokens
        self._scenes = scenes.Scenes.load(folder)
        self._encoder = ImageEncoder(folder.config.image_encoder)
        self._network = CompiledNetwork(compiled(folder), folder.config.network)
        self._lock = threading.Lock()

    def describe(self, photo: Image.Image) -> Caption | None:
        """None if the photo, from `read_photo`, is far from all that the model has learnt from."""
        caption, familiar = self.guess(photo)
        return caption if familiar and caption.words else None

    def guess(self, photo: Image.Image) -> tuple[Caption, bool]:
        """A caption whatever the photo, and whether the model knows such photos."""
        with self._lock:
            features = self._encoder.features(photo)
            decoding = self._network.look(features[None, 1:])
            found = search(decoding, np.array([self._limit]), BEAM)[0]
        return self._caption(found[0]), self._scenes.include(features[0])

    def _caption(self, found: Found) -> Caption:
        assert found.attention is not None
        text = self._vocabulary.decode(found.ids)
        starts = np.array([start for start, _ in self._vocabulary.target_spans(found.ids, text)])
        words = list(re.finditer(r"\w+(?:['-]\w+)*", text))
        # The decoder chooses a word as it writes its first piece.
        first_pieces = starts.searchsorted([word.start() for word in words], "right") - 1
        side = math.isqrt(found.attention.shape[1])
        attention = found.attention[first_pieces].reshape(len(words), side, side)
        return Caption(as_sentence(text), self.language, self.version, [word[0] for word in words], attention)
