"""A chat: its members, its messages, what the bot may do there and what it gets to see."""

from tests.fake_telegram.errors import ApiError
from tests.fake_telegram.messages import Message
from tests.fake_telegram.text import formatted

TELEGRAM_USER = {"id": 777000, "is_bot": False, "first_name": "Telegram"}
SERVICE = {"new_chat_members", "forum_topic_created", "migrate_to_chat_id", "migrate_from_chat_id"}
ADMIN_RIGHTS = [
    "manage_chat",
    "delete_messages",
    "manage_video_chats",
    "restrict_members",
    "promote_members",
    "change_info",
    "invite_users",
    "post_stories",
    "edit_stories",
    "delete_stories",
]


class Chat:
    def __init__(self, telegram, data):
        self.telegram = telegram
        self.data = data
        self.id = data["id"]
        self.private = data["type"] == "private"
        self.statuses = {}  # By user id: creator, administrator, member, left or kicked.
        self.messages = {}
        self.replies = []  # All that the bot has sent here.
        self.privacy = True
        self.bot_spoke_last = False  # Among bots.
        self.text_allowed = self.photos_allowed = True
        self.deactivated = False
        self.closed_topics = set()
        self.migrated_to = None
        self.discussion = None  # A channel's linked group.
        self._read = 0
        telegram.chats[self.id] = self

    @property
    def bot_status(self):
        return self.statuses.get(self.telegram.bot["id"], "left")

    @property
    def unread(self):
        """The bot's messages that `reply` has not returned yet."""
        return self.replies[self._read :]

    async def reply(self):
        """Wait for the bot's next message here."""
        await self.telegram.until(lambda: self.unread, f"a reply in chat {self.id}")
        self._read += 1
        return self.replies[self._read - 1]

    def add_bot(self, by, *, admin=False):
        self.privacy = self.telegram.privacy  # The setting counts as it was on joining.
        self.set_bot_status("administrator" if admin else "member", by)
        if self.data["type"] != "channel":
            self.post({"from": by.data, "new_chat_members": [self.telegram.bot]})

    def set_bot_status(self, status, by):
        """Promote ("administrator"), demote ("member") or remove ("kicked") the bot."""
        bot = self.telegram.bot
        change = {"chat": self.data, "from": by.data, "date": self.telegram.clock.date()}
        change["old_chat_member"] = self.member(bot)
        self.statuses[bot["id"]] = status
        self.telegram.updates.add("my_chat_member", change | {"new_chat_member": self.member(bot)})

    def member(self, user):
        status = self.statuses.get(user["id"], "left")
        rights = {f"can_{right}": True for right in ADMIN_RIGHTS}
        details = {
            "creator": {"is_anonymous": False},
            "administrator": {"is_anonymous": False, "can_be_edited": False, **rights},
            "kicked": {"until_date": 0},
        }
        return {"status": status, "user": user, **details.get(status, {})}

    def open_topic(self, name, by):
        """The id of a new forum topic."""
        topic = len(self.messages) + 1
        self.post(
            {"from": by.data, "forum_topic_created": {"name": name, "icon_color": 0x6FB9F0}}, topic=topic
        )
        return topic

    def migrate(self, by):
        """Turn this group into a supergroup, which is returned."""
        new = Chat(self.telegram, self.data | {"id": self.id - 10**12, "type": "supergroup"})
        new.statuses, new.privacy, self.migrated_to = dict(self.statuses), self.privacy, new.id
        self.post({"from": by.data, "migrate_to_chat_id": new.id})
        new.post({"from": by.data, "migrate_from_chat_id": self.id})
        return new

    def publish(self, text):
        """Post in this channel. Returns the copy that Telegram forwards to the linked group."""
        content = {"sender_chat": self.data, **formatted(text, [])}
        post = self.post(content)
        origin = {"type": "channel", "chat": self.data, "message_id": post.id, "date": post.data["date"]}
        forward = {"from": TELEGRAM_USER, "is_automatic_forward": True, "forward_origin": origin}
        return self.discussion.post(content | forward)

    def post(self, fields, reply_to=None, topic=None):
        """Store a message, and tell the bot if it may know."""
        data = {"message_id": len(self.messages) + 1, "date": self.telegram.clock.date(), "chat": self.data}
        if topic := topic or (reply_to and reply_to.topic):
            data |= {"message_thread_id": topic, "is_topic_message": True}
        elif reply_to and self.data["type"] == "supergroup":
            data["message_thread_id"] = reply_to.data.get("message_thread_id", reply_to.id)
        message = self.messages[data["message_id"]] = Message(self, data | fields, reply_to)
        author = fields.get("from", {})
        if author.get("is_bot") and "sender_chat" not in fields:
            self.bot_spoke_last = author["id"] == self.telegram.bot["id"]
            if self.bot_spoke_last:
                self.replies.append(message)
        else:
            self.announce(message)
        return message

    def announce(self, message, prefix=""):
        if self._bot_sees(message):
            message.seen_by_bot = True
            kind = "channel_post" if self.data["type"] == "channel" else "message"
            self.telegram.updates.add(prefix + kind, message.to_json())

    def check_access(self):
        if self.migrated_to:
            reason = "group chat was upgraded to a supergroup chat"
            raise ApiError(400, reason, migrate_to_chat_id=self.migrated_to)
        if self.deactivated:
            raise ApiError(403, "user is deactivated")
        where = f"the {self.data['type']} chat"
        if self.bot_status == "kicked":
            raise ApiError(
                403, "bot was " + ("blocked by the user" if self.private else f"kicked from {where}")
            )
        if self.bot_status == "left":
            stranger = (
                "can't initiate conversation with a user" if self.private else f"is not a member of {where}"
            )
            raise ApiError(403, f"bot {stranger}")

    def check_topic(self, topic):
        opening = self.messages.get(topic)
        if not opening or opening.deleted or "forum_topic_created" not in opening.data:
            raise ApiError(400, "message thread not found")
        if topic in self.closed_topics:
            raise ApiError(400, "TOPIC_CLOSED")

    def _bot_sees(self, message):
        if self.bot_status in ("left", "kicked"):
            return False
        if self.private or not self.privacy or self.bot_status == "administrator":
            return True
        return message.seen_by_bot or SERVICE & message.data.keys() or self._is_meant_for_bot(message)

    def _is_meant_for_bot(self, message):
        bot, commands = self.telegram.bot, message.spans("bot_command")
        if commands and message.text.startswith(commands[0]):
            _, _, addressee = commands[0].partition("@")
            if addressee.lower() == bot["username"].lower() or (not addressee and self.bot_spoke_last):
                return True
        parent = message.reply_to
        return message.data.get("via_bot") == bot or bool(parent and parent.data.get("from") == bot)
