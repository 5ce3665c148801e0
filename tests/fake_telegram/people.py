"""What a person can do in Telegram."""

from tests.fake_telegram.chats import Chat
from tests.fake_telegram.schema import Upload
from tests.fake_telegram.text import formatted, units

ANONYMOUS_ADMIN = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}
CHANNEL_USER = {"id": 136817688, "is_bot": True, "first_name": "Channel", "username": "Channel_Bot"}


class Query:
    """A button press or an inline query. Await it for the parameters of the bot's answer."""

    def __init__(self, telegram, kind, fields, lifetime):
        self.telegram = telegram
        self.id = str(next(telegram.ids))
        self.expires = telegram.clock.now() + lifetime
        self.answer = None
        telegram.queries[kind, self.id] = self
        telegram.updates.add(kind, {"id": self.id, **fields}, lifetime)

    def __await__(self):
        return self.telegram.until(lambda: self.answer, f"an answer to query {self.id}").__await__()


class User:
    def __init__(self, telegram, data):
        self.telegram = telegram
        self.data = data
        self.id = data["id"]
        self.chat = Chat(telegram, {"id": self.id, "type": "private", "first_name": data["first_name"]})
        telegram.users[self.id] = self

    def send(self, text, *, entities=(), **how):
        """Write to the bot, or wherever `how` says: see `post`."""
        return self.post(formatted(text, list(entities)), **how)

    def post(
        self, fields, *, chat=None, reply_to=None, quote=None, topic=None, sender_chat=None, age=0, **more
    ):
        """Send any kind of message. `sender_chat` is a channel, or the group for an anonymous admin."""
        chat = chat or (reply_to.chat if reply_to else self.chat)
        if chat.private:
            chat.statuses[self.telegram.bot["id"]] = "member"
        else:
            chat.statuses.setdefault(self.id, "member")
        fields = {"from": self.data, "date": self.telegram.clock.date() - age, **fields, **more}
        if sender_chat:
            stand_in = ANONYMOUS_ADMIN if sender_chat is chat else CHANNEL_USER
            fields |= {"from": stand_in, "sender_chat": sender_chat.data}
        if quote:
            position = units(reply_to.text[: reply_to.text.index(quote)])
            fields["quote"] = {"text": quote, "position": position, "is_manual": True}
        return chat.post(fields, reply_to, topic)

    async def reply(self):
        """Wait for the bot's next message in the private chat."""
        return await self.chat.reply()

    async def ask(self, text, **how):
        """Send a text and wait for the bot's next message in the same chat."""
        return await self.send(text, **how).chat.reply()

    def forward(self, text, **how):
        origin = {"type": "hidden_user", "sender_user_name": "Someone", "date": self.telegram.clock.date()}
        return self.send(text, forward_origin=origin, **how)

    def send_photo(self, caption="", *, content=b"picture", entities=(), **how):
        photo = self.telegram.store(Upload("photo.jpg", content)) | {"width": 640, "height": 480}
        return self.post({"photo": [photo], **formatted(caption, list(entities), caption=True)}, **how)

    def send_album(self, captions, **how):
        album = str(next(self.telegram.ids))
        return [self.send_photo(caption, media_group_id=album, **how) for caption in captions]

    def send_document(self, name, content, caption="", **how):
        document = self.telegram.store(Upload(name, content)) | {"file_name": name}
        return self.post({"document": document, **formatted(caption, [], caption=True)}, **how)

    def send_sticker(self, **how):
        shape = {"type": "regular", "width": 512, "height": 512, "is_animated": False, "is_video": False}
        return self.post({"sticker": self.telegram.store(Upload("sticker.webp", b"sticker")) | shape}, **how)

    def edit(self, message, text, *, entities=()):
        fields = formatted(text, list(entities), caption="text" not in message.data)
        message.rewrite(fields, replacing={"entities", "caption", "caption_entities"})
        message.chat.announce(message, prefix="edited_")

    def press(self, message, label=None, *, data=None):
        """Press a button, or send any `data` as a modified client could."""
        pressed = message.to_json()
        if message.deleted:
            pressed = {"chat": message.chat.data, "message_id": message.id, "date": 0}
        data = message.button(label)["callback_data"] if data is None else data
        fields = {"from": self.data, "message": pressed, "chat_instance": str(message.chat.id), "data": data}
        return Query(self.telegram, "callback_query", fields, lifetime=150)

    def inline(self, text):
        fields = {"from": self.data, "query": text[:256], "offset": ""}
        return Query(self.telegram, "inline_query", fields, lifetime=30)

    def choose(self, result, **how):
        """Send one of the results of an inline query."""
        content = result["input_message_content"]
        entities = content.get("entities", [])
        return self.send(content["message_text"], entities=entities, via_bot=self.telegram.bot, **how)

    def react(self, message, emoji):
        if message.chat.bot_status == "administrator":
            where = {"chat": message.chat.data, "message_id": message.id, "date": self.telegram.clock.date()}
            change = {"old_reaction": [], "new_reaction": [{"type": "emoji", "emoji": emoji}]}
            self.telegram.updates.add("message_reaction", {"user": self.data, **where, **change})

    def block(self):
        self.chat.set_bot_status("kicked", by=self)

    def unblock(self):
        self.chat.set_bot_status("member", by=self)
