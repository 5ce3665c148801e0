"""Terms with a fixed translation, and finding them in a sentence."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import regex

from translator_core.engine import Span
from translator_core.errors import TandemError
from translator_core.tables import TableError
from translator_core.text.cleaning import plain
from translator_core.text.detection import score
from translator_core.text.glossary.nouns import without_article

MAX_TERMS = 100_000
MAX_TERM_LENGTH = 200

_TOKEN = regex.compile(r"\w++|\S")
_BLANK = regex.compile(r"[\s\p{Cc}\p{Co}\p{Cs}]++")
_WORD = regex.compile(r"\w")
_SAMPLE = 30
_HABIT = 4.0
_DOUBT = 3.0  # how clearly a term's two sides must look swapped before they are taken to be


class GlossaryError(TandemError, ValueError):
    """A term or a glossary file cannot be used."""


@dataclass(frozen=True, slots=True)
class Term:
    source: str
    target: str | None = None  # none: left as it is in every language. An article tells the gender.
    languages: tuple[str, str] | None = None  # of `source` and `target`; none: told from the words

    def __post_init__(self) -> None:
        object.__setattr__(self, "source", _one_line(self.source))
        object.__setattr__(self, "target", _one_line(self.target or "") or None)
        for side in (self.source, self.target or self.source):
            if not _WORD.search(side):
                raise GlossaryError("A term needs at least one letter or digit.")
            if len(side) > MAX_TERM_LENGTH:
                raise GlossaryError(f"A term can have at most {MAX_TERM_LENGTH} characters.")

    @property
    def key(self) -> str:
        """The same for two terms of which one would replace the other."""
        return _folded(self.source)


@dataclass(frozen=True, slots=True)
class Use:
    span: Span
    translation: str | None  # none: as typed


class Glossary:
    """A term also serves backwards, from its translation. Of two for the same words, the later wins."""

    def __init__(self, terms: Iterable[Term] | Mapping[str, str | None] = ()) -> None:
        listed = [Term(*pair) for pair in terms.items()] if isinstance(terms, Mapping) else terms
        self._terms = list({(term.key, term.languages): term for term in listed}.values())
        if len(self._terms) > MAX_TERMS:
            raise GlossaryError(f"A glossary can have at most {MAX_TERMS:,} terms.")
        self._entries: dict[str, list[tuple[Term, bool]]] = {}  # true if found by its translation
        self._habits: dict[tuple[str, str], float] = {}
        self._longest: dict[str, int] = {}  # by first token
        for term in self._terms:
            if term.target:
                self._add(term.target, term, backwards=True)
        for term in self._terms:
            self._add(term.source, term, backwards=False)

    @classmethod
    def from_csv(cls, file: bytes | str | Path) -> "Glossary":
        """From a file's bytes or path. A row is a term, its translation and, optionally, their languages."""
        from translator_core.text.glossary.file import read_terms

        try:
            return cls(read_terms(file if isinstance(file, bytes) else Path(file).read_bytes()))
        except TableError as error:
            raise GlossaryError(str(error)) from None

    def to_csv(self) -> bytes:
        from translator_core.text.glossary.file import write_terms

        return write_terms(self._terms)

    def __iter__(self) -> Iterator[Term]:
        return iter(self._terms)

    def __len__(self) -> int:
        return len(self._terms)

    def find(self, parts: list[str], source: str, target: str) -> Iterator[Use]:
        """The longest terms in a sentence, given as what each of its characters stands for."""
        tokens = [
            token.span() for token in _TOKEN.finditer("".join(p if len(p) == 1 else "\0" for p in parts))
        ]
        done = 0
        for index, (start, first_end) in enumerate(tokens):
            first = _TOKEN.search("".join(parts[start:first_end]).casefold())
            longest = self._longest.get(first[0], 0) if first and start >= done else 0
            for _, end in reversed(tokens[index : index + longest]):
                if use := self._use("".join(parts[start:end]), (start, end), source, target):
                    yield use
                    done = end
                    break

    def _add(self, words: str, term: Term, backwards: bool) -> None:
        key = _folded(without_article(words)[1])
        tokens = _TOKEN.findall(key)
        self._entries.setdefault(key, []).append((term, backwards))
        self._longest[tokens[0]] = max(len(tokens), self._longest.get(tokens[0], 0))

    def _use(self, words: str, span: Span, source: str, target: str) -> Use | None:
        for term, backwards in reversed(self._entries.get(_folded(words), [])):
            if not term.target:
                return Use(span, None)
            if self._is_between(term, *((target, source) if backwards else (source, target))):
                return Use(span, term.source if backwards else term.target)
        return None

    def _is_between(self, term: Term, first: str, second: str) -> bool:
        """Where a term's own words leave its languages in doubt, the order of the other terms decides."""
        if term.languages:
            return term.languages == (first, second)
        if (first, second) not in self._habits:
            sample = islice((each for each in self._terms if each.target and not each.languages), _SAMPLE)
            fits = [_fit(each, first, second) for each in sample]
            habit = sum(fits) / (len(fits) + 1)
            self._habits[first, second] = max(-_HABIT, min(habit, _HABIT))
        return _fit(term, first, second) + self._habits[first, second] > -_DOUBT


def _fit(term: Term, first: str, second: str) -> float:
    """How much better the term's two sides suit these languages than each other's."""
    a, b = (score(side or "", (first, second)) for side in (term.source, term.target))
    return a[first] - a[second] + b[second] - b[first]


def _one_line(words: str) -> str:
    return _BLANK.sub(" ", words).strip()


def _folded(words: str) -> str:
    return plain(words).casefold()
