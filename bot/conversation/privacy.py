"""A person's own data: to take away, or to erase."""

from datetime import UTC, datetime

import msgspec
from sqlalchemy.orm import Session

from bot.conversation import corrections
from bot.store import chats, glossary, personal
from bot.store.tables import Base
from bot.styled import Styled

_OF_OTHERS = {"author_id", "requester_id", "author_name"}  # in a row, these may be someone else's
_INTERNAL = {"alignments", "searchable", "key", "told_of_outage_at", "has_corrections", "glossary_version"}


def export(session: Session, person_id: int) -> bytes:
    """A JSON file of what the person wrote, asked for and chose."""
    document = {
        "person": _entry(chats.person(session, person_id)),
        "private_chat": _entry(chats.chat(session, person_id)),
        "translations": [_entry(record) for record in personal.translations(session, person_id)],
        "feedback": [_entry(feedback) for feedback in personal.feedback(session, person_id)],
        "glossary_terms": [_entry(term) for term in personal.terms(session, person_id)],
    }
    return msgspec.json.format(msgspec.json.encode(document))


def forget(session: Session, person_id: int) -> None:
    """Erase the person's texts. Their choices stay, or this would turn their history back on.

    Follow the commit with `Conversation.clear_caches` and `Database.erase_traces`.
    """
    for chat_id, correction_id in personal.corrections_of_others(session, person_id):
        corrections.undo(session, chat_id, correction_id)
    glossary.remove_added_by(session, person_id)
    personal.erase(session, person_id)


def _entry(row: Base) -> dict[str, object]:
    values = row.values()
    if "created_at" in values:
        values["created_at"] = datetime.fromtimestamp(values["created_at"], UTC)
    return {
        name: value.text if isinstance(value, Styled) else value
        for name, value in values.items()
        if name not in _OF_OTHERS | _INTERNAL
    }
