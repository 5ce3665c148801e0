"""The durable halves of the inbox and the outbox. The statements are built once: every message runs them."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import bindparam, delete, insert, null, select, update
from sqlalchemy.orm import Session

from bot.store.columns import now
from bot.store.tables import InboxRow, OutboxRow

_KNOWN = select(InboxRow.id).where(InboxRow.id.in_(bindparam("ids", expanding=True)))
_RECEIVE = insert(InboxRow)
_ERASE = update(InboxRow).where(InboxRow.id == bindparam("update")).values(payload=null())
_POST = insert(OutboxRow)
_SENT = delete(OutboxRow).where(OutboxRow.id == bindparam("letter"))


def known_updates(session: Session, ids: Iterable[int]) -> set[int]:
    return set(session.connection().scalars(_KNOWN, {"ids": list(ids)}))


def add_updates(session: Session, payloads: Mapping[int, str | None]) -> None:
    if payloads:
        rows = [{"id": each, "received_at": now(), "payload": payload} for each, payload in payloads.items()]
        session.connection().execute(_RECEIVE, rows)


def erase_update(session: Session, update_id: int) -> None:
    session.connection().execute(_ERASE, {"update": update_id})


def waiting_updates(session: Session, holding: str = "") -> list[str]:
    query = select(InboxRow.payload).where(InboxRow.payload.is_not(None), InboxRow.payload.contains(holding))
    payloads = session.scalars(query.order_by(InboxRow.id))
    return [payload for payload in payloads if payload]


def forget_updates(session: Session, time: int, limit: int) -> int:
    """Drop the ids of updates handled before `time`. Returns how many went."""
    old = select(InboxRow.id).where(InboxRow.received_at < time, InboxRow.payload.is_(None)).limit(limit)
    return session.connection().execute(delete(InboxRow).where(InboxRow.id.in_(old))).rowcount


def add_letters(session: Session, rows: Sequence[Mapping[str, object]]) -> None:
    if rows:
        session.connection().execute(_POST, rows)


def remove_letters(session: Session, ids: Sequence[int]) -> None:
    if ids:
        session.connection().execute(_SENT, [{"letter": each} for each in ids])


def waiting_letters(session: Session) -> Sequence[OutboxRow]:
    return session.scalars(select(OutboxRow).order_by(OutboxRow.id)).all()
