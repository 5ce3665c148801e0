"""The bot under many private chats at once.

python -m benchmarks.load steady chat.tsv --rate 150   # latency, and whether it keeps up
python -m benchmarks.load flat-out chat.tsv            # the highest rate, and memory over time
"""

import asyncio
import itertools
import random
import time
from pathlib import Path

import psutil
import typer

from benchmarks.traffic import answer_time, new_bot, sentences, summary

app = typer.Typer()


@app.command()
def steady(files: list[Path], rate: float = 30, seconds: float = 60, chats: int = 1000):
    """Messages arrive at random moments, whether or not earlier ones are answered."""

    async def run():
        chance, texts = random.Random(0), sentences(files)
        moments = sorted(chance.uniform(0, seconds) for _ in range(round(rate * seconds)))
        async with new_bot() as bot, bot:
            people = [bot.telegram.user() for _ in range(chats)]
            await bot.telegram.user().ask("Hello, how are you?")
            due = {person.chat: [] for person in people}
            process = psutil.Process(bot.process.pid)
            start, cpu = time.perf_counter(), sum(process.cpu_times()[:2])
            for moment in moments:
                await asyncio.sleep(start + moment - time.perf_counter())
                due[chance.choice(people).send(chance.choice(texts)).chat].append(start + moment)
            for chat, times in due.items():
                await bot.telegram.until(lambda chat=chat, times=times: len(chat.replies) >= len(times))
            cpu = sum(process.cpu_times()[:2]) - cpu
        pairs = [
            (at, reply.posted_at) for chat in due for at, reply in zip(due[chat], chat.replies, strict=True)
        ]
        elapsed = max(answered for _, answered in pairs) - start
        print(f"{len(pairs)} messages answered in {elapsed:.1f} s: {len(pairs) / elapsed:.1f} a second")
        print(summary([1000 * (answered - at) for at, answered in pairs]))
        print(f"{1000 * cpu / len(pairs):.1f} ms of the bot's CPU time a message")

    asyncio.run(run())


@app.command()
def flat_out(files: list[Path], messages: int = 100_000, chats: int = 1000, waiting: int = 100):
    """A fixed number of messages is always waiting."""

    async def run():
        chance, texts, numbers = random.Random(0), sentences(files), itertools.count(1)
        async with new_bot() as bot, bot:
            process, start = psutil.Process(bot.process.pid), time.perf_counter()

            async def keep_writing(people):
                while (number := next(numbers)) <= messages:
                    await answer_time(chance.choice(people), chance.choice(texts))
                    if number % (messages // 10) == 0:
                        rate, memory = number / (time.perf_counter() - start), process.memory_info().rss / 1e6
                        print(f"{number:>7} messages {rate:6.0f} a second {memory:6.0f} MB", flush=True)

            people = [bot.telegram.user() for _ in range(chats)]
            await asyncio.gather(*(keep_writing(people[first::waiting]) for first in range(waiting)))

    asyncio.run(run())


if __name__ == "__main__":
    app()
