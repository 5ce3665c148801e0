"""What a large glossary or history costs its own chat, and what a long message costs the others.

python -m benchmarks.demanding_chats chat.tsv
"""

import asyncio
import random
import time
from pathlib import Path

import typer
from sqlalchemy import select
from sqlalchemy.orm import Session

from benchmarks.traffic import answer_time, new_bot, sentences, summary
from bot.store import chats
from bot.store.columns import new_id
from bot.store.connection import open_engine, writing
from bot.store.tables import CorrectedSentence, Feedback, Record

TERMS = 10_000
CORRECTIONS = 100_000
HISTORY = 100_000
PAUSE = 0.02


def add_corrections(home: Path, chat_id: int) -> None:
    """Other sentences beside the chat's one real correction, so that every look-up searches them all."""
    chance = random.Random(0)
    with (
        writing(open_engine(f"sqlite:///{home / 'tandem.db'}")) as connection,
        Session(connection) as session,
    ):
        assert chats.chat(session, chat_id).has_corrections
        real = session.scalars(select(Feedback)).one().values()
        ids = [new_id() for _ in range(CORRECTIONS)]
        connection.execute(Feedback.__table__.insert(), [real | {"id": each} for each in ids])
        sentence = session.scalars(select(CorrectedSentence)).one().values()
        rows = [sentence | {"id": each, "feedback_id": each, "digest": chance.randbytes(16)} for each in ids]
        connection.execute(CorrectedSentence.__table__.insert(), rows)


def add_history(home: Path, chat_id: int) -> None:
    with (
        writing(open_engine(f"sqlite:///{home / 'tandem.db'}")) as connection,
        Session(connection) as session,
    ):
        real = session.scalars(select(Record).where(Record.chat_id == chat_id)).one().values()
        connection.execute(Record.__table__.insert(), [real | {"id": new_id()} for _ in range(HISTORY)])


async def long_history(bot, texts):
    person = bot.telegram.user()
    await person.ask(texts[0])
    await asyncio.to_thread(add_history, bot.home, person.id)
    for command in ("/history", "/history zebra", "/stats"):
        print(f"{command:<29}", summary([await answer_time(person, command) for _ in range(9)]))


async def glossary_and_corrections(bot, texts):
    plain, demanding = bot.telegram.user(), bot.telegram.user()
    await demanding.ask("/fix Pas de réunion.", reply_to=await demanding.ask("The meeting is off."))
    await demanding.reply()  # The question about training.
    await asyncio.to_thread(add_corrections, bot.home, demanding.id)
    words = sorted({word for text in texts for word in text.lower().split() if word.isalpha()})
    rows = (f"{words[number % len(words)]} widget{number},bidule{number}" for number in range(TERMS))
    demanding.send_document("terms.csv", "\n".join(rows).encode(), "/glossary import")
    assert str(TERMS) in (await demanding.reply()).text
    print(f"first reply after the import  {await answer_time(demanding, texts[0]):.0f} ms")
    times = {plain: [], demanding: []}
    for text in texts:
        for person in times:
            await asyncio.sleep(PAUSE)
            times[person].append(await answer_time(person, text))
    print("an empty chat                ", summary(times[plain]))
    print("with terms and corrections   ", summary(times[demanding]))


async def long_messages(bot, texts, model):
    writer, other = bot.telegram.user(), bot.telegram.user()
    await writer.press(await writer.ask("/settings"), model)
    await writer.ask("Hello!")
    long, beside = [], []
    for first in range(5):
        answer = asyncio.create_task(answer_time(writer, " ".join(texts[first:])[:3000]))
        while not answer.done():
            beside.append(await answer_time(other, texts[len(beside) % len(texts)]))
        long.append(answer.result())
    print(f"3,000 characters with {model}   ", summary(long))
    print("another chat meanwhile       ", summary(beside))


async def run(texts):
    async with new_bot() as bot:
        start = time.perf_counter()
        first = asyncio.create_task(answer_time(bot.telegram.user(), "Hello, how are you?"))
        async with bot:
            print(f"start to first poll           {1000 * (time.perf_counter() - start):.0f} ms")
            print(f"start to first reply          {await first:.0f} ms")
            await glossary_and_corrections(bot, texts)
            for model in ("word", "char"):
                await long_messages(bot, texts, model)
            await long_history(bot, texts)


def main(files: list[Path], count: int = 200):
    asyncio.run(run(sentences(files)[:count]))


if __name__ == "__main__":
    typer.run(main)
