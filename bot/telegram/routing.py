"""Every command and button, and the handler that it leads to."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from sqlalchemy.orm import Session
from telegram import CallbackQuery, Message, Update
from telegram.error import TelegramError

from bot.conversation.refusal import Refusal
from bot.conversation.words import Words, primary_language
from bot.operations.metrics import REFUSED
from bot.store import chats
from bot.store.tables import Chat, Person
from bot.styled import Styled
from bot.telegram import messages
from bot.telegram.delivery.arrival import Arrival
from bot.telegram.delivery.inbox import Effects
from bot.telegram.handlers import (
    basics,
    corrections,
    edits,
    explain,
    glossary,
    groups,
    history,
    photos,
    privacy,
    ratings,
    settings,
    translate,
)
from bot.telegram.turn import Services, Turn

COMMANDS: dict[str, Callable[[Turn, Message, Styled], Awaitable[None]]] = {
    "start": basics.start,
    "help": basics.help,
    "languages": basics.languages,
    "stats": basics.stats,
    "tr": translate.command,
    "translate": translate.command,
    "describe": photos.command,
    "del": edits.delete,
    "attention": explain.attention_command,
    "fix": corrections.fix,
    "corrections": corrections.command,
    "glossary": glossary.command,
    "auto": groups.auto,
    "optout": groups.opt_out,
    "optin": groups.opt_in,
    "settings": settings.command,
    "history": history.command,
    "privacy": privacy.command,
    "export": privacy.export,
    "forget": privacy.forget,
}

# A button's data can be forged. These patterns bound it, and each handler checks who pressed.
ID = r"(-?[0-9]{1,18})"
BUTTONS: dict[str, Callable[..., Awaitable[None]]] = {
    rf"rate:{ID}:(up|down)": ratings.rate,
    rf"consent:{ID}:(yes|no)": ratings.answer_consent,
    rf"fix:{ID}": corrections.prompt,
    rf"corrections:{ID}": corrections.page,
    rf"undo:{ID}": corrections.undo,
    rf"accept:{ID}": corrections.accept,
    r"glossary:([0-9]{1,6})": glossary.page,
    rf"alternatives:{ID}": explain.alternatives,
    rf"attention:{ID}": explain.attention_button,
    r"set:(\w+):(.*)": settings.button,
    rf"h:([<>]):{ID}:(.*)": history.button,
    r"keep:(me|chat):(on|off)": privacy.keep_history,
    r"train:(yes|no)": privacy.consent,
    rf"forget:{ID}:(yes|no)": privacy.confirm_forget,
}

# Someone who is off the allow-list may still have written in a group that is on it.
OPEN_TO_ALL = ("privacy", "export", "forget", "keep", "train")


async def handle(services: Services, arrival: Arrival) -> Effects:
    update = Update.de_json(arrival.raw, services.bot)
    chat, person = await services.database.read(partial(_settings, arrival))
    language = primary_language(arrival.language)
    turn = Turn(services, chat, person, Words(language), language, arrival.topic_id)
    try:
        if update.callback_query:
            await _button(turn, update.callback_query)
        elif update.message:
            await _message(turn, update.message)
        elif update.edited_message and services.serves(chat, person.id):
            await edits.follow(turn, update.edited_message)
        elif update.my_chat_member:
            await groups.membership(turn, update.my_chat_member)
    except Refusal as refusal:
        turn.effects = Effects(afterwards=turn.effects.afterwards)  # Nothing is done by halves.
        turn.say(refusal.key, **refusal.values)
    if not chat.active and not update.my_chat_member:
        turn.write(chats.change_chat, chat.id, active=True)
    return turn.effects


def _settings(arrival: Arrival, session: Session) -> tuple[Chat, Person]:
    return chats.chat(session, arrival.chat_id), chats.person(session, arrival.person_id)


async def _message(turn: Turn, message: Message) -> None:
    turn.message_id, turn.name = message.id, messages.author(message)[1]
    if message.migrate_to_chat_id or message.migrate_from_chat_id:
        groups.migrate(turn, message)
        return
    # Forwarding a command is not giving it.
    command = None if message.forward_origin else messages.command(message, turn.services.bot)
    if messages.is_from_a_bot(message) or not _admits(turn, command.name if command else ""):
        return
    if command is None:
        if not (await corrections.answers_prompt(turn, message) or await photos.comes_alone(turn, message)):
            await translate.message(turn, message)
    elif command.for_us and command.name in COMMANDS:
        await COMMANDS[command.name](turn, message, command.argument)
    elif not turn.in_group:
        turn.say("unknown_command")


async def _button(turn: Turn, query: CallbackQuery) -> None:
    assert query.message  # The inbox takes no others.
    turn.query, turn.message_id, turn.name = query, query.message.message_id, query.from_user.full_name
    turn.effects.afterwards.append(partial(_answer, turn, query))
    data = query.data or ""
    if not _admits(turn, data.partition(":")[0]):
        return
    for pattern, handler in BUTTONS.items():
        if match := re.fullmatch(pattern, data):
            await handler(turn, *match.groups())
            return
    turn.say("button_expired")


async def _answer(turn: Turn, query: CallbackQuery) -> None:
    """Stop the button's spinner. It skips the outbox, where it could wait for longer than it is valid."""
    with suppress(TelegramError):
        await query.answer(
            turn.toast and Styled(turn.toast).shorten(CallbackQuery.MAX_ANSWER_TEXT_LENGTH).text
        )


def _admits(turn: Turn, name: str) -> bool:
    if turn.services.serves(turn.chat, turn.person.id) or (name in OPEN_TO_ALL and not turn.in_group):
        return True
    REFUSED.labels("not_allowed").inc()
    if not turn.in_group:
        turn.say("not_allowed", id=turn.person.id)
    return False
