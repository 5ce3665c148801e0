"""Everything that one person wrote or asked for, across chats."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, delete, or_, select
from sqlalchemy.orm import Session

from bot.store.tables import Feedback, OutboxRow, Record, TermRow


def translations(session: Session, person_id: int) -> Iterable[Record]:
    query = select(Record).where(_theirs(person_id)).order_by(Record.id)
    return session.scalars(query.execution_options(yield_per=500))


def feedback(session: Session, person_id: int) -> Iterable[Feedback]:
    return session.scalars(select(Feedback).where(Feedback.person_id == person_id).order_by(Feedback.id))


def terms(session: Session, person_id: int) -> Iterable[TermRow]:
    return session.scalars(select(TermRow).where(TermRow.person_id == person_id).order_by(TermRow.id))


def corrections_of_others(session: Session, person_id: int) -> list[tuple[int, int]]:
    """The chat and the id of each correction that the person applied to a translation that is not theirs."""
    query = select(Feedback.chat_id, Feedback.id).join(Record)
    query = query.where(Feedback.person_id == person_id, Feedback.applied, ~_theirs(person_id))
    return [(chat_id, correction_id) for chat_id, correction_id in session.execute(query)]


def erase(session: Session, person_id: int) -> None:
    """Other people's feedback on their messages goes too: it holds a copy of the text."""
    session.execute(delete(Feedback).where(Feedback.person_id == person_id))
    session.execute(delete(Record).where(_theirs(person_id)))
    session.execute(delete(OutboxRow).where(OutboxRow.person_id == person_id))


def _theirs(person_id: int) -> ColumnElement[bool]:
    return or_(Record.author_id == person_id, Record.requester_id == person_id)
