"""Keeps to Telegram's sending limits: one a second in a chat, 20 a minute in a group, 30 a second overall."""

import asyncio
import time
from collections import OrderedDict, deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from bot.telegram.delivery.actions import is_group

SECOND = 1.0
MINUTE = 60.0
CHAT_BURST = 3
GROUP_PER_MINUTE = 20
GROUP_BURST = 12  # Past this, a group's remaining calls are spread over the rest of the minute.
OVERALL_PER_SECOND = 30
LONGEST_SLOT = 3.0  # so that calls that hang do not starve the other chats


@dataclass(slots=True)
class _Usage:
    calls: deque[float] = field(default_factory=deque)  # those of the last minute
    paid_until: float = 0.0  # when they would have ended at one a second
    held_until: float = 0.0
    flooded_until: float = 0.0  # a while after Telegram last said "too many requests"


class Pace:
    def __init__(self, limited: bool, clock: Callable[[], float] = time.monotonic) -> None:
        self._limited, self._clock = limited, clock
        self._chats: OrderedDict[int, _Usage] = OrderedDict()
        self._slots = asyncio.Semaphore(OVERALL_PER_SECOND)

    @asynccontextmanager
    async def call(self, chat_id: int) -> AsyncIterator[None]:
        """Wait until the chat may make a call.

        It counts from its end: Telegram has seen it by then, however uneven the travel times.
        """
        if (delay := self.delay(chat_id)) > 0:
            await asyncio.sleep(delay)
        if not self._limited:
            yield
            return
        await self._slots.acquire()
        loop = asyncio.get_running_loop()
        release = loop.call_later(LONGEST_SLOT, self._slots.release)
        try:
            yield
        finally:
            self.count(chat_id)
            if loop.time() + SECOND < release.when():
                release.cancel()
                loop.call_later(SECOND, self._slots.release)

    def delay(self, chat_id: int) -> float:
        usage, now = self._usage(chat_id), self._clock()
        ready = max(usage.held_until, usage.paid_until - (CHAT_BURST - 1) * SECOND)
        if is_group(chat_id) and len(usage.calls) >= GROUP_BURST:
            left = max(0, GROUP_PER_MINUTE - len(usage.calls))
            first, last = usage.calls[0], usage.calls[-1]
            ready = max(ready, last + (first + MINUTE - last) / (left + 1))
        return ready - now

    def count(self, chat_id: int) -> None:
        now, usage = self._clock(), self._keep(chat_id)
        usage.calls.append(now)
        usage.paid_until = max(usage.paid_until, now) + SECOND

    def hold(self, chat_id: int, seconds: float, flooded: bool) -> None:
        usage = self._keep(chat_id)
        usage.held_until = self._clock() + seconds
        if flooded:
            usage.flooded_until = usage.held_until + GROUP_BURST * SECOND

    def is_crowded(self, chat_id: int, waiting: int) -> bool:
        """Whether a group would fall behind if each waiting reply went out alone."""
        usage = self._usage(chat_id)
        outrun = len(usage.calls) >= GROUP_BURST or len(usage.calls) + waiting > GROUP_PER_MINUTE
        return is_group(chat_id) and (self._clock() < usage.flooded_until or (self._limited and outrun))

    def _usage(self, chat_id: int) -> _Usage:
        usage = self._chats.get(chat_id) or _Usage()
        while usage.calls and usage.calls[0] <= self._clock() - MINUTE:
            usage.calls.popleft()
        return usage

    def _keep(self, chat_id: int) -> _Usage:
        """The chat's entry, to change. Those of chats that have gone quiet are dropped on the way."""
        while self._chats:
            oldest = next(iter(self._chats.values()))
            if max(oldest.paid_until, oldest.held_until) > self._clock() - MINUTE:
                break
            self._chats.popitem(last=False)
        self._chats[chat_id] = self._usage(chat_id)
        self._chats.move_to_end(chat_id)
        return self._chats[chat_id]
