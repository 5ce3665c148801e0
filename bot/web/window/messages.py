"""Sending, reading, judging and erasing messages."""

from collections.abc import Sequence
from typing import Annotated, Literal

from fastapi import APIRouter, Body
from sqlalchemy.orm import Session

from bot.conversation import corrections, history
from bot.store import feedback, records
from bot.store import window as queries
from bot.store.columns import new_id
from bot.store.tables import Record
from bot.styled import Styled
from bot.web.window.chat import LOCAL, Before, Json, Stored, Text, Window, find
from bot.web.window.links import links

PAGE = 30

router = APIRouter(prefix="/messages")


@router.get("")
async def page(window: Window, before: Before = history.NEWEST) -> Json:
    """The newest first."""
    found = await window.read(history.page, LOCAL, PAGE, "", before)
    return {"translations": await window.read(views, found.records), "has_older": found.has_older}


@router.post("")
async def send(window: Window, text: Text) -> list[Json]:
    source = Styled(text)
    translations = await window.conversation.translate(window.chat, source)
    origin = history.Origin(chat_id=LOCAL, author_id=LOCAL, requester_id=LOCAL, message_id=new_id())
    new = [history.new_record(origin, source, translation) for translation in translations]
    await window.write(records.add, new, True)
    return await window.read(views, new)


@router.delete("")
async def erase_all(window: Window) -> None:
    await window.write(queries.erase_translations, LOCAL)
    await window.erase_traces()


@router.delete("/{record_id}")
async def erase(window: Window, record: Stored) -> None:
    await window.write(records.remove, [record.id])
    await window.erase_traces()


@router.put("/{record_id}/rating")
async def rate(
    window: Window, record: Stored, rating: Annotated[Literal["up", "down"], Body(embed=True)]
) -> Json:
    await window.write(feedback.rate, record, LOCAL, rating)
    return (await window.read(views, [record]))[0]


@router.put("/{record_id}/correction")
async def correct(window: Window, record: Stored, text: Text) -> Json:
    await window.write(corrections.correct, record, LOCAL, Styled(text))
    return (await window.read(views, [await find(window, record.id)]))[0]


@router.get("/{record_id}/alternatives")
async def alternatives(window: Window, record: Stored) -> list[Json]:
    found = await window.conversation.alternatives(window.chat, record)
    return [{"text": each.text.text, "formality": each.formality} for each in found]


def views(session: Session, shown: Sequence[Record]) -> list[Json]:
    ratings = queries.ratings(session, [record.id for record in shown])
    return [_view(record, ratings.get(record.id)) for record in shown]


def _view(record: Record, rating: str | None) -> Json:
    source, shown = history.texts(record)
    return {
        "id": record.id,
        "message": record.message_id,
        "source": source.text,
        "source_language": record.source_language,
        "text": shown.text,
        "language": record.target_language,
        "model": record.model_version.partition("@")[0],
        "links": [] if record.correction else links(history.translation(record)),
        "rating": rating,
        "corrected": record.correction is not None,
    }
