"""Feedback as the operator and fine-tuning see it, across chats."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, exists, func, or_, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session, aliased

from bot.store.tables import Feedback, FeedbackKind, Person, Record, Review


@dataclass(frozen=True, slots=True)
class Pair:
    """A corrected translation, or one rated 👍."""

    id: int
    kind: FeedbackKind
    source: str
    target: str
    source_language: str
    target_language: str
    model_version: str
    author: int  # who gave the feedback
    review: Review | None


def consented_pairs(session: Session) -> list[Pair]:
    """Oldest first. The writer of the message and the giver of the feedback have both agreed.

    A forwarded message's writer is unknown, and so has not. The operator's approval does not replace consent.
    """
    query = select(Feedback).join(Record).order_by(Feedback.id)
    query = query.where(Feedback.kind != "down", ~Record.forwarded, Record.trigger != "photo")
    query = query.where(_agreed(Record.author_id), _agreed(Feedback.person_id))
    # A 👍 for a corrected text would bring in the corrector's words, whatever they have answered.
    fix = aliased(Feedback)
    same = fix.record_id == Feedback.record_id, fix.applied, fix.correction == Feedback.output
    query = query.where(or_(Feedback.kind == "correction", ~exists().where(*same)))
    return [
        Pair(
            it.id,
            it.kind,
            it.source.text,
            target.text,
            it.source_language,
            it.target_language,
            it.model_version,
            it.person_id,
            it.review,
        )
        for it in session.scalars(query)
        if it.source and (target := it.correction or it.output)
    ]


def training_pairs(session: Session) -> list[Pair]:
    return [pair for pair in consented_pairs(session) if pair.review != "rejected"]


def set_review(session: Session, ids: Sequence[int], review: Review) -> None:
    for each in ids:
        session.execute(update(Feedback).where(Feedback.id == each).values(review=review))


def counts_by_version(session: Session) -> dict[str, Counter[str]]:
    """For each model version, its `translations` and its feedback of each kind."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for version, count in session.execute(
        select(Record.model_version, func.count()).group_by(Record.model_version)
    ):
        counts[version]["translations"] = count
    groups = (Feedback.model_version, Feedback.kind)
    for version, kind, count in session.execute(select(*groups, func.count()).group_by(*groups)):
        counts[version][kind] = count
    return counts


def _agreed(person_id: InstrumentedAttribute[int]) -> ColumnElement[bool]:
    return exists().where(Person.id == person_id, Person.consents)
