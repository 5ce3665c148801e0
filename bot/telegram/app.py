"""Puts the bot together, runs it, and stops it without cutting a reply short."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from telegram import Bot
from telegram.error import EndPointNotFound, InvalidToken

from bot.conversation.conversation import Conversation
from bot.conversation.photos import Photos
from bot.operations.metrics import QUEUE_DEPTH
from bot.operations.monitoring import monitoring
from bot.settings import Settings, SettingsError
from bot.store.database import Database
from bot.store.housekeeping import keep_house
from bot.telegram import menus, routing
from bot.telegram.delivery import receiving
from bot.telegram.delivery.arrival import RawUpdate
from bot.telegram.delivery.faults import Line
from bot.telegram.delivery.inbox import Inbox
from bot.telegram.delivery.outbox import Outbox
from bot.telegram.delivery.pace import Pace
from bot.telegram.handlers.inline import InlineQueries
from bot.telegram.transport import Transport
from bot.telegram.turn import Services
from translator_core import TandemError

log = logging.getLogger(__name__)

# Together well inside the ten seconds that Docker allows. What is left then waits on disk.
DRAIN_SECONDS = 5
CLOSE_SECONDS = 2


class _Stopped(Exception):
    """Ends a task group, and with it every task."""


async def serve(settings: Settings, stop: asyncio.Event) -> None:
    """Serve until `stop` is set. The database must be migrated."""
    bot, line = _new_bot(settings), Line()
    try:
        async with (
            Database(settings.database_url) as database,
            monitoring(settings, lambda: [database.trouble, line.trouble]),
            asyncio.TaskGroup() as tasks,
        ):
            outbox = Outbox(tasks, bot, database, Pace(settings.rate_limits))
            conversation = Conversation(database)
            services = Services(
                settings, bot, database, conversation, Photos(conversation, database), outbox, tasks
            )
            handle = partial(routing.handle, services)
            inbox = Inbox(tasks, bot, database, outbox, handle, settings.rate_limits)
            QUEUE_DEPTH.labels("inbox").set_function(inbox.lanes.__len__)
            QUEUE_DEPTH.labels("outbox").set_function(outbox.lanes.__len__)
            receiver = tasks.create_task(_receive(services, inbox, line))
            await stop.wait()
            receiver.cancel()
            await _drain(inbox, outbox)
            raise _Stopped
    except* _Stopped:
        log.info("Stopped")
    except* (InvalidToken, EndPointNotFound):
        raise SettingsError(
            "Telegram rejected the token: copy it from @BotFather into TANDEM_TOKEN, "
            "and check TANDEM_API_URL if you set it."
        ) from None
    except* TandemError as errors:
        raise errors.exceptions[0] from None
    finally:
        await bot.shutdown()


async def _receive(services: Services, inbox: Inbox, line: Line) -> None:
    bot, settings = services.bot, services.settings
    await line.persist(bot.initialize)
    await services.conversation.models.get()
    await services.outbox.recover()
    await inbox.recover()
    services.tasks.create_task(menus.publish(bot))
    services.tasks.create_task(keep_house(services.database, settings.retention_days))
    inline = InlineQueries(services)

    async def accept(updates: Sequence[RawUpdate]) -> None:
        inline.answer(updates)
        await inbox.accept(updates)

    if settings.webhook_url:
        await receiving.listen(bot, line, accept, settings)
    else:
        await receiving.poll(bot, line, accept)


async def _drain(inbox: Inbox, outbox: Outbox) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(DRAIN_SECONDS):
            await inbox.lanes.until(lambda: not inbox.lanes)
            await outbox.lanes.until(lambda: not outbox.lanes)
    with suppress(TimeoutError):
        await asyncio.wait_for(outbox.close(), CLOSE_SECONDS)


def _new_bot(settings: Settings) -> Bot:
    request = Transport(settings.api_url)
    return Bot(
        settings.require_token(),
        base_url=f"{settings.api_url}/bot",
        base_file_url=f"{settings.api_url}/file/bot",
        request=request,
        get_updates_request=request,
    )
