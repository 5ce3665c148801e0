"""The chat's settings."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Body

from bot.conversation import preferences
from bot.conversation.conversation import languages_of
from bot.store import chats
from bot.web.window.chat import LOCAL, Json, Window
from translator_core.captioning import photo
from translator_core.text.message import MAX_CHARACTERS

router = APIRouter(prefix="/settings")


@router.get("")
async def show(window: Window) -> Json:
    chat, models = window.chat, window.conversation.models
    translator = await window.conversation.translator(chat)
    languages = languages_of(chat, translator)
    target = chat.target if chat.target in languages else None
    return {
        "languages": languages,
        "installed": translator.languages,
        "target": target,
        "model": models.name(chat.model),
        "models": models.names,
        "formality": chat.formality,
        "has_formality": any(map(translator.has_formality, [target] if target else languages)),
        "most_characters": MAX_CHARACTERS,
        "most_photo_bytes": photo.MAX_BYTES,
    }


@router.put("/{name}")
async def change(
    window: Window,
    name: Literal["target", "formality", "model", "language"],
    value: Annotated[str, Body(embed=True)],
) -> Json:
    values = await preferences.change(window.conversation, window.chat, name, value)
    await window.database.write(lambda session: chats.change_chat(session, LOCAL, **values))
    return await show(replace(window, chat=replace(window.chat, **values)))
