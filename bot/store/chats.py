"""Settings of chats and people."""

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session

from bot.store.tables import Chat, CorrectedSentence, Feedback, Person, Record, Reply, TermRow

# Every message runs these two. Built once, and kept out of the session, they are much quicker.
_CHAT = select(Chat.__table__).where(Chat.id == bindparam("id"))
_PERSON = select(Person.__table__).where(Person.id == bindparam("id"))


def chat(session: Session, chat_id: int) -> Chat:
    row = session.connection().execute(_CHAT, {"id": chat_id}).first()
    return Chat(**row._asdict()) if row else Chat(id=chat_id)


def person(session: Session, person_id: int) -> Person:
    row = session.connection().execute(_PERSON, {"id": person_id}).first()
    return Person(**row._asdict()) if row else Person(id=person_id)


def change_chat(session: Session, chat_id: int, **values: object) -> None:
    _change(session, session.get(Chat, chat_id) or Chat(id=chat_id), values)


def change_person(session: Session, person_id: int, **values: object) -> None:
    _change(session, session.get(Person, person_id) or Person(id=person_id), values)


def move_chat(session: Session, old_id: int, new_id: int) -> None:
    """Follow a group that became a supergroup. Telegram announces this up to three times.

    The old settings stay too, for the group's last messages if they are still waiting.
    """
    if chat(session, new_id).former_id != old_id:
        settings = chat(session, old_id).values() | {"id": new_id, "former_id": old_id, "active": True}
        change_chat(session, new_id, **settings)
    # Message ids start afresh in the supergroup.
    session.execute(delete(Reply).where(Reply.chat_id == old_id))
    session.execute(
        update(Record)
        .where(Record.chat_id == old_id)
        .values(chat_id=new_id, message_id=None, request_id=None)
    )
    for table in (Feedback, CorrectedSentence, TermRow):
        session.execute(update(table).where(table.chat_id == old_id).values(chat_id=new_id))


def _change(session: Session, row: Chat | Person, values: dict[str, object]) -> None:
    for name, value in values.items():
        setattr(row, name, value)
    session.add(row)
    session.flush()
