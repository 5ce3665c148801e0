"""Finds the sentences of a cleaned message, and cuts long ones at clause boundaries.

Whatever lies between sentences (line breaks, list markers, emoji) is later copied from the message.
"""

from collections.abc import Iterator

import regex

from translator_core.engine import Span
from translator_core.text.conventions import ABBREVIATIONS, CONJUNCTIONS, INTENSIFIERS, LEADING_WORDS, TITLES
from translator_core.text.protected import EMOJI, KEPT, REACTION, SYMBOL, WRAPPED
from translator_core.text.traced import Traced

_LINE = regex.compile(r"[^\n]++")
_LIST_MARKER = regex.compile(
    rf"[ {EMOJI}]*+(?:\(?(?:\d{{1,3}}(?:\.\d{{1,2}})*+|[a-hA-H]|[ivx]{{1,4}}|[IVX]{{2,4}})"
    r"(?:[.)/:]| -) |\(?\w\)"
    rf"|(?:[-–—·] ?)?{SYMBOL}[xX]{SYMBOL})"
)
_STOP = regex.compile(
    rf"""(?<![.!?])(?P<stop>[.!?]++)(?:["')]| »)*+"""
    rf"""(?:[ \n{EMOJI}]++|(?<=\p{{Ll}}{{2}}[.!?]++)(?=\p{{Lu}}\p{{Ll}}))"""
    rf"""|[。؟।]++|(?<![ {EMOJI}])(?:[{EMOJI}]| [{EMOJI}](?!\pL))[ {EMOJI}]*+(?=[¿¡"]?\p{{Lu}})"""
    rf"""|(?<![ {EMOJI}])[ {SYMBOL}]*+{REACTION}[ {EMOJI}]*+(?=\p{{Ll}})"""
)
_SHORT_QUOTE = regex.compile(r'(?<=[\w,:] )(?:"[^"]{1,70}+"|«[^«»]{1,70}+»|\([^()]{1,70}+\))')
_LAST_WORD = regex.compile(r"(?r)[\pL.]{1,12}$")
_FIRST = regex.compile(rf"""[\pL\pN{KEPT}\p{{Sc}}"«(¿¡]|[-+](?=\d)(?!\d++ \pL)|'(?=\pL)""")
_LAST = regex.compile(rf"(?r)[^ \n{EMOJI}–—-]")
_PAIRS = {'"': '"', "(": ")", "«": "»", "'": "'"}
_WORDS = regex.compile(r"\pL{2}|\p{Lo}|\pL[ ']\pL")
_GAP = regex.compile(r"[ \n]")
_NEXT_WORD = regex.compile(r"\pL{1,12}")
_CHANT = regex.compile(r"(?i)(\pL{2,}+)(?: \1\b){2,}+ (?=(\pL++))")
_SENTENCE_TAIL = regex.compile(r"(?:\p{Ll}[^\n.!?]*+\n){0,5}+\p{Ll}[^\n.!?]*+[.!?]")
_WRAPPED_WIDTH = 55


def split(message: Traced) -> list[Traced]:
    sentences = (
        part
        for start, end in _paragraphs(message.text)
        for first, last in _sentences(message.text[start:end])
        for part in _apart_from_chant(trimmed(message.cut(start + first, start + last)))
    )
    return [sentence for sentence in sentences if has_words(sentence.text)]


