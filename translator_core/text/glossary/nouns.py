"""Gives a glossary term the right article.

The model reads an ordinary noun of the same gender, number and first sound in the term's place. It makes
the article and the adjectives agree with that noun, and so with the term that replaces it.
"""

from collections import Counter
from functools import cache

import regex

from translator_core.text.conventions import ARTICLES, FOLDER, conventions, whole_words
from translator_core.text.lexicon import WORD, lexicon

_ARTICLE = regex.compile(r"(?:(\p{Ll}++) |(l)['’])(?=\w)")
_CLAUSE_END = regex.compile(r"[,;:\p{Co}]")
_LONGEST_SUFFIX = 5


def without_article(term: str) -> tuple[str, str]:
    """The article, if a term starts with one in lower case ("la mêlée", not "La Poste"), and the rest."""
    match = _ARTICLE.match(term)
    article = (match[1] or match[2]) if match else ""
    return (article, term[match.end() :]) if match and article in ARTICLES else ("", term)


def is_noun(term: str, before: str, language: str) -> bool:
    """Whether the term has an article in the glossary, or a determiner leads up to it in the sentence."""
    known = conventions(language)
    grammar = known.determiners | known.prepositions | known.conjunctions
    leading = [word for word in WORD.findall(_CLAUSE_END.split(before.lower())[-1])[-3:] if word in grammar]
    return bool(without_article(term)[0] or (leading and leading[-1] in known.determiners))


def lookalikes(term: str, source: str, target: str) -> list[str]:
    """Nouns that are spelt alike in both languages, and that `target`'s grammar treats like `term`."""
    known = conventions(target)
    article, rest = without_article(term)
    words = WORD.findall(rest.lower())
    if not words or not known.stand_in_nouns or not conventions(source).stand_in_nouns:
        return []
    head = words[-1] if known.head_last else words[0]
    told = known.articles.get(article, "")
    plural = told == "plural" or (not told and _is_plural(head, target))
    gender = told if told in ("masculine", "feminine") else _gender(head[:-1] if plural else head, target)
    sound = "vowel" if article == "l" or whole_words(known.vowel_sound).match(words[0]) else "consonant"
    return [noun + "s" * plural for noun in known.stand_in_nouns[f"{gender}_{sound}"].split()]


def elided(word: str, following: str, language: str) -> str | None:
    """What `word` and the space after it become before a vowel: "d'" for "de", "an " for "a"."""
    known = conventions(language)
    form = known.elisions.get(word.lower())
    if not form or not whole_words(known.vowel_sound).match(following):
        return None
    return word[0] + form[1:]


def _is_plural(word: str, language: str) -> bool:
    if word in _genders(language) or not whole_words(conventions(language).plural).match(word):
        return False
    return word[:-1] in lexicon(language) or word not in lexicon(language)


def _gender(noun: str, language: str) -> str:
    """From the list if it is there, or else from the listed nouns that end most like it."""
    if noun in _genders(language):
        return _genders(language)[noun]
    votes = (_votes(language).get(noun[-size:]) for size in range(_LONGEST_SUFFIX, 0, -1))
    return next((vote.most_common(1)[0][0] for vote in votes if vote and vote.total() > 1), "masculine")


@cache
def _genders(language: str) -> dict[str, str]:
    path = FOLDER / f"{language}.genders"
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return {noun: "masculine" if gender == "m" else "feminine" for noun, gender in map(str.split, lines)}


@cache
def _votes(language: str) -> dict[str, Counter[str]]:
    votes: dict[str, Counter[str]] = {}
    for noun, gender in _genders(language).items():
        for size in range(1, _LONGEST_SUFFIX + 1):
            votes.setdefault(noun[-size:], Counter())[gender] += 1
    return votes
