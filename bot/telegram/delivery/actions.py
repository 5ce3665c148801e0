"""What the bot can do in a chat, as values that can wait in the database, and the call that does each."""

from typing import Any

from msgspec import Struct, structs
from telegram import (
    Bot,
    ForceReply,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    LinkPreviewOptions,
    ReplyParameters,
)
from telegram.error import BadRequest

from bot.store.tables import Role
from bot.styled import Styled
from bot.telegram import entities

Button = tuple[str, str]
"""A label, and the data that comes back when it is pressed."""
Keyboard = list[list[Button]]

UPLOAD_SECONDS = 120
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


class Place(Struct, frozen=True):
    topic_id: int | None = None
    reply_to: int | None = None
    quote: Styled | None = None


class Send(Struct, frozen=True, tag=True, omit_defaults=True):
    text: Styled
    place: Place
    keyboard: Keyboard = []
    record_ids: list[int] = []  # the translations that it shows, or asks about
    role: Role = "translation"
    line: Styled | None = None  # how it reads in a merged reply; none if it cannot be merged


class Rewrite(Struct, frozen=True, tag=True):
    message_id: int
    text: Styled
    keyboard: Keyboard = []
    record_ids: list[int] = []


class Remove(Struct, frozen=True, tag=True):
    message_id: int
    instead: str | None = None  # what to overwrite it with, since Telegram deletes only for 48 hours


class React(Struct, frozen=True, tag=True):
    message_id: int
    emoji: str
    instead: Send | None = None  # for a group that has turned reactions off


class SendPhoto(Struct, frozen=True, tag=True):
    png: bytes
    caption: str
    place: Place
    spoiler: bool
    instead: str | None  # what to say where the bot may not send photos
    private: bool = False  # it shows someone's photo, and so waits in memory only


class SendFile(Struct, frozen=True, tag=True):
    content: bytes
    name: str
    caption: str
    place: Place


class EraseTraces(Struct, frozen=True, tag=True):
    """Not a call: it holds back what follows until deleted text has left the database's files.

    As it waits on disk like the rest, a kill cannot make the bot skip it.
    """


Action = Send | Rewrite | Remove | React | SendPhoto | SendFile | EraseTraces


def is_group(chat_id: int) -> bool:
    return chat_id < 0


async def perform(bot: Bot, chat_id: int, action: Action) -> int | None:
    """Returns the id of the text message that it sent, if it sent one."""
    match action:
        case Send():
            return await _send(bot, chat_id, action)
        case Rewrite(message_id, text, keyboard):
            await bot.edit_message_text(
                text.text,
                chat_id,
                message_id,
                entities=entities.to_telegram(text),
                reply_markup=_markup(keyboard),
                link_preview_options=_NO_PREVIEW,
            )
        case Remove(message_id):
            await bot.delete_message(chat_id, message_id)
        case React(message_id, emoji):
            await bot.set_message_reaction(chat_id, message_id, emoji)
        case SendPhoto(png, caption, place, spoiler):
            await bot.send_photo(chat_id, png, caption, has_spoiler=spoiler, **_upload_to(chat_id, place))
        case SendFile(content, name, caption, place):
            await bot.send_document(chat_id, content, caption, filename=name, **_upload_to(chat_id, place))
    return None


def second_best(action: Action, error: BadRequest) -> Action | None:
    """What to do instead of an action that Telegram refused, if anything."""
    reason = error.message.lower()
    if isinstance(action, SendPhoto) and action.instead and "not enough rights" in reason:
        return Send(Styled(action.instead), action.place)
    if isinstance(action, Send) and action.place.quote and "quote" in reason:  # The message was edited since.
        return structs.replace(action, place=structs.replace(action.place, quote=None))
    if isinstance(action, React):
        return action.instead
    if isinstance(action, Remove) and action.instead and "can't be deleted" in reason:
        return Rewrite(action.message_id, Styled(action.instead))
    if isinstance(action, Send | Rewrite) and "entit" in reason:  # such as a link that Telegram will not take
        plainer = entities.only(action.text, {"spoiler", "code"})
        return structs.replace(action, text=plainer) if plainer != action.text else None
    return None


def shown_records(action: Action) -> list[int]:
    return action.record_ids if isinstance(action, Send | Rewrite) else []


def for_supergroup(action: Action) -> Action | None:
    """The action without the old group's message ids, or none if it is nothing without them."""
    if isinstance(action, Send | SendPhoto | SendFile):
        return structs.replace(action, place=Place())
    return action if isinstance(action, EraseTraces) else None


async def _send(bot: Bot, chat_id: int, action: Send) -> int:
    message = await bot.send_message(
        chat_id,
        action.text.text,
        entities=entities.to_telegram(action.text) or None,
        reply_markup=ForceReply(selective=True) if action.role == "prompt" else _markup(action.keyboard),
        link_preview_options=_NO_PREVIEW,
        **_to(chat_id, action.place),
    )
    return message.message_id


def _to(chat_id: int, place: Place) -> dict[str, Any]:
    reply = None
    if place.reply_to:
        reply = ReplyParameters(
            place.reply_to,
            # What a group's admins have deleted should not come back as a translation.
            allow_sending_without_reply=not is_group(chat_id),
            quote=place.quote.text if place.quote else None,
            quote_entities=entities.to_telegram(entities.only(place.quote, entities.QUOTED))
            if place.quote
            else None,
        )
    return {
        "message_thread_id": place.topic_id,
        "reply_parameters": reply,
        "disable_notification": is_group(chat_id),
    }


def _upload_to(chat_id: int, place: Place) -> dict[str, Any]:
    return _to(chat_id, place) | {"write_timeout": UPLOAD_SECONDS, "read_timeout": UPLOAD_SECONDS}


def _markup(keyboard: Keyboard) -> InlineKeyboardMarkup | None:
    rows = [
        [InlineKeyboardButton(label, callback_data=data) for label, data in row] for row in keyboard if row
    ]
    return InlineKeyboardMarkup(rows) if rows else None
