"""Glossary and corrections: python -m benchmarks.glossary EVAL_FOLDER DICTIONARY.en-fr.tsv.xz.

A sentence's term is a noun, after a determiner, whose dictionary translation is in the reference.
"""

import random
import re
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.quality import TestSet, read_sets
from translator_core import Correction, Glossary, Request, Style, Term, Translation, Translator
from translator_core.text.conventions import conventions
from translator_core.training.corpus import Corpus
from translator_core.training.evaluation import score

Case = tuple[Request, str]
"""A request, and the term that its translation must hold."""


def cases(test: TestSet, dictionary: Path) -> Iterator[tuple[Request, str, str]]:
    """A request with its term marked by a style, the term's translation, and the reference."""
    entries = defaultdict(list)
    for pair in Corpus(dictionary, test.source, test.target):
        entries[pair.source.lower()].append(pair.target.lower())
    determiners = "|".join(conventions(test.source).determiners)
    for text, reference in zip(test.texts, test.references, strict=True):
        for word in re.finditer(rf"\b(?:{determiners}) (\w{{4,}})(?![\w'’-])", text):
            found = [term for term in entries[word[1]] if re.search(rf"\b{re.escape(term)}\b", reference)]
            if found:
                marked = [Style(*word.span(1), "term")]
                yield Request(text, test.target, test.source, styles=marked), found[0], reference
                break


def rest(translation: Translation, term: str) -> str:
    """The output without the term or, if it has none, without the words that took its place."""
    text = translation.text
    if term.lower() in text.lower():
        return re.sub(re.escape(term), "", text, count=1, flags=re.IGNORECASE)
    for style in reversed(translation.styles):
        text = text[: style.start] + text[style.end :]
    return text


def as_jargon(request: Request, term: str) -> Case:
    """The source has a word that no model knows, as with a team's own vocabulary."""
    start, end = request.styles[0].start, request.styles[0].end
    jargon = f"{request.text[start]}orbim"
    return with_term(
        replace(request, text=request.text[:start] + jargon + request.text[end:], styles=()), jargon, term
    )


def as_coinage(request: Request, term: str) -> Case:
    """The translation is a word that no model would choose, with the right one's first letter and ending."""
    return with_term(
        request, request.text[request.styles[0].start : request.styles[0].end], f"{term[0]}or{term}"
    )


def as_it_is(request: Request, term: str) -> Case:
    return with_term(request, request.text[request.styles[0].start : request.styles[0].end], term)


def with_term(request: Request, words: str, term: str) -> Case:
    return replace(request, glossary=Glossary([Term(words, term, (request.source, request.to))])), term


def quality(translator: Translator, test: TestSet, dictionary: Path) -> None:
    requests, terms, references = zip(*cases(test, dictionary), strict=True)
    wanted = [reference.replace(term, "", 1) for term, reference in zip(terms, references, strict=True)]

    def measure(batch: list[Case]) -> tuple[float, float]:
        translations = translator.translate_requests([request for request, _ in batch])
        outputs = [(output, term) for output, (_, term) in zip(translations, batch, strict=True)]
        present = statistics.mean(term in output.text.lower() for output, term in outputs)
        return present, score([rest(output, term) for output, term in outputs], wanted).chrf

    unaided, before = measure(list(zip(requests, terms, strict=True)))
    print(f"{test}: {len(terms)} sentences; with no glossary the term is in {unaided:.1%}")
    for kind in (as_it_is, as_coinage, as_jargon):
        present, after = measure(list(map(kind, requests, terms)))
        print(f"  {kind.__name__}: term in {present:.1%}, the rest {after - before:+.2f} chrF", flush=True)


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
