"""Telling Telegram's passing troubles from its final answers."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import TypeVar

from telegram import Bot
from telegram.error import BadRequest, Conflict, NetworkError, RetryAfter, TelegramError, TimedOut

from bot.operations.metrics import ERRORS

log = logging.getLogger(__name__)
T = TypeVar("T")

os.environ["PTB_TIMEDELTA"] = "1"  # Otherwise reading `retry_after` gives a deprecation warning.

FIRST_PAUSE = 0.1
CONFLICT_PAUSE = 2.0
LONGEST_PAUSE = 10.0


def is_passing(error: BaseException) -> bool:
    if isinstance(error, BadRequest):  # python-telegram-bot makes it a kind of NetworkError.
        return False
    # A plain TelegramError is an answer that was not JSON, such as a proxy's page.
    return isinstance(error, NetworkError | RetryAfter | Conflict) or type(error) is TelegramError


def pause_after(error: BaseException, failures: int) -> float:
    """Count a passing trouble, and say how long to leave it."""
    if isinstance(error, RetryAfter):
        ERRORS.labels("flood").inc()
        wait = error.retry_after
        return wait.total_seconds() if isinstance(wait, timedelta) else wait
    pause = min(FIRST_PAUSE * 2 ** min(failures, 10), LONGEST_PAUSE)
    if isinstance(error, Conflict):  # Two pollers that retry at once only cut each other off.
        ERRORS.labels("conflict").inc()
        return max(pause, CONFLICT_PAUSE)
    ERRORS.labels("timeout" if isinstance(error, TimedOut) else "network").inc()
    return pause


async def is_answering(bot: Bot) -> bool:
    """Tells an outage from one call that keeps failing."""
    try:
        await bot.get_me()
    except TelegramError as error:
        return not is_passing(error)
    return True


class Line:
    """For the calls that the bot cannot go on without: it repeats them until Telegram answers."""

    def __init__(self) -> None:
        self.trouble: str | None = None

    async def persist(self, call: Callable[[], Awaitable[T]]) -> T:
        failures = 0
        while True:
            try:
                result = await call()
            except TelegramError as error:
                if not is_passing(error):
                    raise
                self._report(error)
                await asyncio.sleep(pause_after(error, failures))
                failures += 1
            else:
                if self.trouble:
                    log.info("Telegram answers again")
                self.trouble = None
                return result

    def _report(self, error: TelegramError) -> None:
        if isinstance(error, Conflict):
            self.trouble = (
                "Another program is receiving this bot's updates (409): stop it, or give it its own token"
            )
            log.error("%s", self.trouble)
        elif not self.trouble:
            self.trouble = f"Telegram does not answer ({type(error).__name__}); trying again"
            log.warning("%s", self.trouble)
