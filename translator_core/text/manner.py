"""The writer's capitals and final punctuation: taken off for the model, put back on its output."""

from dataclasses import dataclass

import regex

from translator_core.text.conventions import conventions, whole_words
from translator_core.text.lexicon import WORD, lexicon
from translator_core.text.protected import KEPT
from translator_core.text.traced import Traced

_DOTTED = regex.compile(r"(?r)\b(?:\pL\.\pL|etc)$")
_OPENING = regex.compile(r"""["«(¿¡' ]*+(\pL[\pL\pM]*+)""")
_AFTER_SPAN = regex.compile(r"\p{Co},? (\pL++)")
_CHATTY_COUNT = 60  # a word this common is also known as a sentence: "Wait."
_CONSONANTS = regex.compile(r"(?<![\w']|\d )[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]++(?![\w'])")
_INVERTED = regex.compile("[¿¡]")
_CLOSED = regex.compile(r"""(?r)[.!?] ?["»)]$""")


@dataclass(frozen=True, slots=True)
class Manner:
    upper: bool
    lower: bool  # the whole message has no capital
    small_start: bool
    ending: str

    @classmethod
    def of(cls, sentence: str, upper: bool, lower: bool) -> "Manner":
        opening = _OPENING.match(sentence)
        return cls(
            upper=upper,
            lower=lower,
            small_start=bool(opening and opening[1].islower()),
            ending=sentence[_ending_start(sentence) :].strip().replace("。", "."),
        )

    def remove(self, sentence: Traced, language: str, complete: bool) -> Traced:
        """The sentence as a careful writer would type it. Only a `complete` one gains a full stop.

        Chat shorthand stays untidy, since that is the only way that a model has seen it.
        """
        text, opening = sentence.text, _OPENING.match(sentence.text)
        if opening and _is_shorthand(text if self.small_start else opening[1], language):
            ending = _spaced(self._plain_ending(text, language), language) if self.ending else ""
            return sentence.edit(
                [(*opening.span(1), opening[1].lower()), (_ending_start(text), len(text), ending)]
            )
        return self._tidied(sentence, language, complete)

    def restore(self, output: Traced, source: str, language: str) -> Traced:
        """`output` in this manner; `source` is the sentence that the model read."""
        end = _ending_start(output.text)
        ending = self.ending or "." * bool(_DOTTED.search(output.text[max(0, end - 4) : end]))
        if not _CLOSED.search(output.text[max(0, end - 3) : end]):
            output = output.edit([(end, len(output.text), _spaced(ending, language))])
        if not self.ending:
            output = output.sub(_INVERTED, "")
        if self.upper or self.lower:
            return output.sub(WORD, lambda word: word[0].upper() if self.upper else word[0].lower())
        opening = _OPENING.match(output.text)
        if not opening:
            typed, written = _AFTER_SPAN.match(source), _AFTER_SPAN.match(output.text)
            if typed and written and typed[1].islower() and lexicon(language).is_common_word(written[1]):
                return output.edit([(*written.span(1), written[1].lower())])
            return output
        word = opening[1]
        small = self.small_start and not _keeps_capital(word, source, language)
        return output.edit([(*opening.span(1), (word[0].lower() if small else word[0].upper()) + word[1:])])

    def cased(self, term: str, opens_sentence: bool) -> str:
        if self.upper:
            return term.upper()
        is_small = self.lower or self.small_start or not term.split()[0].islower()
        return term[0].upper() + term[1:] if opens_sentence and not is_small else term

    def _tidied(self, sentence: Traced, language: str, complete: bool) -> Traced:
        if self.upper or self.lower or _is_title_case(sentence.text, language):
            capitals = lexicon(language).capitals
            sentence = sentence.sub(WORD, lambda word: capitals.get(word[0].lower(), word[0].lower()))
        text, stop = sentence.text, _ending_start(sentence.text)
        is_lone = WORD.fullmatch(text, 0, stop) and not self.ending.strip(".:,")
        if is_lone and lexicon(language).count(text[:stop]) < _CHATTY_COUNT:
            # Models know most lone words from dictionaries; with a capital, they take them for names.
            is_common = lexicon(language).is_common_word(text[:stop])
            return sentence.edit(
                [(0, stop, text[:stop].lower() if is_common else text[:stop]), (stop, len(text), "")]
            )
        edits = []
        if opening := _OPENING.match(text):
            edits.append((opening.start(1), opening.start(1) + 1, opening[1][0].upper()))
        if complete or self.ending:
            ending = _spaced(self._plain_ending(text, language), language)
            edits.append((stop, len(text), ending))
        return sentence.edit(edits)

    def _plain_ending(self, text: str, language: str) -> str:
        for mark in ("?", "!", ":"):
            if mark in self.ending:
                return mark
        if ".." in self.ending:
            return "..."
        if _CLOSED.search(text[-3:]):
            return ""
        start = len(text) - len(text.lstrip(f"{KEPT}, "))
        return (
            "?" if not self.ending and whole_words(conventions(language).question).match(text, start) else "."
        )


def is_shouted(text: str) -> bool:
    """In capitals by choice, which "OK" is not."""
    return text.isupper() and set(WORD.findall(text)) != {"OK"}


def _is_shorthand(text: str, language: str) -> bool:
    """Whether it holds a known word with no vowel, such as "thx"."""
    known = conventions(language)
    return any(
        word in lexicon(language) and word.lower() not in known.titles | known.abbreviations
        for word in _CONSONANTS.findall(text)
    )


def _ending_start(text: str) -> int:
    return len(text.rstrip(" .!?,;:。"))


def _spaced(ending: str, language: str) -> str:
    return f" {ending}" if ending and ending[0] in conventions(language).spaced_punctuation else ending


def _is_title_case(text: str, language: str) -> bool:
    """Every Word With A Capital, as opposed to a row of names."""
    words = text.split()
    small = conventions(language).determiners | conventions(language).prepositions
    return (
        len(words) > 2
        and not any(w[0].islower() for w in words)
        and any(w.lower() in small for w in words[1:])
    )


def _keeps_capital(word: str, source: str, language: str) -> bool:
    return (
        word.lower() in lexicon(language).capitals
        or (not word[1:].islower() and len(word) > 1)
        or (len(word) > 2 and word in source[1:])
        or conventions(language).capital_nouns
    )
