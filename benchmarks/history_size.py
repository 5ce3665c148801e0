"""Times replies, /history and /forget over a small history and over a large one.

python -m benchmarks.history_size chat.tsv
"""

import asyncio
import sqlite3
import statistics
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import typer

from benchmarks.traffic import answer_time, new_bot, sentences

PEOPLE = 20
MESSAGES_EACH = 20
ROWS_IN_OTHER_CHATS = 1000  # Each of them.
PAUSE = 0.02


def grow(file: Path, rows: int) -> None:
    """Copy the bot's own rows into other people's chats, in between the originals."""
    with closing(sqlite3.connect(file)) as database, database:
        columns = [column[1] for column in database.execute("PRAGMA table_info(translations)")]
        first, last, count = database.execute(
            "SELECT min(id), max(id), count(*) FROM translations"
        ).fetchone()
        database.execute("CREATE TEMP TABLE originals AS SELECT * FROM translations")
        someone = f"1 + n % {max(1, rows // ROWS_IN_OTHER_CHATS)}"
        changed = dict.fromkeys(["chat_id", "author_id", "requester_id"], someone)
        changed |= {"id": f"{first} + n * {(last - first) // rows}", "message_id": "n", "request_id": "n"}
        numbers = f"SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT {rows - count}"
        database.execute(
            f"WITH RECURSIVE numbers(n) AS ({numbers})"
            f" INSERT OR IGNORE INTO translations SELECT {', '.join(changed.get(c, c) for c in columns)}"
            f" FROM numbers CROSS JOIN originals ON originals.rowid = 1 + n % {count}"
        )
        links = "SELECT chat_id, id, id, 'translation' FROM translations WHERE chat_id < 1e6"
        database.execute(f"INSERT INTO replies (chat_id, message_id, record_id, role) {links}")


async def forget_time(person) -> float:
    question = await person.ask("/forget")
    await asyncio.sleep(PAUSE)
    start = time.perf_counter()
    person.press(question, question.buttons[0])
    await question.edited()
    return 1000 * (time.perf_counter() - start)


async def measure(texts: list[str], rows: int) -> dict[str, float]:
    times = defaultdict(list)
    async with new_bot() as bot, bot:
        people = [bot.telegram.user() for _ in range(PEOPLE)]
        for number in range(PEOPLE * MESSAGES_EACH):
            await people[number % PEOPLE].ask(texts[number])
        await bot.terminate()
        grow(bot.home / "tandem.db", rows)
        print(f"{rows} rows: {(bot.home / 'tandem.db').stat().st_size / 1e6:.0f} MB")
        await bot.start()
        for person in people:
            for name, text in 3 * [
                ("reply", texts[0]),
                ("/history", "/history"),
                ("search", "/history zebra"),
            ]:
                await asyncio.sleep(PAUSE)
                times[name].append(await answer_time(person, text))
            times["/forget"].append(await forget_time(person))
    return {name: statistics.median(values) for name, values in times.items()}


def main(files: list[Path], small: int = 1000, large: int = 1_000_000):
    few, many = (asyncio.run(measure(sentences(files), rows)) for rows in (small, large))
    for name in few:
        print(f"{name:<9}{few[name]:7.1f} ms{many[name]:7.1f} ms  x{many[name] / few[name]:.2f}")


if __name__ == "__main__":
    typer.run(main)
