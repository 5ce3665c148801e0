"""`tandem chat`."""

from typing import Annotated

import typer


def chat(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8765,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs TANDEM_ACCESS_KEY.")
    ] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the chat window.")] = True,
) -> None:
    """Chat with Tandem in the browser, and serve the HTTP API. It needs no Telegram account."""
    import asyncio
    import signal
    import threading
    import webbrowser
    from contextlib import suppress

    from bot.operations.logs import configure_logging
    from bot.settings import Settings
    from bot.store.migrate import migrate
    from bot.web.app import serving

    settings = Settings.load()
    name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    url = f"http://{name}:{port}"

    async def serve() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
        async with serving(settings, host, port) as conversation:
            print(f"Tandem is at {url} (Ctrl+C stops it)", flush=True)
            if browser:  # Some browsers do not return until they are closed.
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            await conversation.models.get()
            await asyncio.Event().wait()

    configure_logging(settings)
    migrate(settings.database_url)
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(serve())
