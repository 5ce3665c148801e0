"""Turns an engine's output into the text that replaces a sentence in the message."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import regex

from translator_core.engine import Hypothesis, Span
from translator_core.text.alignment import align, matching_words
from translator_core.text.draft import Draft
from translator_core.text.emphasis import Emphasis
from translator_core.text.glossary.nouns import elided, without_article
from translator_core.text.traced import Edit, Traced
from translator_core.translation import Alignment

_FIRST_SLOT = 0xF0000
_SLOT = regex.compile("[\U000f0000-\U000ffffd]")
_SPACES = regex.compile(r"^ ++| ++$|(?<= ) ++")


@dataclass(frozen=True, slots=True)
class Rendering:
    """Source spans index the message; target spans index `text`."""

    span: Span
    text: str
    copies: list[tuple[Span, int]]  # what was copied from the message, and where it starts
    alignment: Alignment  # by word; a guess from word order if there is no `heatmap`
    heatmap: Alignment | None  # the model's real attention, in the model's own unit


def render(draft: Draft, hypothesis: Hypothesis) -> Rendering:
    """Until the last step each copied span is one character, so that no edit can touch it."""
    piece, message = draft.piece, draft.piece.request.text
    copied: dict[str, Span] = {}
    marks = {span: slot(copied, span) for span in draft.slots.values()}
    output = Traced.of(hypothesis.text)
    if marks:
        output = output.sub(draft.stand_in_pattern, lambda stand_in: marks[draft.span_of(stand_in[0])])
        output = output.edit(_spacing(output.text, copied, message))
    output = output.sub(_SPACES, "")
    for emphasis in draft.emphases:
        output = _emphasised(output, emphasis, align(draft, hypothesis, output), copied)
    output = draft.manner.restore(output, draft.text.text, piece.target)
    terms = {marks[span]: without_article(term)[1] for span, term in draft.terms.items() if span in marks}
    output = output.edit(_term_edits(output.text, terms, draft)) if terms else output
    if draft.line_breaks:
        breaks = {slot(copied, span): span for span in draft.line_breaks}
        output = output.edit(_wrapping(output.text, align(draft, hypothesis, output), breaks))
    alignment = heatmap = align(draft, hypothesis, output)
    if piece.engine.unit == "char":
        heatmap = align(draft, hypothesis, output, by_character=True)
    rendering = Rendering(
        piece.sentence.span, output.text, [], alignment, heatmap if hypothesis.attention else None
    )
    return filled(rendering, copied, message)


def filled(rendering: Rendering, copied: dict[str, Span], message: str) -> Rendering:
    """The rendering with each mark in `copied` replaced by its span of the message."""
    if not copied:
        return rendering
    parts = [message[slice(*copied[c])] if c in copied else c for c in rendering.text]
    at = list(accumulate(map(len, parts), initial=0))

    def moved(alignment: Alignment) -> Alignment:
        spans = alignment.target_spans
        rows = [row for row, (start, _) in enumerate(spans) if not parts[start].isspace()]
        moved_spans = [(at[spans[row][0]], at[spans[row][1]]) for row in rows]
        return Alignment(alignment.source_spans, moved_spans, alignment.weights[rows])

    copies = [(copied[c], at[i]) for i, c in enumerate(rendering.text) if c in copied]
    heatmap = rendering.heatmap and moved(rendering.heatmap)
    return Rendering(rendering.span, "".join(parts), copies, moved(rendering.alignment), heatmap)


def slot(copied: dict[str, Span], span: Span) -> str:
    """Registers a span to copy, and gives the character that stands for it."""
    copied[mark := chr(_FIRST_SLOT + len(copied))] = span
    return mark


def _emphasised(output: Traced, emphasis: Emphasis, alignment: Alignment, copied: dict[str, Span]) -> Traced:
    words = matching_words(alignment, output.text, emphasis.span)
    start, end = words[0][0], words[-1][1]
    if emphasis.marks:
        before, after = (slot(copied, span) for span in emphasis.marks)
        return output.edit([(start, start, before), (end, end, after)])
    if _SLOT.search(output.text, start, end):
        return output
    return output.edit([(start, end, emphasis.applied_to(output.text[start:end]))])


def _term_edits(text: str, terms: dict[str, str], draft: Draft) -> Iterator[Edit]:
    for at, mark in enumerate(text):
        if term := terms.get(mark):
            before = text[:at].removesuffix(" ").rpartition(" ")[2]
            if text[at - 1 : at] == " " and (joined := elided(before, term, draft.piece.target)):
                yield at - 1 - len(before), at, joined.upper() if draft.manner.upper else joined
            yield at, at + 1, draft.manner.cased(term, opens_sentence=at == 0)


def _spacing(text: str, copied: dict[str, Span], message: str) -> list[Edit]:
    """A copied span stays apart from its neighbours if it was, and attached to a word if it was."""
    edits: list[Edit] = []
    for mark in _SLOT.finditer(text):
        (start, end), at = copied[mark[0]], mark.start()
        before, after = message[start - 1 : start], message[end : end + 1]
        if text[at - 1 : at].isalnum() and not before.isalnum():
            edits.append((at, at, " "))
        elif before.isalnum() and text[at - 1 : at] == " " and text[at - 2 : at - 1].isalnum():
            edits.append((at - 1, at, ""))
        following = text[at + 1 : at + 2]
        if (following.isalnum() and not after.isalnum()) or following in copied:
            edits.append((at + 1, at + 1, " "))
        elif after.isalnum() and following == " ":
            edits.append((at + 1, at + 2, ""))
    return edits


def _wrapping(text: str, alignment: Alignment, breaks: dict[str, Span]) -> list[Edit]:
    """Puts each line break at the space that leaves the most words on the line that they came from."""
    gaps = [i for i, c in enumerate(text) if c == " " and text[i + 1] not in "?!:;»"]
    starts = np.array([start for start, _ in alignment.target_spans])
    edits: list[Edit] = []
    for n, (mark, (position, _)) in enumerate(breaks.items()):
        free = gaps[: max(1, len(gaps) - (len(breaks) - n - 1))]
        if not free:
            edits.append((len(text), len(text), mark))
            continue
        above = alignment.weights[:, [start < position for start, _ in alignment.source_spans]].sum(axis=1)
        gap = max(free, key=lambda gap: (above[starts < gap] - 0.5).sum())
        edits.append((gap, gap + 1, mark))
        gaps = gaps[gaps.index(gap) + 1 :]
    return edits
