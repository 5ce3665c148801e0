"""Reads Telegram's messages. Each function owns one of their quirks."""

import re
from contextlib import suppress
from typing import NamedTuple

from telegram import Bot, ChatMember, Message, MessageEntity
from telegram.error import BadRequest, ChatMigrated, Forbidden, InvalidToken

from bot.styled import Styled
from bot.telegram import entities


class Command(NamedTuple):
    name: str
    argument: Styled
    for_us: bool


def content(message: Message) -> Styled | None:
    """Its text or its caption."""
    text = message.text or message.caption
    return entities.from_telegram(text, message.entities or message.caption_entities) if text else None


def quoted_part(message: Message) -> Styled | None:
    """Cut from the original where there is one, since a quote loses its links and its code."""
    quote, original = message.quote, replied_to(message)
    if not (quote and quote.is_manual):
        return None
    whole = original and content(original)
    starts = [found.start() for found in re.finditer(re.escape(quote.text), whole.text)] if whole else []
    if not (whole and starts):
        return entities.from_telegram(quote.text, quote.entities or ())
    start = min(starts, key=lambda at: abs(entities.units(whole.text[:at]) - quote.position))
    return whole.cut(start, start + len(quote.text))


def command(message: Message, bot: Bot) -> Command | None:
    """The command that opens its text or caption."""
    found = message.entities or message.caption_entities
    entity = next((it for it in found if it.type == MessageEntity.BOT_COMMAND and it.offset == 0), None)
    if entity is None or (text := content(message)) is None:
        return None
    name, _, addressee = text.text[1 : entity.length].lower().partition("@")
    return Command(name, text.cut(entity.length).strip(), addressee in ("", bot.username.lower()))


def replied_to(message: Message) -> Message | None:
    """In a forum, a message that replies to nothing is shown as replying to its topic's opening."""
    original = message.reply_to_message
    return None if original is None or original.forum_topic_created else original


def author(message: Message) -> tuple[int, str]:
    """Anonymous admins and channels share a stand-in user, so they go by the chat they speak for."""
    if message.sender_chat:
        return message.sender_chat.id, message.author_signature or message.sender_chat.effective_name or ""
    assert message.from_user  # Only posts in channels have neither.
    return message.from_user.id, message.from_user.full_name


def is_from(message: Message, bot: Bot) -> bool:
    return message.from_user is not None and message.from_user.id == bot.id


def is_from_a_bot(message: Message) -> bool:
    return message.sender_chat is None and message.from_user is not None and message.from_user.is_bot


def rated_by_buttons(message: Message) -> str | None:
    """The id of the translation that its 👍 button is for."""
    first = message.reply_markup.inline_keyboard[0][0] if message.reply_markup else None
    match = re.fullmatch(r"rate:(\d{1,18}):up", str(first.callback_data)) if first else None
    return match[1] if match else None


async def download(bot: Bot, file_id: str) -> bytes | None:
    """Into memory. None if Telegram no longer has it."""
    try:
        return bytes(await (await bot.get_file(file_id)).download_as_bytearray())
    except (BadRequest, InvalidToken):  # A download that is not found is reported as a bad token.
        return None


async def is_admin(bot: Bot, chat_id: int, user_id: int) -> bool:
    """Telegram may tell only an admin about a member, but it lists the admins to anyone in the group."""
    try:
        with suppress(BadRequest):
            member = await bot.get_chat_member(chat_id, user_id)
            return member.status in (ChatMember.OWNER, ChatMember.ADMINISTRATOR)
        return any(admin.user.id == user_id for admin in await bot.get_chat_administrators(chat_id))
    except ChatMigrated as moved:
        return await is_admin(bot, moved.new_chat_id, user_id)
    except (BadRequest, Forbidden):
        return False
