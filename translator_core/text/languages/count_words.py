"""Makes the word lists from a parallel corpus.

python -m translator_core.text.languages.count_words PAIRS.tsv en fr
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path

import regex

from translator_core.runtime.folder import ModelFolder
from translator_core.runtime.vocabulary import Vocabulary
from translator_core.text.conventions import FOLDER, conventions
from translator_core.text.lexicon import WORD

_TOKEN = regex.compile(r"\w+|\S")
_STRETCHED = regex.compile(r"(\pL)\1\1")
_SENTENCE_START = regex.compile(r"(?:^|[.!?:…\"«}])\W*$")


def count_words(lines: Iterable[str], pieces: Vocabulary) -> dict[str, int]:
    """How often each word occurs, under the capitals that it usually has inside a sentence."""
    counts: Counter[str] = Counter()
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for line in lines:
        for word in WORD.finditer(line):
            if _STRETCHED.search(word[0]):
                continue
            counts[word[0].lower()] += 1
            if not line.islower() and not _SENTENCE_START.search(line[: word.start()]):
                forms[word[0].lower()][word[0]] += 1
    return {_usual_form(word, forms[word], pieces): count for word, count in counts.most_common()}


def _usual_form(word: str, forms: Counter[str], pieces: Vocabulary) -> str:
    """Where the corpus cannot tell, the form that the model's vocabulary spells in fewer pieces."""
    if forms:
        return forms.most_common(1)[0][0]
    return word.title() if len(pieces.encode(word.title())) == 1 < len(pieces.encode(word)) - 1 else word


def count_genders(lines: Iterable[str], articles: dict[str, str]) -> dict[str, str]:
    """The gender of each word that follows an article."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for line in lines:
        for article, word in pairwise(_TOKEN.findall(line.lower())):
            if articles.get(article) in ("masculine", "feminine") and word.isalpha():
                votes[word][articles[article][0]] += 1
    return {word: vote.most_common(1)[0][0] for word, vote in sorted(votes.items())}


def _write(name: str, table: Mapping[str, object]) -> None:
    if table:
        (FOLDER / name).write_text("".join(f"{key}\t{value}\n" for key, value in table.items()), "utf-8")


def main(corpus: str, *languages: str) -> None:
    rows = [line.replace("’", "'").split("\t") for line in Path(corpus).read_text("utf-8").splitlines()]
    pieces = ModelFolder.open("word").vocabulary
    for column, language in enumerate(languages):
        lines = [row[column] for row in rows]
        _write(f"{language}.tsv", count_words(lines, pieces))
        _write(f"{language}.genders", count_genders(lines, conventions(language).articles))


if __name__ == "__main__":
    main(*sys.argv[1:])
