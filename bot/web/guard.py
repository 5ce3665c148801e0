"""Decides who may call. Any page that the user visits can send requests to a local port."""

import hmac
import re
from collections.abc import Awaitable, Callable
from ipaddress import ip_address

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Scope

from translator_core.captioning import photo

MAX_BODY_BYTES = 2 * 2**20

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def opens(request: Request, given: str) -> bool:
    """Whether `given` is the access key, or there is none."""
    key: str | None = request.app.state.access_key
    return not key or hmac.compare_digest(given.encode(), key.encode())


async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    response: Response
    if _has_foreign_host(request):
        response = _refuse(403, "Use localhost as the address, or set TANDEM_ACCESS_KEY.")
    elif _is_from_another_page(request):
        response = _refuse(403, "Other web pages may not call this server.")
    elif int(request.headers.get("Content-Length", 0)) > (limit := _body_limit(request.scope)):
        response = _refuse(413, f"Invalid request: the body exceeds {limit} bytes")
    else:
        response = await answer(request)
    response.headers.update(_HEADERS)
    return response


def limit_bodies(app: ASGIApp) -> ASGIApp:
    """For a body that declares no length."""
    return lambda scope, receive, send: RequestBodyLimitMiddleware(app, _body_limit(scope))(
        scope, receive, send
    )


def _body_limit(scope: Scope) -> int:
    return photo.MAX_BYTES if scope.get("path", "").startswith("/chat/photos") else MAX_BODY_BYTES


def _has_foreign_host(request: Request) -> bool:
    """A site can point its own name at 127.0.0.1. Where there is a key, that gains it nothing."""
    name = re.sub(r":\d+$", "", request.headers.get("Host", "")).strip("[]")
    return not request.app.state.access_key and not is_loopback(name)


def _is_from_another_page(request: Request) -> bool:
    path = request.scope["path"]
    if origin := request.headers.get("Origin"):
        scheme, _, host = origin.partition("://")
        if scheme.endswith("-extension"):  # The user installed it: it may translate, but not read the chat.
            return path.startswith("/chat")
        return host != request.headers.get("Host")
    # Images, scripts and links carry no Origin. A link may lead to the page itself.
    return request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and path != "/"


def _refuse(status: int, reason: str) -> Response:
    return JSONResponse({"error": reason}, status)
