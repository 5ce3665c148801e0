"""/settings: a menu of buttons."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from telegram import Message
from telegram.error import TelegramError

from bot.conversation import preferences
from bot.conversation.conversation import languages_of
from bot.store import chats
from bot.styled import Styled
from bot.telegram.delivery.actions import Button, Keyboard, Remove
from bot.telegram.turn import Turn

PER_ROW = 3
PATIENCE = 2.0  # seconds


async def command(turn: Turn, message: Message, argument: Styled) -> None:
    await turn.require_admin()
    await _show_main(turn)


async def button(turn: Turn, name: str, value: str) -> None:
    await turn.require_admin()
    if name == "close" and turn.message_id:
        turn.do(Remove(turn.message_id))
        return
    if name != "page":
        change = await preferences.change(turn.conversation, turn.chat, name, value)
        turn.write(chats.change_chat, turn.chat.id, **change)
        turn.chat = replace(turn.chat, **change)
    if name == "model":
        await _load_model(turn)
    on_languages = name in ("language", "target") or (name, value) == ("page", "languages")
    await (_show_languages if on_languages else _show_main)(turn)


async def _load_model(turn: Turn) -> None:
    """Its first use compiles it, and the chat should know why it waits."""
    assert turn.query
    loading = asyncio.create_task(turn.conversation.translator(turn.chat))
    if not (await asyncio.wait([loading], timeout=PATIENCE))[0]:
        with suppress(TelegramError):
            await turn.query.answer(turn.text("preparing_model"), show_alert=True)
    await loading


async def _show_main(turn: Turn) -> None:
    chat, models = turn.chat, turn.conversation.models
    translator = await turn.conversation.translator(chat)
    languages = languages_of(chat, translator)
    keyboard: Keyboard = [[(turn.text("set_languages", languages=languages), "set:page:languages")]]
    keyboard += _rows(
        [_choice(name, f"set:model:{name}", name == models.name(chat.model)) for name in models.names]
    )
    lines = [turn.text("settings"), turn.text("settings_model")]
    if any(map(translator.has_formality, languages)):
        choices = ("informal", "formal")
        keyboard.append(
            [_choice(turn.text(it), f"set:formality:{it}", it == chat.formality) for it in choices]
        )
        lines.append(turn.text("settings_formality"))
    label, switched = ("set_buttons_on", "off") if chat.buttons else ("set_buttons_off", "on")
    keyboard += [[(turn.text(label), f"set:buttons:{switched}")], [(turn.text("close"), "set:close:")]]
    turn.show("\n".join(lines), keyboard)


async def _show_languages(turn: Turn) -> None:
    translator = await turn.conversation.translator(turn.chat)
    chosen, name = languages_of(turn.chat, translator), turn.words.language
    target = turn.chat.target if turn.chat.target in chosen else None
    keyboard = [
        *_rows(
            [_choice(name(code), f"set:language:{code}", code in chosen) for code in translator.languages]
        ),
        [_choice(turn.text("every_direction"), "set:target:", target is None)],
        *_rows([_choice(f"→ {name(code)}", f"set:target:{code}", code == target) for code in chosen]),
        [(turn.text("back"), "set:page:main")],
    ]
    turn.show(turn.text("settings_languages"), keyboard)


def _choice(label: str, data: str, chosen: bool) -> Button:
    return f"✓ {label}" if chosen else label, data


def _rows(buttons: list[Button]) -> Keyboard:
    return [buttons[start : start + PER_ROW] for start in range(0, len(buttons), PER_ROW)]