def halves(sentence: Traced) -> list[Traced] | None:
    """The sentence cut in two at its best boundary; none if it is a single word."""
    text = sentence.text
    gaps = [gap.start() for gap in _GAP.finditer(text) if text[gap.end()] not in "?!:;»"]
    if not gaps:
        marks = [i for i, character in enumerate(text[:-1]) if character in f"{KEPT}{EMOJI},;/，、"]
        if not marks:
            return None
        at = marks[len(marks) // 2]
    else:
        at = max(gaps, key=lambda gap: _boundary_strength(text, gap) - 6 * abs(gap / len(text) - 0.5))
    left = text[:at].rstrip(",;: ")
    parts = trimmed(sentence.cut(0, len(left))), trimmed(sentence.cut(at + 1))
    return [part for part in parts if has_words(part.text)]


def has_words(text: str) -> bool:
    return _WORDS.search(text) is not None


def trimmed(sentence: Traced) -> Traced:
    """Without the decoration at its ends, nor quotes and brackets that enclose it or have no partner."""
    text = sentence.text
    start, end = 0, len(text)
    for _ in range(3):  # as deep as people nest them
        first, last = _FIRST.search(text, start, end), _LAST.search(text, start, end)
        if not first or not last or first.start() >= last.end():
            return sentence.cut(0, 0)
        start, end = first.start(), last.end()
        if (closer := _PAIRS.get(text[start])) and text.find(closer, start + 1, end - 1) < 0:
            start, end = start + 1, end - (text[end - 1] == closer)
        elif any(text[end - 1] == b and text.find(a, start, end - 1) < 0 for a, b in _PAIRS.items()):
            end -= 1
        else:
            break
    for wrapped in WRAPPED.finditer(text):
        if (wrapped.start() + 1 == start) != (wrapped.end() - 1 == end):
            start, end = min(start, wrapped.start()), max(end, wrapped.end())
    return sentence.cut(start, end)


def _paragraphs(text: str) -> Iterator[Span]:
    """Each line without its list marker, or several lines if a sentence is wrapped over them."""
    start = end = 0
    previous = ""
    for line in _LINE.finditer(text):
        marker = _LIST_MARKER.match(line[0])
        if marker or line.start() != end + 1 or not _runs_on(previous, line, text[start : start + 3]):
            yield start, end
            start = line.start() + (marker.end() if marker else 0)
        end, previous = line.end(), line[0]
    yield start, end


def _runs_on(line: str, next_line: regex.Match[str], opening: str) -> bool:
    words, following = line.split(), next_line[0]
    if len(words) < 3 or not (line[-1].isalnum() or line[-1] == ",") or not following[0].isalnum():
        return False
    if words[-1] in LEADING_WORDS or words[-1] in CONJUNCTIONS:
        return following[0].islower() or len(line) >= _WRAPPED_WIDTH / 2
    if not following[0].islower():
        return False
    # Someone who starts with a capital types another for a new sentence, but not for a list's item.
    is_prose = len(following.split()) > 3 or _SENTENCE_TAIL.match(next_line.string, next_line.start())
    return len(line) >= _WRAPPED_WIDTH or bool(is_prose and opening != opening.lower())


def _sentences(paragraph: str) -> Iterator[Span]:
    start = 0
    quoted = {at for quote in _SHORT_QUOTE.finditer(paragraph) for at in range(*quote.span())}
    for stop in _STOP.finditer(paragraph):
        if stop.end() not in quoted and _ends_sentence(paragraph, stop):
            end = stop.end() - bool(WRAPPED.match(paragraph, stop.end() - 1))
            yield start, end
            start = end
    yield start, len(paragraph)


def _apart_from_chant(sentence: Traced) -> list[Traced]:
    """The run in "no no no not that" is a sentence of its own, unlike that in "very very very good"."""
    chant = _CHANT.match(sentence.text)
    if not chant or chant[1].lower() in INTENSIFIERS or chant[2].lower() in LEADING_WORDS:
        return [sentence]
    return [sentence.cut(0, chant.end() - 1), sentence.cut(chant.end())]


def _ends_sentence(text: str, stop: regex.Match[str]) -> bool:
    following = text[stop.end() : stop.end() + 1]
    last = _LAST_WORD.search(text[max(0, stop.start() - 12) : stop.start()])
    word = last[0] if last else ""
    if not stop["stop"]:
        # After a small word ("I", "je", "so", "the"), an emoji is part of the sentence.
        return (
            word.lower() not in LEADING_WORDS and word != "I" and (len(word) > 2 or not following.islower())
        )
    if following.islower() and (".." in stop[0] or stop[0].strip(f".!? \n{EMOJI}")):
        return False  # a pause, or a quotation inside the sentence
    if stop["stop"] != "." or any(mark in stop[0] for mark in EMOJI):
        return True
    if is_title(word) or (len(word) == 1 and word.isupper() and word != "I"):
        return False
    if word.lower() in ABBREVIATIONS or "." in word:
        return following.isupper() and word.lower() not in ("e.g", "i.e", "vs", "cf", "ex", "av", "bd")
    return not (word.lower() == "no" and following.isdigit())


def is_title(word: str) -> bool:
    return word == "M" or (word.lower() in TITLES and word not in ("me", "mm", "ME", "st"))


def _boundary_strength(text: str, gap: int) -> float:
    before = text[gap - 1]
    following = _NEXT_WORD.match(text, gap + 1)
    word = following[0].lower() if following else ""
    if before in f".!?;:–—{EMOJI}" or text[gap - 2 : gap] == " -":
        return 5
    if before == ",":
        return 4.5 if word in CONJUNCTIONS else 3.5
    if word in CONJUNCTIONS:
        return 2.5
    if text[max(0, gap - 8) : gap].rpartition(" ")[2].lower() in LEADING_WORDS:
        return -2
    return 1 if before == KEPT or text[gap] == "\n" or word in LEADING_WORDS else 0
