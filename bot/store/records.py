"""Stored translations. Every look-up names its chat, so that none can reach another chat's rows."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session

from bot.store.tables import Record

_INSERT = insert(Record)


def add(session: Session, records: Iterable[Record], keep_text: bool) -> None:
    session.connection().execute(_INSERT, [_values(record, keep_text) for record in records])


def rewrite(session: Session, record: Record, keep_text: bool) -> None:
    session.execute(update(Record).where(Record.id == record.id).values(_values(record, keep_text)))


def remove(session: Session, ids: Iterable[int]) -> None:
    session.execute(delete(Record).where(Record.id.in_(ids)))


def remove_older(session: Session, time: int, limit: int) -> int:
    """Returns how many went."""
    ids = session.scalars(select(Record.id).where(Record.created_at < time).limit(limit)).all()
    remove(session, ids)
    return len(ids)


def get(session: Session, chat_id: int, record_id: int) -> Record | None:
    return session.scalar(select(Record).where(Record.id == record_id, Record.chat_id == chat_id))


def latest(session: Session, chat_id: int, topic_id: int | None) -> Record | None:
    query = select(Record).where(Record.chat_id == chat_id, Record.topic_id == topic_id)
    return session.scalar(query.order_by(Record.id.desc()).limit(1))


def of_message(session: Session, chat_id: int, message_id: int) -> list[Record]:
    found = session.scalars(select(Record).where(Record.chat_id == chat_id, Record.message_id == message_id))
    return sorted(found, key=lambda record: record.id)  # ORDER BY would tempt SQLite to walk the whole chat


def beside(
    session: Session, chat_id: int, edge: int, older: bool, search: str, limit: int
) -> Sequence[Record]:
    """The translations with text that are next to the id `edge`, the nearest first."""
    query = select(Record).where(
        Record.chat_id == chat_id,
        Record.id < edge if older else Record.id > edge,
        Record.searchable.contains(search, autoescape=True),
    )
    return session.scalars(query.order_by(Record.id.desc() if older else Record.id).limit(limit)).all()


def count_by_direction(session: Session, chat_id: int) -> list[tuple[str, str, int]]:
    direction = (Record.source_language, Record.target_language)
    query = select(*direction, func.count()).where(Record.chat_id == chat_id).group_by(*direction)
    return [(source, target, count) for source, target, count in session.execute(query.order_by(*direction))]


def _values(record: Record, keep_text: bool) -> dict[str, Any]:
    return record.values() if keep_text else record.values() | dict.fromkeys(Record.TEXTS)
