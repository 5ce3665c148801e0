"""What only the chat window asks: it redraws old messages, which Telegram keeps by itself."""

from collections.abc import Iterable

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from bot.store.tables import Feedback, Record


def ratings(session: Session, record_ids: Iterable[int]) -> dict[int, str]:
    query = select(Feedback.record_id, Feedback.kind).where(
        Feedback.record_id.in_(record_ids), Feedback.kind != "correction"
    )
    return dict(session.execute(query).all())


def erase_translations(session: Session, chat_id: int) -> None:
    session.execute(delete(Record).where(Record.chat_id == chat_id))
