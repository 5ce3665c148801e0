"""Which of the bot's messages show which translations."""

from collections.abc import Iterable, Sequence

from sqlalchemy import BigInteger, Text, bindparam, delete, insert, select
from sqlalchemy.orm import Session

from bot.store.tables import Record, Reply, Role

# A translation may have been erased while its reply was on the way.
_LINK = insert(Reply).from_select(
    ["chat_id", "message_id", "record_id", "role"],
    select(
        bindparam("chat", type_=BigInteger),
        bindparam("message", type_=BigInteger),
        Record.id,
        bindparam("as", type_=Text),
    ).where(Record.id == bindparam("record")),
)


def link(session: Session, chat_id: int, message_id: int, record_ids: Iterable[int], role: Role) -> None:
    rows = [{"chat": chat_id, "message": message_id, "record": each, "as": role} for each in record_ids]
    session.connection().execute(_LINK, rows)


def unlink(session: Session, chat_id: int, message_id: int) -> None:
    session.execute(delete(Reply).where(Reply.chat_id == chat_id, Reply.message_id == message_id))


def unlink_records(session: Session, record_ids: Iterable[int]) -> None:
    session.execute(delete(Reply).where(Reply.record_id.in_(record_ids)))


def showing(session: Session, record_ids: Iterable[int]) -> dict[int, Role]:
    """The messages that show these translations, in the order they were sent."""
    query = select(Reply).where(Reply.record_id.in_(record_ids), Reply.role != "prompt")
    return dict(sorted((reply.message_id, reply.role) for reply in session.scalars(query)))


def shown_in(session: Session, chat_id: int, message_id: int, roles: Sequence[Role]) -> list[Record]:
    query = select(Record).join(Reply)
    query = query.where(Reply.chat_id == chat_id, Reply.message_id == message_id, Reply.role.in_(roles))
    return sorted(session.scalars(query), key=lambda record: record.id)
