"""A closer look at a translation: its heatmaps, and each model's version of it."""

import asyncio
from base64 import b64encode

from fastapi import APIRouter

from bot.conversation import history
from bot.store.tables import Record
from bot.web.window.chat import LOCAL, Json, LocalChat, Stored, Window
from bot.web.window.links import links
from translator_core import Request

router = APIRouter(prefix="/messages/{record_id}")


@router.get("/heatmaps")
async def heatmaps(window: Window, record: Stored) -> list[Json]:
    return [
        {
            "url": f"data:image/png;base64,{b64encode(picture.png).decode()}",
            "sentence": picture.sentence,
            "sentences": picture.sentences,
        }
        for picture in await window.conversation.pictures(record)
    ]


@router.get("/comparison")
async def comparison(window: Window, record: Stored) -> list[Json]:
    return [await _version(window, record, model) for model in window.conversation.models.names]


async def _version(window: LocalChat, record: Record, model: str) -> Json:
    """The model's own work, without the chat's corrections and glossary. It is not stored."""
    conversation, (source, _) = window.conversation, history.texts(record)
    request = Request(
        source.text, record.target_language, record.source_language, formality=window.chat.formality
    )
    translation = await conversation.inference.translate(await conversation.models.get(model), request)
    origin = history.Origin(chat_id=LOCAL, author_id=LOCAL, requester_id=LOCAL)
    unstored = history.new_record(origin, source, translation)
    return {
        "model": model,
        "text": translation.text,
        "language": translation.target_language,
        "links": await asyncio.to_thread(links, translation),
        "pictures": await heatmaps(window, unstored) if translation.alignments else [],
    }
