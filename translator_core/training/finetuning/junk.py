"""Keeps junk and vandalism out of the feedback that a model learns from."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sacrebleu.metrics import CHRF

from translator_core.text.lexicon import WORD
from translator_core.text.message import MAX_CHARACTERS
from translator_core.training.examples import Direction
from translator_core.training.shards import gist
from translator_core.translation import Request
from translator_core.translator import Translator

LENGTH_RATIO = 2.2
LENGTH_SLACK = 12  # characters, since short sentences vary most
RELATED_CHRF = 22  # unrelated sentences of one language score about 15
JUDGED_WORDS = 7  # a shorter sentence may rightly share nothing with the model's attempt
ORDERED_SHARE = 0.2
HABIT = 5  # times, at least, before anything counts as a person's habit
JUNK_SHARE = 0.3  # of a person's pairs; with more, none of them is trusted
PLANTED_SHARE = 0.25
AUTHOR_SHARE = 0.2
AUTHOR_FLOOR = 15  # pairs that anyone may give, however few others there are


@dataclass(frozen=True, eq=False)
class Feedback:
    source: str
    target: str
    direction: Direction
    corrected: bool = True  # false: the model's own translation, rated 👍
    author: int | None = None  # none in an operator's file
    approved: bool = False


Verdicts = dict[Feedback, str]
"""Why each of these pairs is left out."""


def sift(feedback: Sequence[Feedback], translator: Translator) -> tuple[list[Feedback], Counter[str]]:
    """The pairs fit to learn from, oldest first, and how many were left out for each reason."""
    kept, reasons = list(feedback), Counter[str]()

    def drop(verdicts: Verdicts) -> Verdicts:
        verdicts = {pair: reason for pair, reason in verdicts.items() if not pair.approved}
        kept[:] = [pair for pair in kept if pair not in verdicts]
        reasons.update(verdicts.values())
        return verdicts

    junk = drop({pair: fault for pair in kept if (fault := _fault(pair, translator))})
    requests = [Request(pair.source, pair.direction[1], source=pair.direction[0]) for pair in kept]
    attempts = {pair: it.text for pair, it in zip(kept, translator.translate_requests(requests), strict=True)}
    junk |= drop(_scrambled(attempts) | _unrelated(attempts) | _planted(attempts))
    drop(_by_vandals(feedback, junk, kept))
    drop(_contradicted(kept))
    drop(_over_the_cap(kept))
    return kept, reasons


def grouped(pairs: Iterable[Feedback], key: Callable[[Feedback], Hashable]) -> list[list[Feedback]]:
    groups = defaultdict(list)
    for pair in pairs:
        groups[key(pair)].append(pair)
    return list(groups.values())


def _by_author(pairs: Iterable[Feedback]) -> list[list[Feedback]]:
    return grouped((pair for pair in pairs if pair.author is not None), lambda pair: pair.author)


def _fault(pair: Feedback, translator: Translator) -> str | None:
    short, long = sorted(len(text) + LENGTH_SLACK for text in (pair.source, pair.target))
    if long > min(LENGTH_RATIO * short, MAX_CHARACTERS):
        return "absurd length"
    if gist(pair.source) == gist(pair.target):
        return "a copy of the source"
    sides = zip((pair.source, pair.target), pair.direction, strict=True)
    if any(translator.detect(text, hint=language) != language for text, language in sides):
        return "wrong language"
    return None


def _unrelated(attempts: dict[Feedback, str]) -> Verdicts:
    chrf = CHRF(lowercase=True)
    return {
        pair: "unrelated to the source"
        for pair, attempt in attempts.items()
        if len(pair.source.split()) >= JUDGED_WORDS
        and chrf.sentence_score(pair.target, [attempt]).score < RELATED_CHRF
    }


def _scrambled(attempts: dict[Feedback, str]) -> Verdicts:
    """Pairs that have many of the model's words, and hardly any two of them side by side as it has."""
    verdicts = {}
    for pair, attempt in attempts.items():
        ours, theirs = (text.casefold().split() for text in (attempt, pair.target))
        words, neighbours = len(set(ours) & set(theirs)), len(set(pairwise(ours)) & set(pairwise(theirs)))
        if words >= JUDGED_WORDS and neighbours < ORDERED_SHARE * words:
            verdicts[pair] = "words out of order"
    return verdicts


def _planted(attempts: dict[Feedback, str]) -> Verdicts:
    """Pairs with a word that their author keeps adding, whatever the source says.

    A preferred term is different: it comes with the same word in the source each time.
    """
    usual = Counter(word for attempt in attempts.values() for word in _words(attempt))
    verdicts: Verdicts = {}
    for pairs in _by_author(attempts):
        added = defaultdict(list)
        for pair in pairs:
            for word in _words(pair.target) - _words(attempts[pair]) - _words(pair.source):
                added[word].append(pair)
        for word, holders in added.items():
            if len(holders) >= max(HABIT, PLANTED_SHARE * len(pairs), usual[word]) and not _has_cause(
                holders
            ):
                verdicts |= dict.fromkeys(holders, "a planted word")
    return verdicts


def _has_cause(pairs: Sequence[Feedback]) -> bool:
    stems = Counter(stem for pair in pairs for stem in {word[:4] for word in _words(pair.source)})
    return max(stems.values(), default=0) >= 0.9 * len(pairs)


def _words(text: str) -> set[str]:
    return set(WORD.findall(text.casefold()))


def _by_vandals(everything: Sequence[Feedback], junk: Verdicts, kept: Sequence[Feedback]) -> Verdicts:
    vandals = {
        pairs[0].author
        for pairs in _by_author(everything)
        if sum(pair in junk for pair in pairs) >= max(HABIT, JUNK_SHARE * len(pairs))
    }
    return {pair: "from someone who sent much junk" for pair in kept if pair.author in vandals}


def _contradicted(kept: Sequence[Feedback]) -> Verdicts:
    """Of the translations of one sentence, only one that most of its authors give can stay, and only once."""
    verdicts: Verdicts = {}
    for pairs in grouped(kept, lambda pair: (pair.direction, gist(pair.source))):
        trusted = [pair for pair in pairs if pair.approved] or pairs
        # A person's last word counts; in a file, every row does.
        votes = {pair if pair.author is None else pair.author: gist(pair.target) for pair in trusted}
        [(winner, count)] = Counter(votes.values()).most_common(1)
        agreeing = [pair for pair in trusted if gist(pair.target) == winner and 2 * count > len(votes)]
        verdicts |= dict.fromkeys(pairs, "contradicted") | dict.fromkeys(agreeing, "repeated")
        if agreeing:
            del verdicts[max(agreeing, key=lambda pair: pair.corrected)]
    return verdicts


def _over_the_cap(kept: Sequence[Feedback]) -> Verdicts:
    """The share is of what stays, so flooding does not raise it. A person's newest pairs stay."""
    authors = _by_author(pair for pair in kept if not pair.approved)
    others = len(kept) - sum(map(len, authors))
    cap = len(kept)
    while cap > (share := int(AUTHOR_SHARE * (others + sum(min(len(pairs), cap) for pairs in authors)))):
        cap = share
    cap = max(cap, AUTHOR_FLOOR)
    return {pair: "over one person's share" for pairs in authors for pair in pairs[:-cap]}
