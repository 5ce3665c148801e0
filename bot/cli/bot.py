"""`tandem bot`."""

import gc


def bot() -> None:
    """Run the Telegram bot. It needs TANDEM_TOKEN, from the environment or a .env file."""
    gc.disable()  # What imports make lives for good: collecting it slows the start, and later the replies.
    from bot.settings import Settings

    settings = Settings.load()
    settings.require_token()

    import asyncio
    import signal

    from bot.operations.lock import single_instance
    from bot.operations.logs import configure_logging
    from bot.store.migrate import migrate
    from bot.telegram.app import serve

    async def serve_until_signalled() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await serve(settings, stop)

    configure_logging(settings)
    with single_instance(settings.database_url):
        migrate(settings.database_url)
        gc.freeze()
        gc.enable()
        asyncio.run(serve_until_signalled())
