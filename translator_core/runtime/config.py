"""The contents of `model.json`; docs/model-format.md explains each field."""

from typing import Annotated, Literal

import msgspec

FORMAT = 1
PHOTO = "photo"  # the source language of a caption model

Size = Annotated[int, msgspec.Meta(ge=1)]
Count = Annotated[int, msgspec.Meta(ge=0)]


class NetworkConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    cell: Literal["gru", "lstm"]
    width: Size
    feed_forward: Count  # 0: no feed-forward layers
    recurrent_layers: Count
    self_attention_layers: Count
    decoder_layers: Size
    heads: Size
    attention_width: Count  # 0: the decoder has no attention
    vocabulary: Size
    normalization: Literal["layer", "batch", "none"] = "layer"
    # The textbook shape: cells have no residual connection, and the encoder reads
    # left to right only and hands its final state to the decoder.
    classic: bool = False
    image_features: Count = 0  # above 0, the source is a photo's patches with this many features each

    @property
    def state_parts(self) -> int:
        return 2 if self.cell == "lstm" else 1


class ModelConfig(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    unit: Literal["word", "char"]
    directions: Annotated[tuple[tuple[str, str], ...], msgspec.Meta(min_length=1)]
    max_tokens: Size
    network: NetworkConfig
    placeholders: Annotated[int, msgspec.Meta(ge=0, le=8)] = 3  # how many it learnt to copy
    formality: tuple[str, ...] = ("fr",)  # target languages that take a formality tag
    alignment_head: Count | None = None
    image_encoder: str | None = None  # a caption model's, by its name on the Hugging Face hub

    @property
    def drawn_head(self) -> int:
        """The head of the last decoder block that points at a token's source."""
        if self.alignment_head is not None:
            return self.alignment_head
        return min(2, self.network.heads - 1) if self.unit == "char" else 0
