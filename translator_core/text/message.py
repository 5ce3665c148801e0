"""A whole message: taken apart into sentences with their languages, and put together again."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from translator_core.engine import Span
from translator_core.errors import TandemError, TooLongError
from translator_core.text import detection
from translator_core.text.cleaning import clean
from translator_core.text.lexicon import WORD, lexicon, listed_languages
from translator_core.text.protected import mask
from translator_core.text.rendering import Rendering
from translator_core.text.sentences import split
from translator_core.text.spelling import is_gibberish
from translator_core.text.styles import Placed, project
from translator_core.text.traced import Traced
from translator_core.translation import Alignment, Request, Style

MAX_CHARACTERS = 50_000
MAX_STYLES = 1_000


@dataclass(frozen=True, slots=True)
class Message:
    request: Request
    language: str | None  # none if it has no words
    sentences: list[tuple[Traced, str]]  # each with its language
    cleaned: Traced

    @classmethod
    def read(cls, request: Request, installed: Collection[str]) -> "Message":
        _check_size(request)
        text = clean(mask(request.text, [(s.start, s.end) for s in request.styles if s.verbatim]))
        sentences = [sentence for sentence in split(text) if not _is_gibberish(sentence.text)]
        if not sentences:
            return cls(request, None, [], text)
        scores = [detection.score(sentence.text, installed) for sentence in sentences]
        language, languages = detection.choose(scores, _head_starts(request, installed))
        return cls(request, language, list(zip(sentences, languages, strict=True)), text)


def assemble(
    request: Request, renderings: Sequence[Rendering], public: Collection[str]
) -> tuple[str, list[Style], list[Alignment]]:
    """The message with each rendering in its sentence's place, and all the rest as it was."""
    parts: list[str] = []
    copies: list[tuple[Span, int]] = []
    placed: list[Placed] = []
    done = length = 0
    for rendering in sorted(renderings, key=lambda rendering: rendering.span):
        start, end = rendering.span
        copies.append(((done, start), length))
        gap = request.text[done:start] or " " * bool(placed)  # "here.Where", or a script with no spaces
        length += len(gap)
        copies += [(span, length + at) for span, at in rendering.copies]
        placed.append((length, rendering))
        parts += gap, rendering.text
        done, length = end, length + len(rendering.text)
    copies.append(((done, len(request.text)), length))
    text = "".join(parts) + request.text[done:]
    copies = sorted((span, at) for span, at in copies if span[0] < span[1])
    styles = [
        new
        for style in request.styles
        if style.start < style.end
        for new in project(style, text, copies, placed, public)
    ]
    return text, styles, [_moved(rendering.heatmap, at) for at, rendering in placed if rendering.heatmap]


def _is_gibberish(sentence: str) -> bool:
    words = WORD.findall(sentence)
    known = (word in lexicon(code) for word in words for code in listed_languages())
    return all(map(is_gibberish, words)) and not any(known)


def _moved(alignment: Alignment, offset: int) -> Alignment:
    spans = [(start + offset, end + offset) for start, end in alignment.target_spans]
    return Alignment(alignment.source_spans, spans, alignment.weights)


def _check_size(request: Request) -> None:
    size = len(request.text)
    if size > MAX_CHARACTERS:
        raise TooLongError(f"The text has {size:,} characters; the limit is {MAX_CHARACTERS:,}.")
    if len(request.styles) > MAX_STYLES:
        raise TooLongError(
            f"The text has {len(request.styles):,} styled ranges; the limit is {MAX_STYLES:,}."
        )
    for style in request.styles:
        if not 0 <= style.start <= style.end <= size:
            raise TandemError(f"The styled range {style.start}-{style.end} is outside the text (0-{size}).")


def _head_starts(request: Request, installed: Collection[str]) -> dict[str, float]:
    """What the request suggests about its language, before a word of it is read."""
    if request.source:
        return {request.source: detection.STATED}
    # People ask for a translation into a language that the text is not in.
    starts = {code: detection.EXPECTED for code in request.pair or installed if code != request.to}
    if request.to and len(request.text.strip(" .!?").split()) == 1:  # such as "pain", to English
        starts[request.to] = detection.LONE_WORD_IN_TARGET
    if request.hint and request.hint in installed:
        starts[request.hint] = starts.get(request.hint, 0.0) + detection.HINTED
    return starts
