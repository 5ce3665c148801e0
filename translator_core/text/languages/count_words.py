"""Counts the words of a parallel corpus: `python -m translator_core.text.languages.count_words PAIRS.tsv en fr`."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import regex

from translator_core.text.lexicon import WORD

_SENTENCE_START = regex.compile(r"(?:^|[.!?:…\"«}])\W*$")


def count_words(lines: Iterable[str]) -> dict[str, int]:
    """How often each word occurs, under the capitals that it usually has inside a sentence."""
    counts: Counter[str] = Counter()
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for line in lines:
        for word in WORD.finditer(line):
            counts[word[0].lower()] += 1
            if not line.islower() and not _SENTENCE_START.search(line[: word.start()]):
                forms[word[0].lower()][word[0]] += 1
    return {
        max(forms[word], key=forms[word].__getitem__, default=word): n for word, n in counts.most_common()
    }


def main(corpus: str, *languages: str) -> None:
    rows = [line.replace("’", "'").split("\t") for line in Path(corpus).read_text("utf-8").splitlines()]
    for column, language in enumerate(languages):
        counts = count_words(row[column] for row in rows)
        table = "".join(f"{word}\t{count}\n" for word, count in counts.items())
        Path(__file__).with_name(f"{language}.tsv").write_text(table, "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
