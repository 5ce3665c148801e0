"""The window's chat, as each of its endpoints receives it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Concatenate, TypeVar
from urllib.parse import unquote

from fastapi import Body, Depends, Header, HTTPException, Path, Query, Request
from pydantic import StringConstraints
from sqlalchemy.orm import Session

from bot.conversation.conversation import Conversation
from bot.conversation.history import NEWEST
from bot.conversation.refusal import Refusal
from bot.store import chats, records
from bot.store.database import Database
from bot.store.tables import Chat, Record
from bot.web.guard import opens
from translator_core.text.message import MAX_CHARACTERS

T = TypeVar("T")

LOCAL = 0  # the id of both the chat and its one person

Json = dict[str, Any]
Id = Annotated[int, Path(ge=0, le=NEWEST)]
Before = Annotated[int, Query(ge=0, le=NEWEST)]
# PostgreSQL stores no NUL.
MaybeText = Annotated[str, StringConstraints(max_length=MAX_CHARACTERS, pattern=r"^[^\x00]*$")]
Text = Annotated[MaybeText, Body(embed=True, min_length=1)]


@dataclass(frozen=True, slots=True)
class LocalChat:
    conversation: Conversation
    database: Database
    chat: Chat

    async def read(self, query: Callable[Concatenate[Session, ...], T], *arguments: Any) -> T:
        return await self.database.read(lambda session: query(session, *arguments))

    async def write(self, change: Callable[Concatenate[Session, ...], T], *arguments: Any) -> T:
        return await self.database.write(lambda session: change(session, *arguments))

    async def erase_traces(self) -> None:
        await self.conversation.clear_caches()
        await self.database.erase_traces()


async def _window(request: Request, x_access_key: Annotated[str, Header()] = "") -> LocalChat:
    if not opens(request, unquote(x_access_key)):
        raise HTTPException(401, "The access key is missing or wrong.")
    database: Database = request.app.state.database
    chat = await database.read(lambda session: chats.chat(session, LOCAL))
    return LocalChat(request.app.state.conversation, database, chat)


Window = Annotated[LocalChat, Depends(_window)]


async def find(window: Window, record_id: Id) -> Record:
    if record := await window.read(records.get, LOCAL, record_id):
        return record
    raise Refusal("translation_gone")


Stored = Annotated[Record, Depends(find)]
