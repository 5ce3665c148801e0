"""Gets updates from Telegram, by long polling or by webhook, and confirms none before it is accepted.

python-telegram-bot's own Updater confirms them while they are only in memory, so it is not used.
"""

import asyncio
import logging
import warnings
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NoReturn

from telegram import Bot
from telegram.error import BadRequest

from bot.settings import Settings, SettingsError
from bot.telegram.delivery.arrival import WANTED, RawUpdate
from bot.telegram.delivery.faults import Line

log = logging.getLogger(__name__)

POLL_SECONDS = 25
Accept = Callable[[Sequence[RawUpdate]], Awaitable[None]]

# Updates are fetched as plain JSON: they are stored as such, and one that cannot be parsed spoils no others.
warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")


async def poll(bot: Bot, line: Line, accept: Accept) -> NoReturn:
    await line.persist(bot.delete_webhook)
    log.info("Serving @%s by long polling", bot.username)
    query: dict[str, object] = {"timeout": POLL_SECONDS, "allowed_updates": WANTED}
    while True:
        updates = await line.persist(
            partial(bot.do_api_request, "getUpdates", query, read_timeout=POLL_SECONDS + 10)
        )
        await accept(updates)
        # After a quiet week ids start anywhere, so an offset is used only to confirm what just came.
        query["offset"] = updates[-1]["update_id"] + 1 if updates else None


async def listen(bot: Bot, line: Line, accept: Accept, settings: Settings) -> None:
    from bot.operations.webhook import webhook_listener  # A web framework is slow to import.

    assert settings.webhook_url and settings.webhook_secret
    secret = settings.webhook_secret.get_secret_value()
    register = partial(bot.set_webhook, settings.webhook_url, allowed_updates=WANTED, secret_token=secret)
    async with webhook_listener(settings, lambda update: accept([update])):
        try:
            await line.persist(register)
        except BadRequest as error:
            raise SettingsError(f"Telegram refused TANDEM_WEBHOOK_URL: {error.message}") from None
        log.info("Serving @%s by webhook", bot.username)
        await asyncio.Future()
