"""A toy pair of languages: each word has one translation."""

import dataclasses
import itertools
from random import Random
from unittest.mock import patch

from msgspec.structs import replace
from rich.console import Console

from translator_core.network.presets import PRESETS
from translator_core.training import run
from translator_core.training.corpus import Corpus
from translator_core.training.job import Budget, Job

ANIMALS = {"cat": "gato", "dog": "perro", "fox": "zorro", "bear": "oso", "duck": "pato", "wolf": "lobo"}
COLOURS = {"red": "rojo", "blue": "azul", "black": "negro", "grey": "gris", "green": "verde"}
VERBS = {"eats": "come", "runs": "corre", "sings": "canta", "jumps": "salta", "reads": "lee", "swims": "nada"}

# The adjective changes sides, so copying word by word is not enough.
_ALL = [
    (f"{colour} {animal} {verb}", f"{ANIMALS[animal]} {COLOURS[colour]} {VERBS[verb]}")
    for colour, animal, verb in itertools.product(COLOURS, ANIMALS, VERBS)
]
Random(0).shuffle(_ALL)
UNSEEN, PAIRS = _ALL[:10], _ALL[10:]
QUIET = Console(quiet=True)


def toy_corpus(folder, pairs=PAIRS):
    path = folder / "toy.tsv"
    path.write_text("".join(f"{source}\t{target}\n" for source, target in pairs), encoding="utf-8")
    return Corpus(path, "en", "es")


def train_toy(corpus, out, name, epochs, normalization=None):
    """With the preset's layers, narrow enough to learn in seconds."""
    network = PRESETS[name].network
    narrow = replace(
        network,
        width=64,
        feed_forward=min(network.feed_forward, 64),
        attention_width=min(network.attention_width, 32),
    )
    with patch.dict(PRESETS, {name: dataclasses.replace(PRESETS[name], network=narrow, learning_rate=1e-2)}):
        return run.train(corpus, out, Job(name, normalization=normalization), Budget(epochs=epochs), QUIET)
