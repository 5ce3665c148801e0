"""Ratings and corrections."""

from collections import Counter

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from bot.store.tables import Feedback, FeedbackKind, Record
from bot.styled import Styled


def rate(session: Session, record: Record, person_id: int, kind: FeedbackKind) -> None:
    """A person has one rating for a translation: a new one takes the place of the old."""
    earlier = (
        Feedback.record_id == record.id,
        Feedback.person_id == person_id,
        Feedback.kind != "correction",
    )
    session.execute(delete(Feedback).where(*earlier))
    session.add(_about(record, person_id, kind, None))


def correct(session: Session, record: Record, person_id: int, correction: Styled) -> None:
    session.add(_about(record, person_id, "correction", correction))


def count_by_kind(session: Session, chat_id: int) -> Counter[str]:
    query = select(Feedback.kind, func.count()).where(Feedback.chat_id == chat_id).group_by(Feedback.kind)
    return Counter(dict(session.execute(query).all()))


def _about(record: Record, person_id: int, kind: FeedbackKind, correction: Styled | None) -> Feedback:
    return Feedback(
        kind=kind,
        record_id=record.id,
        chat_id=record.chat_id,
        person_id=person_id,
        source_language=record.source_language,
        target_language=record.target_language,
        model_version=record.model_version,
        source=record.source,
        output=record.output,
        correction=correction,
    )
