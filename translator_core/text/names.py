"""Finds the names that a model might translate or garble: Hope, M. Lapin, Nguyễn."""

import regex

from translator_core.engine import Span
from translator_core.text.conventions import conventions
from translator_core.text.lexicon import lexicon
from translator_core.text.sentences import is_title

_NAME = r"\p{Lu}(?:(?<=O)'\p{Lu})?\p{Ll}\pL*+(?:(?:-\p{Ll}{1,4})*+-\p{Lu}\pL++)*+"
_RUN = regex.compile(rf"(?<![\w-]){_NAME}(?: {_NAME})*+(?![\w-])")
_WORD_BEFORE = regex.compile(r"(?r)(\pL++)[.']? ?$")
_WORD_AFTER = regex.compile(r"[ ']?(\pL++|,)")
_NEW_CLAUSE = regex.compile(r"""(?r)(?:^|[:.!?"«(–—-])[^\pL\d,]*$""")
_FUNCTION_WORD_COUNT = 100


def find_names(sentence: str, language: str) -> list[Span]:
    """Places and institutions are left out, since many have a translation."""
    names = []
    for run in _RUN.finditer(sentence):
        start = run.start()
        for word in run[0].split():
            if _starts_name(sentence, start, start + len(word), run.end(), language):
                names.append((start, run.end()))
                break
            start += len(word) + 1
    return names


def _starts_name(sentence: str, start: int, end: int, run_end: int, language: str) -> bool:
    word, lead = sentence[start:end], sentence[max(0, start - 12) : start]
    words, known = lexicon(language), conventions(language)
    before = match[1] if (match := _WORD_BEFORE.search(lead)) else ""
    if is_title(word) or word.lower() in known.honorifics:
        return False
    if before.lower() in known.honorifics or (is_title(before) and before.istitle()):
        return True
    if before.lower() in known.determiners or not words:
        return False
    opens_clause = _NEW_CLAUSE.search(lead) is not None
    if word in known.wordlike_names:
        after = _WORD_AFTER.match(sentence, end)
        is_subject = bool(after and after[1] in known.after_subject)
        return not opens_clause or is_subject or (end < run_end and word not in ("Will", "May"))
    if word not in words:
        return ("-" in word and not opens_clause) or not words.alphabet.issuperset(word.lower())
    alone = end == run_end and not before.istitle()
    is_noun = words.is_common_word(word) and 1 < words.count(word) < _FUNCTION_WORD_COUNT
    return alone and not opens_clause and is_noun and before not in ("of", "de", "d")
