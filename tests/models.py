"""Model folders for tests."""

import json
import shutil

import msgspec

from translator_core.runtime.config import NetworkConfig
from translator_core.runtime.folder import BUNDLED, ModelFolder

TINY = NetworkConfig(
    cell="gru",
    width=16,
    feed_forward=16,
    recurrent_layers=1,
    self_attention_layers=0,
    decoder_layers=1,
    heads=2,
    attention_width=8,
    vocabulary=389,
)


def untrained(path):
    """A tiny network with random weights, which compiles in moments."""
    from translator_core.network.network import Network

    char = ModelFolder.open("char")
    config = msgspec.structs.replace(char.config, network=TINY)
    return ModelFolder.write(path, config, char.vocabulary, Network(TINY).arrays())


def copy_of(name, path, **changes):
    """A bundled model; without changes, it shares its compiled graphs."""
    shutil.copytree(BUNDLED / name, path)
    if changes:
        config = json.loads((path / "model.json").read_text())
        (path / "model.json").write_text(json.dumps(config | changes))
    return path
