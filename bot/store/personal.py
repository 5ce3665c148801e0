"""Everything that one person wrote or asked for, across chats."""

from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy import ColumnElement, delete, or_, select
from sqlalchemy.orm import Session

from bot.store.tables import Feedback, Record, TermRow


def translations(session: Session, person_id: int) -> Iterable[Record]:
    query = select(Record).where(_theirs(person_id)).order_by(Record.id)
    return session.scalars(query.execution_options(yield_per=500))


def theirs_among(session: Session, person_id: int, record_ids: Iterable[int]) -> set[int]:
    return set(session.scalars(select(Record.id).where(Record.id.in_(record_ids), _theirs(person_id))))


def feedback(session: Session, person_id: int) -> Iterable[Feedback]:
    """Without the texts that it judged, where those are someone else's."""
    query = select(Feedback, _theirs(person_id)).join(Record).where(Feedback.person_id == person_id)
    for row, is_theirs in session.execute(query.order_by(Feedback.id)):
        yield row if is_theirs else replace(row, source=None, output=None)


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


def _theirs(person_id: int) -> ColumnElement[bool]:
    return or_(Record.author_id == person_id, Record.requester_id == person_id)
