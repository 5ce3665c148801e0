"""Puts a glossary's terms into a translation that chose other words, leaving the rest as it is."""

import re
from dataclasses import replace

from translator_core.engine import Hypothesis, Span
from translator_core.text.alignment import align, share
from translator_core.text.conventions import conventions
from translator_core.text.draft import Draft
from translator_core.text.glossary.nouns import lookalikes, without_article
from translator_core.text.lexicon import WORD
from translator_core.text.traced import Traced

_SURE = 0.6
_UNSURE = 0.3


def missing_terms(draft: Draft, output: str) -> dict[Span, str]:
    """The terms that the model was shown, and did not translate as the glossary wants."""
    missing = {}
    for span, term in draft.terms.items():
        if span not in draft.slots.values():
            words, typed = without_article(term)[1], draft.piece.request.text[slice(*span)]
            opening = words[0].upper() + words[1:]
            rest, found = re.subn(
                rf"(?<!\w)(?:{re.escape(words)}|^{re.escape(opening)})(?!\w)", "", output, count=1
            )
            copied = typed.lower() not in words.lower() and typed.lower() in WORD.findall(rest.lower())
            if not found or copied:
                missing[span] = term
            output = rest
    return missing


def swapped(draft: Draft, hypothesis: Hypothesis) -> Hypothesis | None:
    """None unless attention points clearly at each term's words, and the grammar around them still fits."""
    missing, text = missing_terms(draft, hypothesis.text), hypothesis.text
    if not missing or not hypothesis.attention or not text.strip():
        return None
    alignment = align(draft, hypothesis, Traced.of(text))
    edits = []
    for span, term in missing.items():
        shares = share(alignment, span).tolist()
        rows = [row for row, value in enumerate(shares) if value > _UNSURE]
        words = [alignment.target_spans[row] for row in rows]
        while words and _is_grammar(text[slice(*words[0])], draft):
            del words[0], rows[0]
        typed = draft.piece.request.text[slice(*span)].split()
        if not rows or rows[-1] - rows[0] >= len(rows) or min(shares[row] for row in rows) < _SURE:
            return None
        start, end = words[0][0], words[-1][1]
        if len(rows) != len(typed) or not _agrees(text[:start], text[start:end], term, draft):
            return None
        edits.append((start, end, without_article(term)[1]))
    output = Traced.of(text).edit(sorted(edits))
    spans = [_moved(span, output) for span in hypothesis.attention.target_spans]
    return replace(hypothesis, text=output.text, attention=replace(hypothesis.attention, target_spans=spans))


def _is_grammar(word: str, draft: Draft) -> bool:
    known = conventions(draft.piece.target)
    return word.lower().rstrip("'") in known.determiners | known.prepositions or not word[0].isalnum()


def _agrees(before: str, old: str, term: str, draft: Draft) -> bool:
    """Whether the term is of the same gender, number and first sound as the words that it replaces."""
    source, target = draft.piece.source, draft.piece.target
    known = conventions(target)
    leading = WORD.findall(before.lower())[-2:]
    if not known.stand_in_nouns or not any(
        word in known.determiners or word in known.elisions for word in leading
    ):
        return bool(known.stand_in_nouns) and not (leading and before.endswith("'"))
    article = f"{leading[-1]} " if known.articles.get(leading[-1]) else ""
    return lookalikes(article + old, source, target) == lookalikes(term, source, target)


def _moved(span: Span, output: Traced) -> Span:
    inside = [i for i, (start, end) in enumerate(output.origins) if start < span[1] and span[0] < end]
    return (inside[0], inside[-1] + 1) if inside else (0, 0)
