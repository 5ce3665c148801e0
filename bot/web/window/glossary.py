"""The chat's glossary."""

import asyncio
from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Body, Query, Request, Response

from bot.conversation import glossary
from bot.conversation.refusal import Refusal
from bot.store import glossary as stored
from bot.web.window.chat import LOCAL, Json, LocalChat, MaybeText, Text, Window
from translator_core import Term

PAGE = 100

router = APIRouter(prefix="/glossary")


@router.get("")
async def page(window: Window, offset: Annotated[int, Query(ge=0, le=glossary.MOST_TERMS)] = 0) -> Json:
    terms = await window.read(stored.terms, LOCAL, PAGE + 1, offset)
    rows = [{"source": term.source, "target": term.target} for term in terms[:PAGE]]
    return {"rows": rows, "next": f"offset={offset + PAGE}" if len(terms) > PAGE else None}


@router.post("")
async def add(window: Window, source: Text, target: Annotated[MaybeText, Body()] = "") -> None:
    await _add(window, [Term(source.strip(), target.strip() or None)])


@router.delete("")
async def remove(window: Window, source: Text) -> None:
    await window.write(stored.remove, LOCAL, [Term(source).key])


@router.post("/csv")
async def import_file(window: Window, request: Request) -> int:
    terms = await asyncio.to_thread(glossary.read_file, await request.body())
    await _add(window, terms)
    return len(terms)


@router.get("/csv")
async def export_file(window: Window) -> Response:
    built = await window.conversation.glossaries.of(window.chat)
    if not built:
        raise Refusal("glossary_empty")
    return Response(await asyncio.to_thread(built.to_csv), media_type="text/csv")


async def _add(window: LocalChat, terms: Sequence[Term]) -> None:
    await window.read(glossary.check_room, LOCAL, terms)
    await window.write(stored.add, LOCAL, LOCAL, terms)
