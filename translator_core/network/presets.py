"""Named shapes of the one network, each with the way to train it."""

from dataclasses import dataclass
from typing import Literal

from translator_core.runtime.config import NetworkConfig


@dataclass(frozen=True)
class Preset:
    network: NetworkConfig  # its vocabulary size is a ceiling: a small corpus gets fewer pieces
    unit: Literal["pieces", "words", "characters"]
    max_tokens: int
    batch_tokens: int
    learning_rate: float
    dropout: float

    @property
    def both_ways(self) -> bool:
        return not self.network.classic


def _classic(cell: Literal["gru", "lstm"], attention_width: int, vocabulary: int) -> NetworkConfig:
    return NetworkConfig(
        cell=cell,
        width=256,
        feed_forward=0,
        recurrent_layers=1,
        self_attention_layers=0,
        decoder_layers=1,
        heads=1,
        attention_width=attention_width,
        vocabulary=vocabulary,
        classic=True,
    )


PRESETS = {
    "small": Preset(
        NetworkConfig(
            cell="gru",
            width=192,
            feed_forward=512,
            recurrent_layers=1,
            self_attention_layers=2,
            decoder_layers=1,
            heads=4,
            attention_width=64,
            vocabulary=4000,
        ),
        unit="pieces",
        max_tokens=80,
        batch_tokens=1800,
        learning_rate=7e-3,
        dropout=0.0,
    ),
    "classic-word": Preset(
        _classic("gru", attention_width=256, vocabulary=12000),
        unit="words",
        max_tokens=80,
        batch_tokens=800,
        learning_rate=3e-3,
        dropout=0.0,
    ),
    "classic-char": Preset(
        _classic("lstm", attention_width=0, vocabulary=4000),
        unit="characters",
        max_tokens=200,
        batch_tokens=2000,
        learning_rate=3e-3,
        dropout=0.0,
    ),
    "word": Preset(
        NetworkConfig(
            cell="gru",
            width=512,
            feed_forward=1536,
            recurrent_layers=1,
            self_attention_layers=5,
            decoder_layers=2,
            heads=8,
            attention_width=256,
            vocabulary=16000,
        ),
        unit="pieces",
        max_tokens=80,
        batch_tokens=4000,
        learning_rate=2e-3,
        dropout=0.1,
    ),
    "char": Preset(
        NetworkConfig(
            cell="lstm",
            width=384,
            feed_forward=768,
            recurrent_layers=2,
            self_attention_layers=0,
            decoder_layers=2,
            heads=4,
            attention_width=128,
            vocabulary=4000,
        ),
        unit="characters",
        max_tokens=200,
        batch_tokens=4000,
        learning_rate=2e-3,
        dropout=0.03,
    ),
}
