"""Text with its formatting, which can be cut and joined without losing a link or uncovering a spoiler."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from translator_core.translation import Style


@dataclass(frozen=True, slots=True)
class Styled:
    text: str
    styles: tuple[Style, ...] = ()  # their labels are strings, chosen by the front end

    @property
    def has_spoiler(self) -> bool:
        return any(style.hidden for style in self.styles)

    def cut(self, start: int, end: int | None = None) -> "Styled":
        end = len(self.text) if end is None else end
        styles = (
            replace(style, start=max(style.start, start) - start, end=min(style.end, end) - start)
            for style in self.styles
            if max(style.start, start) < min(style.end, end)
        )
        return Styled(self.text[start:end], tuple(styles))

    def strip(self) -> "Styled":
        return self.cut(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    def shorten(self, length: int) -> "Styled":
        return self if len(self.text) <= length else join([self.cut(0, length - 1), "…"])


def join(parts: Iterable[Styled | str], separator: str = "") -> Styled:
    texts: list[str] = []
    styles: list[Style] = []
    offset = 0
    for part in parts:
        if isinstance(part, Styled):
            styles += (replace(s, start=s.start + offset, end=s.end + offset) for s in part.styles)
        texts.append(part.text if isinstance(part, Styled) else part)
        offset += len(texts[-1]) + len(separator)
    return Styled(separator.join(texts), tuple(styles))
