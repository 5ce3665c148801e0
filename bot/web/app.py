"""Puts the server together. Every failure is answered as `{"error": "why"}`."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from bot.conversation.conversation import Conversation
from bot.conversation.photos import Photos
from bot.conversation.refusal import Refusal
from bot.conversation.words import Words
from bot.operations.listener import listening
from bot.settings import Settings, SettingsError
from bot.store.database import Database
from bot.store.housekeeping import keep_house
from bot.web.api import routes
from bot.web.guard import guard, is_loopback, limit_bodies
from bot.web.window import attention, corrections, glossary, messages, photos, switches
from translator_core import TandemError

STATIC = Path(__file__).with_name("static")
WINDOW = (messages, photos, attention, switches, glossary, corrections)


@asynccontextmanager
async def serving(settings: Settings, host: str, port: int) -> AsyncIterator[Conversation]:
    """Serve inside the block. The database must be migrated."""
    key = settings.access_key.get_secret_value() if settings.access_key else None
    if not key and not is_loopback(host):
        raise SettingsError(
            f"Other machines could reach {host or 'that address'}: "
            "set TANDEM_ACCESS_KEY to a random word of 16 characters or more."
        )
    async with Database(settings.database_url) as database:
        conversation = Conversation(database)
        housekeeping = asyncio.create_task(keep_house(database, settings.retention_days))
        try:
            async with listening(_new_app(conversation, database, key), host, port):
                yield conversation
        finally:
            housekeeping.cancel()


def _new_app(conversation: Conversation, database: Database, access_key: str | None) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.conversation, app.state.database, app.state.access_key = conversation, database, access_key
    app.state.photos = Photos(conversation, database)
    app.state.api_places = asyncio.Semaphore(routes.MOST_AT_ONCE)
    app.include_router(routes.router)
    for part in WINDOW:
        app.include_router(part.router, prefix="/chat")
    app.add_api_route("/", lambda: FileResponse(STATIC / "index.html"))
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which no module loads as.
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (Refusal, TandemError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(limit_bodies)
    app.middleware("http")(guard)
    return app


async def _explain(request: Request, error: Exception) -> JSONResponse:
    match error:
        case Refusal():
            words = Words(request.headers.get("Accept-Language"))
            return JSONResponse({"error": words(error.key, at="", **error.values), "refusal": error.key}, 400)
        case TandemError():
            return JSONResponse({"error": str(error)}, 400)
        case HTTPException():
            return JSONResponse({"error": error.detail}, error.status_code, error.headers)
        case RequestValidationError():
            first = error.errors()[0]
            return JSONResponse({"error": f"Invalid request: {first['loc'][-1]}: {first['msg']}"}, 400)
    return JSONResponse({"error": "Something went wrong: see the server's log."}, 500)
