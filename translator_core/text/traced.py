"""Text that remembers where each of its characters came from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

from regex import Match, Pattern

from translator_core.engine import Span

Edit = tuple[int, int, str]
"""Start, end, and what to put there."""


@dataclass(frozen=True, slots=True)
class Traced:
    """Edits keep `origins` in step, so a range of the result can be found in the text as it first was."""

    text: str
    origins: list[Span]

    @classmethod
    def of(cls, text: str) -> "Traced":
        return cls(text, [(i, i + 1) for i in range(len(text))])

    @property
    def span(self) -> Span:
        return self.origin(0, len(self.text))

    def origin(self, start: int, end: int) -> Span:
        if start < end:
            return self.origins[start][0], self.origins[end - 1][1]
        point = self.origins[start - 1][1] if start else self.origins[0][0] if self.origins else 0
        return point, point

    def cut(self, start: int, end: int | None = None) -> "Traced":
        return Traced(self.text[start:end], self.origins[start:end])

    def edit(self, edits: Iterable[Edit]) -> "Traced":
        """Applies edits given in order. One that overlaps an earlier one is skipped."""
        parts: list[str] = []
        origins: list[Span] = []
        done = 0
        for start, end, new in edits:
            if start < done or new == self.text[start:end]:
                continue
            parts += self.text[done:start], new
            origins += self.origins[done:start]
            one_for_one = len(new) == end - start
            origins += self.origins[start:end] if one_for_one else [self.origin(start, end)] * len(new)
            done = end
        if not parts:
            return self
        return Traced("".join(parts) + self.text[done:], origins + self.origins[done:])

    def rewritten(self, text: str) -> "Traced":
        """`text`, traced through what it shares with this one."""
        changes = SequenceMatcher(None, self.text, text, autojunk=False).get_opcodes()
        return self.edit((start, end, text[first:last]) for _, start, end, first, last in changes)

    def sub(self, pattern: Pattern[str], new: str | Callable[[Match[str]], str]) -> "Traced":
        if not pattern.search(self.text):
            return self
        matches = pattern.finditer(self.text)
        return self.edit((*match.span(), new if isinstance(new, str) else new(match)) for match in matches)
