"""Receives updates that Telegram pushes."""

import asyncio
import hmac
import json
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, HTTPException, Request
from starlette.requests import ClientDisconnect

from bot.operations.listener import listening
from bot.operations.metrics import REFUSED
from bot.settings import Settings

BODY_BYTES = 2**20
ANSWER_SECONDS = 20

Accept = Callable[[dict[str, Any]], Awaitable[object]]


def webhook_listener(settings: Settings, accept: Accept) -> AbstractAsyncContextManager[None]:
    """Telegram hears that an update arrived only once `accept` has returned; otherwise it resends."""
    assert settings.webhook_secret  # Settings refuses a webhook without one.
    secret = settings.webhook_secret.get_secret_value().encode()
    app = FastAPI(openapi_url=None)

    # Any path will do: a proxy may rewrite it, and the secret is the proof.
    @app.post("/{path:path}")
    async def receive(request: Request) -> None:
        if not hmac.compare_digest(
            request.headers.get("X-Telegram-Bot-Api-Secret-Token", "").encode(), secret
        ):
            raise _refusal("webhook_secret", HTTPStatus.FORBIDDEN)
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                await accept(_parse(await _body(request)))
        except (TimeoutError, ClientDisconnect):
            raise _refusal("webhook_timeout", HTTPStatus.SERVICE_UNAVAILABLE) from None

    return listening(app, settings.webhook_host, settings.webhook_port)


async def _body(request: Request) -> bytearray:
    body = bytearray()
    declared = int(request.headers.get("Content-Length", 0))
    if declared <= BODY_BYTES:
        async for chunk in request.stream():
            body += chunk
            if len(body) > BODY_BYTES:
                break
    if max(declared, len(body)) > BODY_BYTES:
        raise _refusal("webhook_size", HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    return body


def _parse(body: bytearray) -> dict[str, Any]:
    try:
        update = json.loads(body)
    except (ValueError, RecursionError):
        update = None
    number = update.get("update_id") if isinstance(update, dict) else None
    if type(number) is not int or not 0 <= number < 2**63:
        raise _refusal("webhook_malformed", HTTPStatus.BAD_REQUEST)
    return update


def _refusal(reason: str, status: HTTPStatus) -> HTTPException:
    REFUSED.labels(reason).inc()
    return HTTPException(status)
