import asyncio
import threading

import pytest

from bot.conversation.inference import BATCH_CHARACTERS, Inference
from translator_core import LanguageError, Request


class Watched:
    """The real translator, with its batches noted and its long messages held."""

    def __init__(self, translator):
        self.translator, self.batches, self.go_on = translator, [], threading.Event()
        self.directions = translator.directions

    def translate_requests(self, requests):
        self.batches.append(len(requests))
        if len(requests[0].text) > 1000:
            assert self.go_on.wait(60)
        return self.translator.translate_requests(requests)


async def test_messages_that_wait_together_share_small_batches(translator):
    watched, inference = Watched(translator), Inference()
    texts = [f"I have {number} cats." for number in range(100, 300)]
    results = await asyncio.gather(*(inference.translate(watched, Request(text)) for text in texts))
    assert [result.source_text for result in results] == texts
    assert len(watched.batches) == 3 and max(watched.batches) == BATCH_CHARACTERS // len(texts[0])


async def test_a_long_message_stalls_nobody(translator):
    watched, inference = Watched(translator), Inference()
    long = asyncio.create_task(inference.translate(watched, Request("The cat is black. " * 60)))
    await asyncio.sleep(0)
    assert "chien" in (await inference.translate(watched, Request("The dog is small."))).text
    assert not long.done()
    watched.go_on.set()
    assert (await long).text.count("noir") == 60


async def test_a_failure_or_a_cancellation_touches_only_its_own_message(translator):
    inference = Inference()
    bad, dropped, good = (
        asyncio.create_task(inference.translate(translator, Request("The dog is small.", to=to)))
        for to in ("xx", "fr", "fr")
    )
    await asyncio.sleep(0)
    dropped.cancel()
    assert "chien" in (await good).text
    with pytest.raises(LanguageError):
        await bad
