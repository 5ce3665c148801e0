"""Finds what must come back verbatim, and stands one mark in for each such span.

Every pattern starts at the edge of a token and never gives back what it has matched, so time is linear.
"""

from collections.abc import Iterable

import regex

from translator_core.engine import Span
from translator_core.text.lexicon import lexicon, listed_languages
from translator_core.text.traced import Traced

# Private-use characters in a message are themselves protected, so these cannot be forged.
KEPT = "\uf8f0"
"""A span that plays a part in its sentence: a link, a handle, code."""
SYMBOL = "\uf8f1"
"""A sign, or the picture of a thing: it may decorate a sentence, end it, or stand for a word."""
REACTION = "\uf8f3"
"""A face, a gesture, an emoticon or a burst of emoji, which people use as a full stop."""
EMOJI = SYMBOL + REACTION

MARK = regex.compile(f"[{KEPT}{EMOJI}]")
NEIGHBOURS = regex.compile(rf"[{KEPT}{EMOJI}](?:[ ,/]{{0,2}}+[{KEPT}{EMOJI}])++")
"""Spans in a row, which travel as one."""
WRAPPED = regex.compile(rf"(?<!\w)[{KEPT}{EMOJI}](?=\pL)[^{KEPT}{EMOJI}]++(?<=[\w.!?])[{KEPT}{EMOJI}](?!\w)")
"""Words with a mark hugging each side: *bold*, [a note], <b>tags</b>."""

_URL_TAIL = r"""(?:[^\s<>()\[\]"`«»“”\p{ExtPict}]|\([^\s()]*+\)|\[[^\s\[\]]*+\])+(?<![.,;:!?'’…*])"""
_EXTENSION = r"[a-z][a-z\d]{0,3}|[A-Z][A-Z\d]{1,3}|7z|ipynb|swift|xhtml|pages|local|cloud|online|store"

_WORDLIKE_EXTENSIONS = regex.compile("ai|am|app|at|be|de|es|go|in|it|me|pub|to|tv|us")
_EVERYDAY_COUNT = 100

