"""Translating a message: as it comes, or when asked with /tr."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from telegram import Message, MessageOriginUser

from bot.conversation import history
from bot.conversation.languages import any_language, split_target
from bot.conversation.refusal import Refusal
from bot.operations.metrics import REFUSED
from bot.store import chats, records
from bot.store.columns import now
from bot.store.tables import Trigger
from bot.styled import Styled
from bot.telegram import messages, presenting
from bot.telegram.delivery.actions import Place
from bot.telegram.delivery.arrival import STALE_SECONDS
from bot.telegram.turn import Turn
from translator_core import Translation

UNIVERSAL = ("ok", "okay")  # Everyone understands these, so a group is spared their translation.


@dataclass(frozen=True, slots=True)
class Ask:
    source: Message  # the message that holds the text
    text: Styled
    trigger: Trigger
    to: str | None = None


async def message(turn: Turn, message: Message) -> None:
    """Anything that is not a command."""
    text = messages.content(message)
    if turn.in_group:
        if text and _is_automatic(turn, message) and not _skip_stale(turn, message):
            with suppress(Refusal):
                await _answer(turn, Ask(message, text, "message"))
    elif text:
        await _answer(turn, Ask(message, text, "message"))
    elif _expects_an_answer(message):
        turn.say("no_text")


async def command(turn: Turn, message: Message, argument: Styled) -> None:
    try:
        await _answer(turn, await read_command(turn, message, argument))
    except Refusal:
        if not turn.in_group:  # A group hears nothing of mistakes.
            raise


async def read_command(turn: Turn, message: Message, argument: Styled) -> Ask:
    """`/tr to:fr some text`, `/tr some text`, or on a reply `/tr` or `/tr fr`."""
    installed = (await turn.conversation.translator(turn.chat)).languages
    original, quote = messages.replied_to(message), messages.quoted_part(message)
    to, argument = split_target(argument, installed)
    if to is None and (original or quote) and (to := any_language(argument.text, installed)):
        argument = Styled("")
    if argument.text and (to or argument.text not in installed):  # `/tr fr` lacks only its reply.
        return Ask(message, argument, "command", to)
    if quote:  # Without an original, it is from another chat.
        return Ask(original or message, quote, "quote", to)
    if original and (text := messages.content(original)):
        return Ask(original, text, "reply", to)
    raise Refusal("no_text" if original else "tr_usage")


async def translations(turn: Turn, ask: Ask) -> list[Translation]:
    own_words = messages.author(ask.source)[0] == turn.person.id and not ask.source.forward_origin
    hint = turn.language if own_words else None
    asked = not turn.in_group or ask.trigger != "message"
    results = await turn.conversation.translate(turn.chat, ask.text, ask.to, hint, asked)
    letters = _letters(ask.text.text)
    return [result for result in results if asked or letters not in (_letters(result.text), *UNIVERSAL)]


def origin(turn: Turn, ask: Ask) -> history.Origin:
    author_id, author_name = messages.author(ask.source)
    return history.Origin(
        chat_id=turn.chat.id,
        topic_id=turn.topic_id,
        message_id=ask.source.id,
        request_id=turn.message_id,
        trigger=ask.trigger,
        author_id=author_id,
        author_name=author_name,
        requester_id=turn.person.id,
        forwarded=bool(ask.source.forward_origin)
        or (ask.trigger == "quote" and ask.source.id == turn.message_id),
        target_chosen=ask.to is not None,
    )


async def keeps_text(turn: Turn, people: Sequence[int]) -> bool:
    others = [await turn.read(chats.person, each) for each in set(people) - {turn.person.id}]
    return history.keeps_text(turn.chat, turn.person, *others)


async def _answer(turn: Turn, ask: Ask) -> None:
    results = await translations(turn, ask)
    if results:
        source = origin(turn, ask)
        made = [history.new_record(source, ask.text, result) for result in results]
        # The bot's own messages hold members' words, and their /forget would not find this copy.
        second_hand = turn.in_group and messages.is_from(ask.source, turn.services.bot)
        turn.write(records.add, made, not second_hand and await keeps_text(turn, [source.author_id]))
        quote = ask.text if ask.trigger == "quote" and ask.source.id != turn.message_id else None
        turn.do(*presenting.replies(turn, made, Place(turn.topic_id, ask.source.id, quote)))


def _is_automatic(turn: Turn, message: Message) -> bool:
    bot, chat = turn.services.bot, turn.chat
    origin = message.forward_origin
    ours = (message.via_bot and message.via_bot.id == bot.id) or (
        isinstance(origin, MessageOriginUser) and origin.sender_user.id == bot.id
    )
    if ours or turn.person.id in chat.opted_out or messages.command(message, bot):
        return False
    return chat.is_auto(turn.topic_id)


def _skip_stale(turn: Turn, message: Message) -> bool:
    """After an outage the talk has moved on. Only a message newer than the last notice calls for another."""
    written_at = message.date.timestamp()
    if now() - written_at < STALE_SECONDS:
        return False
    REFUSED.labels("stale").inc()
    if written_at > turn.chat.told_of_outage_at:
        turn.write(chats.change_chat, turn.chat.id, told_of_outage_at=now())
        turn.send(turn.text("outage"), place=Place(turn.topic_id))
    return True


def _expects_an_answer(message: Message) -> bool:
    """Not a notice such as a pin, nor one of an album's pictures, whose caption is on another."""
    content = message.effective_attachment or message.api_kwargs.get("rich_message")
    return bool(content) and not message.media_group_id


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", history.fold(text))
