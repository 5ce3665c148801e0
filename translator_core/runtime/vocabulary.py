"""Text to token ids and back, with the place of each piece in the text."""

from collections.abc import Sequence

from sentencepiece import SentencePieceProcessor

from translator_core.engine import Formality, Span
from translator_core.errors import ModelError

PAD, UNKNOWN, START, END = 0, 1, 2, 3
PLACEHOLDERS = "".join(chr(0xE000 + index) for index in range(8))


class Vocabulary:
    def __init__(self, serialized: bytes) -> None:
        self.serialized = serialized
        self.pieces = SentencePieceProcessor()
        self.pieces.load_from_serialized_proto(serialized)

    def __len__(self) -> int:
        return self.pieces.get_piece_size()

    def tags(self, target: str, formality: Formality | None) -> list[int]:
        """The ids that open a source sentence."""
        names = [f"<2{target}>", f"<{formality}>"] if formality else [f"<2{target}>"]
        ids = [self.pieces.piece_to_id(name) for name in names]
        if UNKNOWN in ids:
            raise ModelError(f"The model's vocabulary has no tag {names[ids.index(UNKNOWN)]}.")
        return ids

    def encode(self, text: str) -> list[int]:
        return self.pieces.encode(text)

    def decode(self, ids: Sequence[int]) -> str:
        return self.pieces.decode(list(ids))

    def source_spans(self, text: str) -> list[Span]:
        """Where each piece of `encode(text)` stands."""
        return locate(self.pieces.encode(text, out_type=str), text)

    def target_spans(self, ids: Sequence[int], text: str) -> list[Span]:
        """Where each id stands in `text`, which is `decode(ids)`."""
        return locate(self.pieces.id_to_piece(list(ids)), text)


def locate(pieces: Sequence[str], text: str) -> list[Span]:
    """Spans leave out the space before a word, so a piece that is only a space has an empty one."""
    spans: list[Span] = []
    at = 0
    for piece in pieces:
        if piece.startswith("<0x") and len(piece) == 6:
            # A rare character comes byte by byte: its first byte takes it, the others share it.
            continues = piece[3] in "89AB" and spans
            span = spans[-1] if continues else (at, min(at + 1, len(text)))
        else:
            surface = piece.replace("▁", " ").lstrip(" ")
            start = at + text.startswith(" ", at) * piece.startswith("▁")
            span = (start, start + len(surface)) if text.startswith(surface, start) else (start, start)
        spans.append(span)
        at = span[1]
    return spans
