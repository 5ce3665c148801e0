"""Runs the translator off the event loop, in batches of whatever is waiting."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from translator_core import Request, Translation, Translator

T = TypeVar("T")

SHORT_CHARACTERS = 400
BATCH_CHARACTERS = 1200


@dataclass(slots=True)
class _Job:
    translator: Translator
    request: Request
    answer: asyncio.Future[Translation]


class Inference:
    """Slow work has threads of its own, so that it stalls no ordinary message."""

    def __init__(self) -> None:
        self._main_model = _Batcher("translate")
        self._added_models = _Batcher("translate-added")  # These are many times slower.
        self._slow = ThreadPoolExecutor(2, "slow")

    async def translate(self, translator: Translator, request: Request) -> Translation:
        if len(request.text) > SHORT_CHARACTERS:
            return (await self.slowly(lambda: translator.translate_requests([request])))[0]
        named = {request.source, request.to, *(request.pair or ())}
        batcher = self._main_model if named <= {None, *translator.directions[0]} else self._added_models
        return await batcher.translate(translator, request)

    async def slowly(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._slow.submit(work))


class _Batcher:
    """One thread, serving in order of arrival. A chat asks for one message at a time, so chats take turns."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, name)
        self._waiting: deque[_Job] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def translate(self, translator: Translator, request: Request) -> Translation:
        job = _Job(translator, request, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await job.answer

    async def _work(self) -> None:
        while batch := self._next_batch():
            await self._run(batch)

    def _next_batch(self) -> list[_Job]:
        """The oldest job, and as many others for the same translator as fit."""
        batch: list[_Job] = []
        passed_over: list[_Job] = []
        size = 0
        while self._waiting and size < BATCH_CHARACTERS:
            job = self._waiting.popleft()
            if job.answer.cancelled():
                continue
            if batch and job.translator is not batch[0].translator:
                passed_over.append(job)
            else:
                batch.append(job)
                size += len(job.request.text)
        self._waiting.extendleft(reversed(passed_over))
        return batch

    async def _run(self, batch: Sequence[_Job]) -> None:
        translating = self._thread.submit(
            batch[0].translator.translate_requests, [job.request for job in batch]
        )
        try:
            translations = await asyncio.wrap_future(translating)
        except Exception as error:
            if len(batch) > 1:  # One message is at fault, and must not take the others with it.
                for job in batch:
                    await self._run([job])
            elif not batch[0].answer.cancelled():
                batch[0].answer.set_exception(error)
            return
        for job, translation in zip(batch, translations, strict=True):
            if not job.answer.cancelled():
                job.answer.set_result(translation)
