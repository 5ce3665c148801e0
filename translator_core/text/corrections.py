"""Sentences that someone has corrected, and that are translated their way from then on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import regex

from translator_core.engine import Span
from translator_core.text.alignment import WORDS, in_order
from translator_core.text.cleaning import clean
from translator_core.text.lexicon import WORD
from translator_core.text.manner import Manner
from translator_core.text.protected import EMOJI, KEPT, MARK, NEIGHBOURS, mask
from translator_core.text.rendering import Rendering, filled, slot
from translator_core.text.sentences import split
from translator_core.text.traced import Traced
from translator_core.translation import Correction, Style

_EDGES = f"{KEPT}{EMOJI} \n.,:;!?"
_LOOSE_SPACE = regex.compile(r"^[ ,:]++|[ ,]++$| (?=[ .,])")
_KEY_SPACE = regex.compile(r"\s++(?=[?!:;])")
_LONGEST_RUN = 3


def split_correction(text: str, corrected: str, to: str, styles: Sequence[Style] = ()) -> list[Correction]:
    """A message and its right translation, as one correction for each sentence.

    Where the two have not as many sentences, the lines or else the whole message make one correction.
    """
    for words in {text[style.start : style.end] for style in styles if style.verbatim}:
        if len(mask(words).text) > 1:  # backticks keep it protected without its style
            text, corrected = (side.replace(words, f"`{words}`") for side in (text, corrected))
    source, target = clean(mask(text)), clean(mask(corrected))
    ours, theirs = split(source), split(target)
    if not ours or not theirs:
        return []
    if len(ours) == len(theirs):
        pairs = [(a.span, b.span) for a, b in zip(ours, theirs, strict=True)]
    elif text.count("\n") == corrected.count("\n") > 0:
        lines = zip(text.split("\n"), corrected.split("\n"), strict=True)
        return [correction for line, fixed in lines for correction in split_correction(line, fixed, to)]
    else:
        pairs = [((ours[0].span[0], ours[-1].span[1]), (theirs[0].span[0], theirs[-1].span[1]))]
    sentences = [(text[slice(*a)], corrected[slice(*b)]) for a, b in pairs]
    return [Correction(_key(clean(mask(a)).text, to), a, b) for a, b in sentences]


def corrected(
    message: str,
    cleaned: Traced,
    sentences: Sequence[Traced],
    to: str,
    lookup: Callable[[str], Correction | None],
) -> Iterator[Rendering]:
    """The renderings of those sentences, or short runs of them, that have a correction."""
    index = {origin[0]: i for i, origin in reversed(list(enumerate(cleaned.origins)))}
    first = 0
    while first < len(sentences):
        lasts = {min(first + n, len(sentences) - 1) for n in range(_LONGEST_RUN)}
        for last in sorted(lasts | ({len(sentences) - 1} if first == 0 else set()), reverse=True):
            end = index[sentences[last].span[0]] + len(sentences[last].text)
            run = cleaned.cut(index[sentences[first].span[0]], end)
            if correction := lookup(_key(run.text, to)):
                yield _render(correction, run.sub(NEIGHBOURS, KEPT), message, to, cleaned.text.islower())
                first = last
                break
        first += 1


def _key(sentence: str, to: str) -> str:
    """Blind to capitals, final punctuation, what a protected span holds, and spans at either end."""
    words = MARK.sub("{}", NEIGHBOURS.sub(KEPT, sentence).strip(_EDGES))
    return f"{to}:{' '.join(_KEY_SPACE.sub('', words).casefold().split())}"


def _spans(sentence: Traced) -> dict[tuple[int, int], Span]:
    """Each protected span, by the number of words before it and its rank among those after the same word."""
    spans: dict[tuple[int, int], Span] = {}
    words = rank = 0
    for token in regex.finditer(rf"\w++|{MARK.pattern}", sentence.text):
        if MARK.match(token[0]):
            spans[words, rank] = sentence.origins[token.start()]
            rank += 1
        else:
            words, rank = words + 1, 0
    return spans


def _render(correction: Correction, sentence: Traced, message: str, to: str, lower: bool) -> Rendering:
    original = clean(mask(correction.source)).sub(NEIGHBOURS, KEPT)
    spans = _spans(sentence)
    copied: dict[str, Span] = {}
    text = correction.target
    for place, old in sorted(_spans(original).items(), key=lambda item: item[1][0] - item[1][1]):
        if (words := correction.source[slice(*old)]) in text:
            text = text.replace(words, slot(copied, spans.pop(place)) if place in spans else "", 1)
    if text != correction.target:
        text = _LOOSE_SPACE.sub("", text)
    text = _in_manner(text, original.text, sentence.text, to, lower)
    for (words_before, _), span in spans.items():
        if words_before:
            stop = len(text.rstrip(" .!?"))
            text = f"{text[:stop]} {slot(copied, span)}{text[stop:]}"
        else:
            text = f"{slot(copied, span)}{', ' if message[span[1] : span[1] + 1] == ',' else ' '}{text}"
    source_words = [sentence.origin(*word.span()) for word in WORDS.finditer(sentence.text)]
    alignment = in_order(source_words, [word.span() for word in WORDS.finditer(text)])
    return filled(Rendering(sentence.span, text, [], alignment, None), copied, message)


def _in_manner(text: str, original: str, sentence: str, to: str, lower: bool) -> str:
    """The correction as it was typed, but for the ways in which the sentence is now typed differently."""
    then, now = Manner.of(original, original.isupper(), False), Manner.of(sentence, sentence.isupper(), False)
    own = Manner.of(text, False, False)
    if then == now:
        return text
    if then.upper and not now.upper:
        text = WORD.sub(lambda word: word[0].lower(), text)
    now = replace(
        now,
        lower=lower and not original.islower(),
        ending=own.ending if now.ending == then.ending else now.ending,
    )
    return now.restore(Traced.of(text), sentence, to).text
