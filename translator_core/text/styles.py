"""Carries styled ranges from a message over to its translation."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import regex

from translator_core.engine import Span
from translator_core.text.alignment import WORDS, matching_words, share
from translator_core.text.rendering import Rendering
from translator_core.translation import Style, Translation

T = TypeVar("T")
Placed = tuple[int, Rendering]
"""Where a rendering starts in the translation, and the rendering."""

_JOINT = regex.compile(r"[ .,:;!?-]{1,3}")
_HIDDEN_SHARE = 0.3


def project(
    style: Style,
    text: str,
    copies: Sequence[tuple[Span, int]],
    placed: Sequence[Placed],
    public: Collection[str],
) -> list[Style]:
    """`public` holds the words that the translation has even when its spoilers are not read."""
    ranges = [
        (at + max(start, style.start) - start, at + min(end, style.end) - start)
        for (start, end), at in _touching(style, copies, lambda copy: copy[0])
    ]
    if not style.verbatim:
        for at, rendering in _touching(style, placed, lambda place: place[1].span):
            ranges += [(at + start, at + end) for start, end in _words(style, rendering, public)]
    return [replace(style, start=start, end=end) for start, end in _joined(sorted(ranges), text)]


def public_words(blind: Translation) -> set[str]:
    """The words of a translation outside its verbatim ranges."""
    text = list(blind.text)
    for style in blind.styles:
        text[style.start : style.end] = " " * (style.end - style.start)
    return set(WORDS.findall("".join(text).casefold()))


def _touching(style: Style, items: Sequence[T], span: Callable[[T], Span]) -> Sequence[T]:
    """Those of `items`, which are in order and apart, that overlap the style."""
    first = bisect_right(items, style.start, key=lambda item: span(item)[1])
    return items[first : bisect_left(items, style.end, key=lambda item: span(item)[0])]


def _words(style: Style, rendering: Rendering, public: Collection[str]) -> list[Span]:
    alignment, text = rendering.alignment, rendering.text
    span = style.start, style.end
    words = alignment.source_spans
    last_word = words[-2] if len(words) > 1 and text[-1] in ".!?" else words[-1]
    if style.start <= words[0][0] and last_word[1] <= style.end:
        return [(0, len(text) if style.end >= words[-1][1] else len(text.rstrip(" .!?")))]
    if any(start <= style.start and style.end <= end for (start, end), _ in rendering.copies):
        return []
    copied = {at for _, at in rendering.copies}
    if style.hidden and not rendering.heatmap:
        return [(0, len(text))]
    chosen = set(matching_words(alignment, text, span))
    if style.hidden:
        # Attention can be wrong, so a word also stays covered if only the spoiler explains it.
        for (start, end), weight in zip(alignment.target_spans, share(alignment, span), strict=True):
            word = text[start:end].casefold()
            if word[0].isalnum() and (weight >= _HIDDEN_SHARE or word not in public):
                chosen.add((start, end))
    return [(start, end) for start, end in chosen if start not in copied]


def _joined(ranges: Sequence[Span], text: str) -> Iterator[Span]:
    """Ranges with nothing but a space or punctuation between them, as one."""
    if not ranges:
        return
    start, end = ranges[0]
    for next_start, next_end in ranges[1:]:
        if next_start > end and not _JOINT.fullmatch(text, end, next_start):
            yield start, end
            start = next_start
        end = max(end, next_end)
    yield start, end
