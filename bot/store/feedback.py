"""Ratings and corrections."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

from sqlalchemy import Select, bindparam, delete, func, or_, select
from sqlalchemy.orm import Session

from bot.store.columns import new_id
from bot.store.tables import CorrectedSentence, Feedback, FeedbackKind, Record
from bot.styled import Styled
from translator_core import Correction, split_correction

_SENTENCE = (
    select(CorrectedSentence.source, CorrectedSentence.target)
    .where(CorrectedSentence.chat_id == bindparam("chat"), CorrectedSentence.digest == bindparam("digest"))
    .order_by(CorrectedSentence.id.desc())
    .limit(1)
)


def rate(session: Session, record: Record, person_id: int, kind: FeedbackKind) -> None:
    """A person has one rating for a translation: a new one takes the place of the old."""
    earlier = (
        Feedback.record_id == record.id,
        Feedback.person_id == person_id,
        Feedback.kind != "correction",
    )
    session.execute(delete(Feedback).where(*earlier))
    row = _about(record, person_id, kind, None)
    if record.correction is None and _repeats_a_correction(session, record):
        row.output = None  # The corrector's words must not reach training as somebody else's 👍.
    session.add(row)


def correct(session: Session, record: Record, person_id: int, text: Styled) -> int:
    row = _about(record, person_id, "correction", text)
    session.add(row)
    session.flush()
    return row.id


def apply(session: Session, row: Feedback, sentences: Iterable[Correction]) -> None:
    row.applied = True
    session.add_all(
        CorrectedSentence(new_id(), row.id, row.chat_id, _digest(it.key), it.source, it.target)
        for it in sentences
    )


def remove_correction(session: Session, row: Feedback) -> None:
    """Ratings of the corrected text go with it: they hold a copy."""
    ratings = Feedback.record_id == row.record_id, Feedback.kind != "correction"
    if row.applied:
        session.execute(delete(Feedback).where(*ratings, Feedback.output == row.correction))
    session.delete(row)


def corrected_sentence(session: Session, chat_id: int, key: str) -> Correction | None:
    """The latest, if the sentence was corrected more than once."""
    row = session.connection().execute(_SENTENCE, {"chat": chat_id, "digest": _digest(key)}).first()
    return Correction(key, row.source, row.target) if row else None


def correction(session: Session, chat_id: int, correction_id: int) -> Feedback | None:
    return session.scalar(_corrections(chat_id).where(Feedback.id == correction_id))


def corrections_before(
    session: Session, chat_id: int, person_id: int | None, edge: int, limit: int
) -> Sequence[Feedback]:
    """The newest first: the whole chat's, or those by one person or of their messages."""
    query = _corrections(chat_id).where(Feedback.id < edge)
    if person_id is not None:
        query = query.join(Record).where(or_(Feedback.person_id == person_id, Record.author_id == person_id))
    return session.scalars(query.order_by(Feedback.id.desc()).limit(limit)).all()


def applied_to(session: Session, record: Record) -> list[Feedback]:
    """The applied corrections of its present text, oldest first."""
    query = select(Feedback).where(Feedback.record_id == record.id, Feedback.applied).order_by(Feedback.id)
    return [row for row in session.scalars(query) if row.source == record.source]


def of_photo(session: Session, chat_id: int, digest: str) -> dict[str, str]:
    """The latest applied correction of a photo's caption in each language."""
    query = _corrections(chat_id).join(Record).where(Feedback.applied, Record.photo_digest == digest)
    rows = session.scalars(query.order_by(Feedback.id))
    return {row.target_language: row.correction.text for row in rows if row.correction}


def count_by_kind(session: Session, chat_id: int) -> Counter[str]:
    query = select(Feedback.kind, func.count()).where(Feedback.chat_id == chat_id).group_by(Feedback.kind)
    return Counter(dict(session.execute(query).all()))


def _repeats_a_correction(session: Session, record: Record) -> bool:
    if not (record.source and record.output):
        return False
    source = record.source
    sentences = split_correction(source.text, record.output.text, record.target_language, source.styles)
    return any(corrected_sentence(session, record.chat_id, it.key) for it in sentences)


def _corrections(chat_id: int) -> Select[Feedback]:
    return select(Feedback).where(Feedback.chat_id == chat_id, Feedback.kind == "correction")


def _digest(key: str) -> bytes:
    return hashlib.blake2b(key.encode(), digest_size=16).digest()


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
        output=record.output if correction else record.correction or record.output,
        correction=correction,
    )
