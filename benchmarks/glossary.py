"""Glossary and corrections: python -m benchmarks.glossary EVAL_FOLDER DICTIONARY.en-fr.tsv.xz.

A sentence's term is a dictionary entry whose two sides are in the sentence and in its reference.
"""

import random
import re
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.quality import TestSet, read_sets
from translator_core import Correction, Glossary, Request, Style, Term, Translation, Translator
from translator_core.text.lexicon import lexicon
from translator_core.training.corpus import Corpus
from translator_core.training.evaluation import score

MOST_COMMON = 60  # commoner words are grammar, not terms


def cases(test: TestSet, dictionary: Path) -> Iterator[tuple[Request, str, str]]:
    """A request with its term marked by a style, the term's translation, and the reference."""
    entries = defaultdict(list)
    for pair in Corpus(dictionary, test.source, test.target):
        entries[pair.source].append(pair.target)
    for text, reference in zip(test.texts, test.references, strict=True):
        for word in re.finditer(r"(?<![\w-])\w{4,}(?![\w'’-])", text):
            found = [
                t for t in entries[word[0]] if len(t) > 3 and re.search(rf"\b{re.escape(t)}\b", reference)
            ]
            if found and lexicon(test.source).count(word[0]) < MOST_COMMON:
                glossary = Glossary([Term(word[0], found[0], (test.source, test.target))])
                marked = [Style(*word.span(), "term")]
                yield (
                    Request(text, test.target, test.source, styles=marked, glossary=glossary),
                    found[0],
                    reference,
                )
                break


def rest(translation: Translation, term: str) -> str:
    """The output without the term or, if it has none, without the words that took its place."""
    text = translation.text
    if term.lower() in text.lower():
        return re.sub(re.escape(term), "", text, count=1, flags=re.IGNORECASE)
    for style in reversed(translation.styles):
        text = text[: style.start] + text[style.end :]
    return text


def quality(translator: Translator, test: TestSet, dictionary: Path) -> None:
    requests, terms, references = zip(*cases(test, dictionary), strict=True)
    guided = translator.translate_requests(requests)
    free = translator.translate_requests([Request(r.text, r.to, r.source, styles=r.styles) for r in requests])
    unaided = [i for i, term in enumerate(terms) if term.lower() not in free[i].text.lower()]
    for label, chosen in (("all", range(len(terms))), ("term missed unaided", unaided)):
        present = statistics.mean(terms[i].lower() in guided[i].text.lower() for i in chosen)
        wanted = [references[i].replace(terms[i], "", 1) for i in chosen]
        before, after = (
            score([rest(run[i], terms[i]) for i in chosen], wanted).chrf for run in (free, guided)
        )
        print(
            f"{test}, {label}: {len(chosen)} sentences, term in {present:.1%}, rest {after - before:+.2f} chrF"
        )


def latency(translator: Translator, texts: list[str]) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=9)) for _ in range(100_000)]
    started = time.thread_time()
    glossary = Glossary({f"{'the ' * (i % 2)}{word}": word[::-1] for i, word in enumerate(words[:10_000])})
    print(f"10,000 terms indexed in {time.thread_time() - started:.2f} s")
    corrections = {f"fr:{word}": Correction(f"fr:{word}", word, word) for word in words}
    times = defaultdict(list)
    for text in texts:
        for label, options in (
            ("none", {}),
            ("both", {"glossary": glossary, "corrections": corrections.get}),
        ):
            started = time.thread_time()
            translator.translate(text, "fr", **options)
            times[label].append(1000 * (time.thread_time() - started))
    none, both = (statistics.median(times[label]) for label in ("none", "both"))
    print(f"Median {none:.2f} ms; with 10,000 terms and 100,000 corrections {both:.2f} ms")


def main(folder: str, dictionary: str) -> None:
    translator = Translator("word")
    tests = list(read_sets(Path(folder), ("chat", "chat-written")))
    for test in tests:
        quality(translator, test, Path(dictionary))
    latency(translator, tests[0].texts[:300])


if __name__ == "__main__":
    main(*sys.argv[1:])
