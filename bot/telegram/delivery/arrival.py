"""An update as it came from Telegram, read just far enough to queue it."""

import time
from dataclasses import dataclass, field
from typing import Any, Self

RawUpdate = dict[str, Any]

# Channel posts are left out: each arrives again in the channel's discussion group, and is answered there.
WANTED = ["message", "edited_message", "callback_query", "inline_query", "my_chat_member"]
STALE_SECONDS = 15 * 60


@dataclass(eq=False, slots=True)
class Arrival:
    id: int
    chat_id: int
    person_id: int
    language: str
    topic_id: int | None
    raw: RawUpdate
    since: float = field(default_factory=time.monotonic)

    @property
    def is_stale(self) -> bool:
        """Old talk in a group, left from an outage: it is no command, and will not be translated."""
        match self.raw.get("message", {}):
            case {"date": int(date), "chat": {"type": "group" | "supergroup"}} as message:
                text = str(message.get("text") or message.get("caption"))
                return date <= time.time() - STALE_SECONDS and not text.startswith("/")
        return False

    @classmethod
    def of(cls, raw: RawUpdate) -> Self | None:
        """None for an update that belongs to no chat of ours."""
        body: Any = next((raw[kind] for kind in WANTED if kind in raw), None)
        match body:
            case {"from": dict(user), "message": dict(message)}:  # a pressed button
                sender = user
            case {"from": dict(user)} as message:
                # Anonymous admins and channels share one stand-in user: they go by the chat they speak for.
                sender = message.get("sender_chat", user)
            case _:
                return None
        match message.get("chat"), sender:
            case {"id": int(chat_id), "type": "private" | "group" | "supergroup"}, {"id": int(person_id)}:
                topic_id = message.get("message_thread_id") if message.get("is_topic_message") else None
                language = str(user.get("language_code", ""))
                if max(abs(chat_id), abs(person_id)) < 2**63:
                    return cls(raw["update_id"], chat_id, person_id, language, topic_id, raw)
        return None
