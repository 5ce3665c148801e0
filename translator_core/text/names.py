"""Finds the names that a model might translate or garble: Hope, M. Lapin, Nguyễn."""

import regex

from translator_core.engine import Span
from translator_core.text.conventions import conventions
from translator_core.text.lexicon import Lexicon, lexicon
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


def find_compounds(sentence: str, language: str) -> list[Span]:
    """Names of several words, which may be translated whole ("South Africa") but not by halves."""
    if not lexicon(language):
        return []
    leading = conventions(language).prepositions - {"of", "de", "d"}
    runs = (run for run in _RUN.finditer(sentence) if " " in run[0])
    return [run.span() for run in runs if _word_before(sentence, run.start()) in leading]


def loses_a_name(sentence: str, language: str, output: str) -> bool:
    names = [sentence[start:end] for start, end in find_names(sentence, language)]
    compounds = (sentence[start:end] for start, end in find_compounds(sentence, language))
    return any(name not in output for name in names + [c for c in compounds if f"{c.split()[0]} " in output])


def _word_before(sentence: str, start: int) -> str:
    match = _WORD_BEFORE.search(sentence[max(0, start - 12) : start])
    return match[1] if match else ""


def _starts_name(sentence: str, start: int, end: int, run_end: int, language: str) -> bool:
    word, lead = sentence[start:end], sentence[max(0, start - 12) : start]
    words, known = lexicon(language), conventions(language)
    before = _word_before(sentence, start)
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
        return not opens_clause or is_subject or (end < run_end and not (word == "Will" and "?" in sentence))
    surname = sentence[end:run_end].strip()
    if _is_noun(surname, words) and not words.is_common_word(word) and not before.istitle():
        return True
    if word not in words:
        return ("-" in word and not opens_clause) or not words.alphabet.issuperset(word.lower())
    alone = end == run_end and not before.istitle()
    return alone and not opens_clause and _is_noun(word, words) and before not in ("of", "de", "d")


def _is_noun(word: str, words: Lexicon) -> bool:
    return words.is_common_word(word) and 1 < words.count(word) < _FUNCTION_WORD_COUNT
