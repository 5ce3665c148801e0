"""Kills the bot at random while people write, rate and correct, then counts what went wrong.

python -m benchmarks.kills
"""

import asyncio
import math
import random
import re
import sqlite3
import tempfile
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from itertools import chain, pairwise
from pathlib import Path

import typer

from tests.bot_process import BotProcess
from tests.fake_telegram import ApiError, FakeTelegram, Fault, too_many_requests

FAULTS = [Fault.BAD_GATEWAY, Fault.DROPPED, Fault.UNANSWERED, ApiError(500), too_many_requests(1)]
FAULT_CHANCE = 0.01  # For each kind, on any call.
KILLED_WHILE_STARTING = 0.1
SECONDS_BETWEEN_MESSAGES = 0.015


@dataclass
class Tally:
    kills: int = 0
    faults: int = 0
    messages: int = 0
    lost: int = 0
    out_of_order: int = 0
    duplicates: int = 0
    unexplained_duplicates: int = 0  # With neither a kill nor a lost answer after the earlier copy.
    corrections: int = 0
    ratings: int = 0  # Those acknowledged.
    lost_feedback: int = 0


class Crowd:
    """People in private chats and, one in five, in groups. A hashtag numbers each message."""

    def __init__(self, telegram, chats, chance):
        self.chance = chance
        people = [telegram.user() for _ in range(chats)]
        self.authors = {each.chat if n % 5 else telegram.group([each]): each for n, each in enumerate(people)}
        self.messages, self.corrections, self.ratings = [], [], {}

    def write(self, chat):
        text = f"We are waiting for you at the station. #n{len(self.messages)}"
        self.messages.append(
            self.authors[chat].send(text if chat.private else f"/tr@tandem_bot {text}", chat=chat)
        )
        return len(self.messages) - 1

    def judge(self):
        """Rate and correct a translation that has been left alone so far, if there is one."""
        unjudged = set(self.messages) - self.ratings.keys()
        replies = [reply for chat in self.authors for reply in chat.replies if reply.reply_to in unjudged]
        if replies:
            reply = self.chance.choice(replies)
            self.ratings[reply.reply_to] = self.authors[reply.chat].press(reply, "👍")
            self.corrections.append(f"On vous attend au quai {len(self.corrections)}.")
            self.authors[reply.chat].send(f"/fix {self.corrections[-1]}", reply_to=reply)
        return bool(replies)

    async def settle(self):
        """A chat is answered in order, so once one more message is answered, nothing else is coming."""
        for chat, last in [(chat, self.write(chat)) for chat in self.authors]:
            with suppress(AssertionError):  # What is missing then counts as lost.
                await chat.telegram.until(lambda chat=chat, last=last: last in dict(answers(chat)))


def answers(chat):
    """Each translation's number with the reply that carried it, as sent. A merged reply carries several."""
    return [(int(n), reply) for reply in chat.replies for n in re.findall(r"#n(\d+)", reply.request["text"])]


async def survive_kills(bot, *, kills, messages, corrections, chats, seed):
    telegram, chance = bot.telegram, random.Random(seed)
    crowd = Crowd(telegram, chats, chance)
    for fault in FAULTS:
        telegram.fail(None, fault, times=math.inf, chance=FAULT_CHANCE)
    moments = set(chance.sample(range(messages), kills))
    async with bot:
        for number in range(messages):
            crowd.write(chance.choice(list(crowd.authors)))
            if len(crowd.corrections) < corrections * number / messages:
                crowd.judge()
            await asyncio.sleep(chance.expovariate(1 / SECONDS_BETWEEN_MESSAGES))
            if number in moments:
                await bot.kill()
                if chance.random() < KILLED_WHILE_STARTING:
                    await bot.launch()
                    await asyncio.sleep(chance.uniform(0, 1.5))
                    await bot.kill()
                await bot.start()
        await crowd.settle()
        while len(crowd.corrections) < corrections and crowd.judge():
            pass
        await crowd.settle()
        await bot.terminate()
    tally = Tally(kills, faults=sum(call.fault is not None for call in telegram.calls))
    count_replies(tally, crowd, telegram.calls)
    count_feedback(tally, crowd, bot.home / "tandem.db")
    return tally


def count_replies(tally, crowd, calls):
    sends, life = {}, 0
    for call in calls:
        life += call.method == "getMe"  # The first call of each process.
        sends[id(call.params)] = (life, call.fault)
    answered = 0
    for chat in crowd.authors:
        copies = defaultdict(list)
        for number, reply in answers(chat):
            copies[number].append(sends[id(reply.request)])
        answered += sum(crowd.messages[number].chat is chat for number in copies)
        tally.out_of_order += sum(earlier > later for earlier, later in pairwise(copies))
        for (life, fault), (next_life, _) in chain.from_iterable(map(pairwise, copies.values())):
            tally.duplicates += 1
            tally.unexplained_duplicates += life == next_life and fault is not Fault.UNANSWERED
    tally.messages, tally.lost = len(crowd.messages), len(crowd.messages) - answered


def count_feedback(tally, crowd, file):
    with closing(sqlite3.connect(file)) as database:
        stored = database.execute(
            "SELECT kind, translations.chat_id, request_id, feedback.correction"
            " FROM feedback JOIN translations ON translations.id = record_id"
        ).fetchall()
    rated = {(chat, message) for kind, chat, message, _ in stored if kind == "up"}
    acknowledged = {(message.chat.id, message.id) for message, press in crowd.ratings.items() if press.answer}
    corrected = " ".join(correction or "" for *_, correction in stored)
    tally.corrections, tally.ratings = len(crowd.corrections), len(acknowledged)
    tally.lost_feedback = len(acknowledged - rated) + sum(text not in corrected for text in crowd.corrections)


def main(kills: int = 200, messages: int = 5000, corrections: int = 500, chats: int = 100, seed: int = 0):
    async def run(home):
        async with FakeTelegram() as telegram:
            bot = BotProcess(telegram, home, rate_limits=False, log_level="ERROR")
            return await survive_kills(
                bot, kills=kills, messages=messages, corrections=corrections, chats=chats, seed=seed
            )

    with tempfile.TemporaryDirectory() as folder:
        for name, value in asdict(asyncio.run(run(Path(folder) / "home"))).items():
            print(f"{name.replace('_', ' '):<24}{value:>6}")


if __name__ == "__main__":
    typer.run(main)