_KEPT = [
    r"```(?s:.*?)```|``[^\n]+?``|`[^`\n]++`",
    rf"(?<![\p{{Latin}}\d])(?i:[a-z][a-z\d+]{{1,15}}+://|www\.|mailto:|tel:(?=\S)|magnet:){_URL_TAIL}",
    r"\]\([a-z]++://[^\s()]++\)",  # the end of a Markdown link
    r"(?<![\w.+%-])[\w.+%-]++@[\w-]++(?:\.[\w-]++)*+",  # e-mail addresses
    r"(?<![\w@#])(?:[@#]|\$(?=[A-Za-z]{2}))\w++(?:[.@-]\w++)*+",  # mentions, hashtags, variables
    r"(?<![\w/.~%\p{Sc}])(?:~|\.{1,2})?(?:/[\w@~-]++(?:\.\w++)*+|/\.\w++)++/?",  # commands and paths
    r"(?<![\w\\])(?:[A-Z]:|\w*+)(?:\\++[\w$-]++(?:\.\w++)*+)++",  # Windows paths
    r"(?<![\w/-])[\w-]++(?:/[\w-]++)++(?:\.\w++)++",  # relative paths
    # File names and bare domains, but not "a.m", "U.S.A" or "3.5km".
    rf"(?<![\w-]|\w\.)(?!(?:\pL\.)++\pL?(?!\w))(?:[\w-]++\.(?=\w))++(?:{_EXTENSION})(?!\w)"
    rf"(?::\d++)?(?:[/?](?=\w){_URL_TAIL}|/)?",
    r"(?<![^\s(])(?:\.[a-z]{2}\w*+|--?[a-z][\w-]*+(?<=--[\w-]{2,40}|-[a-z]{1,2})(?:=\S++)?)",  # .env, --flag
    r"</?[A-Za-z][^<>\n]{0,80}+>|\$?\{\{?[\w. ]{0,40}+\}\}?|&#?\w{2,8};|(?<!\w):[a-z_]{2,30}+:",
    r"(?<![\w.])\w++(?:\.\w++)*+\([\w.,='\" ]{0,60}+\)(?<!\((?:e?s|e|ne|le|se|x)\))",  # calls
    r"(?<!\w)\w++(?:(?:[=^|*<>~]++|::|->)\w++)++",  # x=5, 2^8
    r"(?<!\w)(?:_*+[^\W_]++(?:_++[^\W_]++)++_*+|__[^\W_]++__|\p{Ll}{2,}+\p{Lu}\p{Ll}\w*+)",  # identifiers
    r"(?<!\w)[A-Za-z](?:\+\+|#)(?!\w)",
    # Telephone and card numbers, versions, addresses and dates, but not amounts such as 1 200 000.
    r"(?<![\w.,])(?:\+\d++|\(\d{2,4}\))(?:[\p{Zs}.-]?(?:\(\d++\)|\d++)){2,}+",
    r"(?<![\w.,]|\d\p{Zs})(?![1-9]\d{0,2}(?:[\p{Zs}.]\d{3})++(?![.\p{Zs}]?\d))"
    r"(?:\d{2,}+(?:\p{Zs}\d{2,}+){2,}+|\d++(?:[./-]\d++){2,}+|\d{3,}+-\d{4,}+|0\d{2,}+(?:\p{Zs}\d{3,}+)?)(?!\w)",
    r"(?<![\w.,$€£])\d{6,}+(?![\w]|[.,]\d)",
    # Codes that mix letters and digits, but not "5pm", "17h30", "2nd" or "10-year-old".
    r"(?<![\w-])(?![\d-]++(?i:[a-zè]++\d{0,2}|(?:[a-z]++-)++[a-z]++)?(?![\w-])(?<!\d[A-Z]))"
    r"(?=[\w-]{0,60}?\d)(?=[\w-]{0,60}?\p{Lu}|\w{6}|v\d)\w++(?:(?:-(?!\p{Ll}{3,}+\b)|\.(?=\d))\w++)*+",
    r"(?<!\w)\w*+[\p{No}\p{Co}\p{Cs}\p{Cn}\ufffc\ufffd]++",  # m², ½ and what no font draws
    r"[\p{No}\p{Co}\p{Cs}\ufffc\ufffd]++",
]
_EMOJI = [
    r"(?:(?:[#*\d]\ufe0f?\u20e3|[\p{ExtPict}\p{RI}\p{EMod}]|(?!°)\p{So})"
    r"[\ufe0e\ufe0f\u200d\u20e3\U000e0020-\U000e007f]*+)++",
    r"¯\\?_\(ツ\)_/¯|\( ͡° ͜ʖ ͡°\)|\\o/|</?3++(?!\d)|\^[_.-]?\^'?"
    r"|(?<!\w)(?:[-oO0T>;][_.][-oO0T<;]|[xX][Dd]++|x\))(?!\w)",
    r"(?:(?<![^\s(])>?[:;=]['^-]?(?:[)(]++|[DPpOoSs3/|*\\\]$]++)|(?<=\pL)[:;]['-]?(?:[)(]++|[DP]))(?!\w)",
]
_SIGNS = r"(?:-++>|<-++|[\p{Sm}\p{Sk}*_\\{}\[\]•#@§¶†](?<![+´]))++"
_SPANS = regex.compile(f"(?P<emoji>{'|'.join(_EMOJI)})|(?P<kept>{'|'.join(_KEPT)})|{_SIGNS}")
_THING = regex.compile(r"(?![😀-🙏🤐-🤯🥰-🥺🫠-🫨👋-👏💪💀☺☹])\X")


def mask(text: str, verbatim: Iterable[Span] = ()) -> Traced:
    """`text` with one mark for each protected span, and for each of the caller's `verbatim` ranges."""
    matches = (match for match in _SPANS.finditer(text) if not _lacks_a_space(match[0]))
    found = [(*match.span(), _mark(match)) for match in matches]
    edits: list[tuple[int, int, str]] = []
    for start, end, mark in sorted(found + [(start, end, KEPT) for start, end in verbatim if start < end]):
        if edits and start < edits[-1][1]:
            edits[-1] = edits[-1][0], max(end, edits[-1][1]), KEPT
        else:
            edits.append((start, end, mark))
    return Traced.of(text).edit(edits)


def _mark(match: regex.Match[str]) -> str:
    if match["kept"]:
        return KEPT
    return REACTION if match["emoji"] and not _THING.fullmatch(match[0]) else SYMBOL


def _lacks_a_space(token: str) -> bool:
    """Whether what looks like a file name is two everyday words: "ok.see"."""
    first, dot, second = token.partition(".")
    if not dot or _WORDLIKE_EXTENSIONS.fullmatch(second) or len(second) < 2:
        return False
    lists = map(lexicon, listed_languages())
    return any(first in words and words.count(second) >= _EVERYDAY_COUNT for words in lists)
