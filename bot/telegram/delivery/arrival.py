"""An update as it came from Telegram, read just far enough to queue it."""

import time
from dataclasses import dataclass, field
from typing import Any, Self

RawUpdate = dict[str, Any]

# Channel posts are left out: each arrives again in the channel's discussion group, and is answered there.
WANTED = ["message", "edited_message", "callback_query", "inline_query", "my_chat_member"]


@dataclass(eq=False, slots=True)
class Arrival:
    id: int
    chat_id: int
    person_id: int
    language: str | None
    topic_id: int | None
    raw: RawUpdate
    since: float = field(default_factory=time.monotonic)

    @classmethod
    def of(cls, raw: RawUpdate) -> Self | None:
        """None for an update that belongs to no chat of ours."""
        match raw:
            case {"callback_query": {"from": user, "message": message}}:
                sender = user
            case (
                {"message": dict(message)}
                | {"edited_message": dict(message)}
                | {"my_chat_member": dict(message)}
            ):
                # Anonymous admins and channels share one stand-in user: they go by the chat they speak for.
                user = message.get("from", {})
                sender = message.get("sender_chat", user)
            case _:
                return None
        match message, sender:
            case {"chat": {"id": int(chat_id), "type": "private" | "group" | "supergroup"}}, {
                "id": int(person_id)
            }:
                topic_id = message.get("message_thread_id") if message.get("is_topic_message") else None
                return cls(raw["update_id"], chat_id, person_id, user.get("language_code"), topic_id, raw)
        return None
