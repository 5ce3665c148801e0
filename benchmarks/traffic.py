"""What the bot's benchmarks share: a bot on a new data folder, and people who write real chat to it."""

import gc
import statistics
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from tests.bot_process import BotProcess
from tests.fake_telegram import FakeTelegram


def sentences(files: list[Path]) -> list[str]:
    """The first column of tab-separated files."""
    return [line.partition("\t")[0] for file in files for line in file.read_text().splitlines()]


@asynccontextmanager
async def new_bot():
    """Not yet started. Telegram's sending limits are lifted; everything else is as by default."""
    gc.disable()  # The fake server keeps every message, and collecting would show up as the bot's delay.
    with tempfile.TemporaryDirectory() as folder:
        async with FakeTelegram() as telegram:
            yield BotProcess(telegram, Path(folder) / "home", rate_limits=False, log_level="WARNING")


async def answer_time(person, text: str) -> float:
    """Milliseconds from the message existing at Telegram to the reply arriving there."""
    message = person.send(text)
    return 1000 * ((await person.reply()).posted_at - message.posted_at)


def summary(milliseconds: list[float]) -> str:
    p99 = statistics.quantiles(milliseconds, n=100, method="inclusive")[98]
    return (
        f"median {statistics.median(milliseconds):.1f} ms, p99 {p99:.1f} ms, worst {max(milliseconds):.1f} ms"
    )
