"""A message as the chat's members see it now."""

import time

from tests.fake_telegram.text import covered


class Message:
    def __init__(self, chat, data, reply_to):
        self.chat = chat
        self.data = data  # The Bot API's Message, without reply_to_message.
        self.id = data["message_id"]
        self.reply_to = reply_to
        self.posted_at = time.perf_counter()
        self.request = {}  # The parameters with which the bot sent it.
        self.file = None  # The Upload of a photo or document.
        self.reaction = None  # The bot's.
        self.seen_by_bot = False
        self.edits = 0
        self.deleted = False

    def __repr__(self):
        return f"<Message {self.id} {self.text!r}>"

    @property
    def text(self):
        return self.data.get("text", self.data.get("caption", ""))

    @property
    def entities(self):
        return self.data.get("entities", self.data.get("caption_entities", []))

    @property
    def topic(self):
        return self.data["message_thread_id"] if self.data.get("is_topic_message") else None

    @property
    def silent(self):
        return self.request.get("disable_notification", False)

    @property
    def keyboard(self):
        return self.data.get("reply_markup", {}).get("inline_keyboard", [])

    @property
    def buttons(self):
        return [button["text"] for row in self.keyboard for button in row]

    def button(self, label):
        """The button with this label or, failing that, the first whose label contains it."""
        found = [button for row in self.keyboard for button in row if label in button["text"]]
        assert found, f"no button {label!r} among {self.buttons}"
        return min(found, key=lambda button: button["text"] != label)

    def spans(self, kind):
        """The pieces of text that entities of this kind cover."""
        return [covered(self.text, span) for span in self.entities if span["type"] == kind]

    async def edited(self, times=1):
        await self.chat.telegram.until(lambda: self.edits >= times, f"edit {times} of {self}")
        return self

    async def gone(self):
        await self.chat.telegram.until(lambda: self.deleted, f"the deletion of {self}")

    def delete(self):
        """Telegram tells the bot nothing of this."""
        self.deleted = True

    def rewrite(self, fields, replacing):
        kept = {name: value for name, value in self.data.items() if name not in replacing}
        self.data = kept | fields | {"edit_date": self.chat.telegram.clock.date()}
        self.edits += 1

    def to_json(self):
        # In a topic, a message that replies to nothing points at the topic's opening message.
        parent = self.reply_to or (
            self.chat.messages[self.topic] if self.topic not in (None, self.id) else None
        )
        return self.data | ({"reply_to_message": parent.data} if parent and not parent.deleted else {})
