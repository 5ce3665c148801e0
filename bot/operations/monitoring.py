"""The health endpoint and the metrics page."""

from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.settings import Settings


@asynccontextmanager
async def monitoring(settings: Settings, troubles: Callable[[], Iterable[str | None]]) -> AsyncIterator[None]:
    """Serve /health and /metrics if a port is set. The bot is healthy while `troubles` names nothing."""
    if settings.metrics_port is None:
        yield
        return

    from fastapi import FastAPI, Response
    from fastapi.responses import PlainTextResponse

    from bot.operations.listener import listening

    app = FastAPI(openapi_url=None)

    @app.get("/health")
    async def health() -> Response:
        found = "\n".join(filter(None, troubles()))
        return PlainTextResponse(f"{found or 'ok'}\n", 503 if found else 200)

    @app.get("/metrics")
    async def metrics() -> Response:
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    async with listening(app, settings.metrics_host, settings.metrics_port):
        yield
