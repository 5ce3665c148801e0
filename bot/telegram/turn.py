"""One update being handled: what a handler may know, and where it notes what should happen."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Concatenate, ParamSpec, TypeVar, get_args

from sqlalchemy.orm import Session
from telegram import Bot, CallbackQuery, Message

from bot.conversation.conversation import Conversation
from bot.conversation.photos import Photos
from bot.conversation.refusal import Refusal
from bot.conversation.words import Words
from bot.settings import Settings
from bot.store import records, replies
from bot.store.database import Database
from bot.store.tables import Chat, Person, Record, Role
from bot.styled import Styled
from bot.telegram import entities, messages
from bot.telegram.delivery.actions import Action, Keyboard, Place, Rewrite, Send, is_group
from bot.telegram.delivery.inbox import Effects
from bot.telegram.delivery.outbox import Outbox

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Services:
    settings: Settings
    bot: Bot
    database: Database
    conversation: Conversation
    photos: Photos
    outbox: Outbox
    tasks: asyncio.TaskGroup
    captioned_albums: deque[str] = field(default_factory=lambda: deque(maxlen=1000))  # the latest

    def serves(self, chat: Chat, person_id: int) -> bool:
        """By the operator's allow-lists. A list of chats, if there is one, alone decides for groups."""
        users, chats = self.settings.allowed_users, self.settings.allowed_chats
        if chat.id in chats or chat.former_id in chats or not (users or chats):
            return True
        return person_id in users and not (chats and is_group(chat.id))


@dataclass(slots=True)
class Turn:
    services: Services
    chat: Chat
    person: Person
    words: Words
    language: str | None  # the person's Telegram language
    topic_id: int | None
    name: str = ""
    message_id: int | None = None  # the person's message, or the one that holds the button they pressed
    query: CallbackQuery | None = None
    toast: str | None = None  # the answer to a pressed button
    effects: Effects = field(default_factory=Effects)

    @property
    def in_group(self) -> bool:
        return is_group(self.chat.id)

    @property
    def conversation(self) -> Conversation:
        return self.services.conversation

    @property
    def place(self) -> Place:
        """Where an answer goes. In private, it needs no quote to be understood."""
        return Place(self.topic_id, self.message_id if self.in_group else None)

    def text(self, key: str, **values: object) -> str:
        # With privacy mode on, a group's commands arrive reliably only with the bot's name.
        name = self.services.bot.username
        return self.words(key, bot=name, at=f"@{name}" if self.in_group else "", **values)

    async def read(self, query: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.services.database.read(lambda session: query(session, *args, **kwargs))

    async def scan(self, query: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """A read that grows with a history. It keeps off the threads that every message needs."""
        read = self.services.database.read_now
        return await asyncio.to_thread(read, lambda session: query(session, *args, **kwargs))

    def write(
        self, change: Callable[Concatenate[Session, P], object], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        self.effects.changes.append(lambda session: change(session, *args, **kwargs))

    def do(self, *actions: Action) -> None:
        self.effects.actions += actions

    def say(self, key: str, **values: object) -> None:
        """A short answer from the catalogue: a toast for a button, otherwise a message."""
        if self.query:
            self.toast = self.text(key, **values)
        else:
            self.send(self.text(key, **values))

    def send(self, text: Styled | str, keyboard: Keyboard | None = None, place: Place | None = None) -> None:
        *first, last = entities.split(self.quietly(text))
        self.do(*(Send(piece, place or self.place) for piece in first))
        self.do(Send(last, place or self.place, keyboard or []))

    def show(self, text: Styled | str, keyboard: Keyboard | None = None) -> None:
        """A menu: sent for a command, redrawn in place for one of its buttons."""
        page = entities.split(self.quietly(text))[0]  # Past the limit on entities, a spoiler would show.
        if self.query and self.message_id:
            self.do(Rewrite(self.message_id, page, keyboard or []))
        else:
            self.do(Send(page, self.place, keyboard or []))

    def quietly(self, text: Styled | str) -> Styled:
        styled = Styled(text) if isinstance(text, str) else text
        return entities.without_pings(styled) if self.in_group else styled

    async def is_admin(self) -> bool:
        """Everyone is, in their private chat. Telegram is asked each time, since rights change."""
        if self.person.id == self.chat.id:  # a private chat, or an anonymous admin
            return True
        if is_group(self.person.id):  # someone posting as a channel
            return False
        return await messages.is_admin(self.services.bot, self.chat.id, self.person.id)

    async def require_admin(self) -> None:
        if not await self.is_admin():
            raise Refusal("admins_only")

    async def record(self, record_id: str) -> Record:
        """The translation that a button names, if it is this chat's."""
        record = await self.read(records.get, self.chat.id, int(record_id))
        if record is None:
            raise Refusal("translation_gone")
        return record

    async def records_behind(self, message: Message) -> list[Record]:
        """The translations that a message shows, or that were made of it."""
        if not messages.is_from(message, self.services.bot):
            return await self.read(records.of_message, self.chat.id, message.id)
        await self.services.outbox.settled(self.chat.id)
        shown = await self.read(replies.shown_in, self.chat.id, message.id, get_args(Role))
        # A reply that was repeated after a kill has a first copy that was never recorded.
        if not shown and (record_id := messages.rated_by_buttons(message)):
            return [await self.record(record_id)]
        return shown
