"""Describing a photo. The page keeps it, and sends it again for the attention picture."""

from base64 import b64encode

from fastapi import APIRouter, Request

from bot.conversation import history
from bot.conversation.photos import MARK, Photos
from bot.conversation.refusal import Refusal
from bot.store import records
from bot.store.columns import new_id
from bot.styled import Styled
from bot.web.window.chat import LOCAL, Json, Stored, Window
from bot.web.window.messages import views

router = APIRouter(prefix="/photos")


@router.post("")
async def describe(window: Window, request: Request) -> list[Json]:
    photos: Photos = request.app.state.photos
    origin = history.Origin(
        chat_id=LOCAL, author_id=LOCAL, requester_id=LOCAL, message_id=new_id(), trigger="photo"
    )
    async with photos.places:
        new = await photos.describe(window.chat, origin, await request.body(), Styled(MARK))
    await window.write(records.add, new, True)
    return await window.read(views, new)


@router.post("/{record_id}/overlay")
async def overlay(record: Stored, request: Request) -> Json:
    if record.trigger != "photo":
        raise Refusal("no_attention")
    photos: Photos = request.app.state.photos
    async with photos.places:
        png = await photos.overlay(record, await request.body())
    return {"url": f"data:image/png;base64,{b64encode(png).decode()}"}
