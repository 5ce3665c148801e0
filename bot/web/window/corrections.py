"""The list of corrections, and whether the model may be trained on feedback."""

from typing import Annotated

from fastapi import APIRouter, Body

from bot.conversation import corrections, history
from bot.store import chats, feedback
from bot.web.window.chat import LOCAL, Before, Id, Json, Window

PAGE = 50

router = APIRouter()


@router.get("/corrections")
async def page(window: Window, before: Before = history.NEWEST) -> Json:
    found = await window.read(feedback.corrections_before, LOCAL, None, before, PAGE + 1)
    rows = [
        {"id": each.id, "source": each.source.text, "text": each.correction.text}
        for each in found[:PAGE]
        if each.source and each.correction
    ]
    return {"rows": rows, "next": f"before={found[PAGE - 1].id}" if len(found) > PAGE else None}


@router.delete("/corrections/{correction_id}")
async def undo(window: Window, correction_id: Id) -> None:
    await window.write(corrections.undo, LOCAL, correction_id)


@router.get("/consent")
async def consent(window: Window) -> Json:
    person = await window.read(chats.person, LOCAL)
    return {"asked": person.asked_consent, "given": person.consents}


@router.put("/consent")
async def answer(window: Window, given: Annotated[bool, Body(embed=True)]) -> None:
    await window.database.write(
        lambda session: chats.change_person(session, LOCAL, asked_consent=True, consents=given)
    )
