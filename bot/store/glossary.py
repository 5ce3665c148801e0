"""A chat's glossary terms. Each change gives the chat a new `glossary_version`, which outdates caches."""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, insert, select, update
from sqlalchemy.orm import Session

from bot.store import chats
from bot.store.columns import new_id
from bot.store.tables import Chat, TermRow
from translator_core import Term


def terms(session: Session, chat_id: int, limit: int | None = None, offset: int = 0) -> list[Term]:
    """Oldest first."""
    columns = (TermRow.source, TermRow.target, TermRow.source_language, TermRow.target_language)
    query = (
        select(*columns).where(TermRow.chat_id == chat_id).order_by(TermRow.id).limit(limit).offset(offset)
    )
    return [
        Term(source, target, (a, b) if a and b else None) for source, target, a, b in session.execute(query)
    ]


def keys(session: Session, chat_id: int) -> list[str]:
    return list(session.scalars(select(TermRow.key).where(TermRow.chat_id == chat_id)))


def add(session: Session, chat_id: int, person_id: int, new: Sequence[Term]) -> None:
    """They take the place of any terms for the same words."""
    rows = [
        {
            "id": new_id(),
            "chat_id": chat_id,
            "person_id": person_id,
            "key": term.key,
            "source": term.source,
            "target": term.target,
            "source_language": term.languages and term.languages[0],
            "target_language": term.languages and term.languages[1],
        }
        for term in new
    ]
    remove(session, chat_id, [term.key for term in new])
    session.connection().execute(insert(TermRow), rows)


def remove(session: Session, chat_id: int, old_keys: Sequence[str]) -> None:
    statement = delete(TermRow).where(TermRow.chat_id == chat_id, TermRow.key == bindparam("old"))
    session.connection().execute(statement, [{"old": key} for key in old_keys])
    chats.change_chat(session, chat_id, glossary_version=new_id())


def remove_added_by(session: Session, person_id: int) -> None:
    touched = select(TermRow.chat_id).where(TermRow.person_id == person_id)
    session.execute(update(Chat).where(Chat.id.in_(touched)).values(glossary_version=new_id()))
    session.execute(delete(TermRow).where(TermRow.person_id == person_id))
