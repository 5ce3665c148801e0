"""A queue for each chat: strict order within a chat, and no chat waiting for another."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Lanes(Generic[T]):
    """Calls `step` again and again for each lane that holds something. The step removes what it has done.

    An empty lane leaves nothing behind, so memory follows the backlog and not the number of chats.
    """

    def __init__(self, tasks: asyncio.TaskGroup, step: Callable[[int, list[T]], Awaitable[None]]) -> None:
        self._tasks, self._step = tasks, step
        self._lanes: dict[int, list[T]] = {}
        self._moved = asyncio.Event()

    def __len__(self) -> int:
        return sum(map(len, self._lanes.values()))

    def __iter__(self) -> Iterator[list[T]]:
        return iter(self._lanes.values())

    def waiting(self, chat_id: int) -> list[T]:
        return self._lanes.get(chat_id, [])

    def open(self, chat_id: int) -> list[T]:
        """The chat's lane, to add to at once."""
        if chat_id not in self._lanes:
            self._lanes[chat_id] = []
            self._tasks.create_task(self._drain(chat_id))
        return self._lanes[chat_id]

    async def until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._moved.clear()
            await self._moved.wait()

    async def _drain(self, chat_id: int) -> None:
        while self._lanes[chat_id]:
            await self._step(chat_id, self._lanes[chat_id])
            self._moved.set()
        del self._lanes[chat_id]
        self._moved.set()
