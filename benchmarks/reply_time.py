"""The bot's own share of a reply, and what an attention picture costs its chat and the others.

python -m benchmarks.reply_time chat.tsv
"""

import asyncio
import random
import time
from pathlib import Path

import typer

from benchmarks.traffic import answer_time, new_bot, sentences, summary
from translator_core import Translator

PAUSE = 0.02  # Lets the bot finish recording one reply before the next message is timed.


async def run(texts):
    translator = Translator()
    whole, own, pictures, beside = [], [], [], []
    async with new_bot() as bot, bot:
        alice, bob = bot.telegram.user(), bot.telegram.user()
        for text in texts:
            await asyncio.sleep(PAUSE)
            start = time.perf_counter()
            translator.translate(text)
            translating = 1000 * (time.perf_counter() - start)
            whole.append(await answer_time(alice, text))
            own.append(whole[-1] - translating)

        for text in texts[: len(texts) // 3]:
            await alice.ask(text)
            await asyncio.sleep(PAUSE)
            picture, other = await asyncio.gather(answer_time(alice, "/attention"), answer_time(bob, text))
            pictures.append(picture)
            beside.append(other)
            await alice.ask("/languages")
            while alice.chat.unread or alice.chat.replies[-1].file:  # A picture for each further sentence.
                await alice.reply()

    print("update to reply            ", summary(whole))
    print("less the translation       ", summary(own))
    print("first picture after a start", f"{pictures[0]:.1f} ms")
    print("attention picture          ", summary(pictures[1:]))
    print("another chat meanwhile     ", summary(beside))


def main(files: list[Path], count: int = 300):
    asyncio.run(run(random.Random(0).sample(sentences(files), count)))


if __name__ == "__main__":
    typer.run(main)
