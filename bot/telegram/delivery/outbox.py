"""Replies wait here, on disk, until Telegram has them. A kill loses none, but may repeat one."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import msgspec
from sqlalchemy.orm import Session
from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, Forbidden, InvalidToken, RetryAfter

from bot.operations.metrics import ERRORS, REPLY_SECONDS
from bot.store import chats, queues, replies
from bot.store.columns import new_id
from bot.store.database import Database
from bot.telegram.delivery import actions, faults, merging
from bot.telegram.delivery.actions import Action, EraseTraces, React, Rewrite, Send, SendPhoto
from bot.telegram.delivery.lanes import Lanes
from bot.telegram.delivery.pace import Pace

log = logging.getLogger(__name__)

MOST_STRIKES = 8
LONGEST_TRY = 24 * 3600
# What Telegram answers when the chat has changed under a reply. Any other refusal is a bug here.
EXPECTED = (
    "not modified",
    "not found",
    "rights",
    "topic_",
    "can't be",
    "reaction",
    "message_id_invalid",
    "quote",
)


@dataclass(eq=False, slots=True)
class Letter:
    chat_id: int
    person_id: int  # whom it answers
    action: Action
    since: float = field(default_factory=time.monotonic)  # when its update arrived
    id: int = field(default_factory=new_id)
    failures: int = 0
    strikes: int = 0  # failures while other letters got through
    failed_at: int | None = None  # the outbox's count of deliveries at the last failure


def store(session: Session, letters: Sequence[Letter]) -> None:
    """Write letters in the caller's transaction. After its commit, hand them to `Outbox.release`."""
    rows = [
        {
            "id": it.id,
            "chat_id": it.chat_id,
            "person_id": it.person_id,
            "payload": msgspec.json.encode(it.action),
        }
        for it in letters
        if not (isinstance(it.action, SendPhoto) and it.action.private)
    ]
    queues.add_letters(session, rows)


class Outbox:
    def __init__(self, tasks: asyncio.TaskGroup, bot: Bot, database: Database, pace: Pace) -> None:
        self.lanes = Lanes(tasks, self._send_next)
        self._bot, self._database, self._pace = bot, database, pace
        self._deliveries = 0
        self._sending: set[int] = set()
        self._open = asyncio.Event()
        self._open.set()

    async def recover(self) -> None:
        rows = await self._database.read(queues.waiting_letters)
        decode = msgspec.json.Decoder(Action).decode
        self.release([Letter(row.chat_id, row.person_id, decode(row.payload), id=row.id) for row in rows])

    def release(self, letters: Sequence[Letter], first: bool = False) -> None:
        for letter in reversed(letters) if first else letters:
            lane = self.lanes.open(letter.chat_id)
            lane.insert(0 if first else len(lane), letter)

    def waiting(self) -> list[Letter]:
        return [letter for lane in self.lanes for letter in lane]

    def withdraw(self, letters: Collection[Letter]) -> None:
        """Take letters out of their lanes, once their rows are gone."""
        for chat_id in {letter.chat_id for letter in letters}:
            lane = self.lanes.waiting(chat_id)
            lane[:] = [letter for letter in lane if letter not in letters]

    async def sent(self, chat_id: int, record_ids: Collection[int]) -> None:
        """Wait until the replies that show these translations have their message ids."""

        def shows_one(letter: Letter) -> bool:
            return isinstance(letter.action, Send) and any(i in record_ids for i in letter.action.record_ids)

        await self.lanes.until(lambda: not any(map(shows_one, self.lanes.waiting(chat_id))))

    async def settled(self, chat_id: int) -> None:
        """Wait until a message that is on its way to the chat, and may already be seen there, is recorded."""
        ahead = self.lanes.waiting(chat_id)[:1] if chat_id in self._sending else []
        await self.lanes.until(
            lambda: chat_id not in self._sending or not set(ahead) & set(self.lanes.waiting(chat_id))
        )

    async def close(self) -> None:
        """Start no more calls, and wait for those under way: cut short, they would be repeated."""
        self._open.clear()
        await self.lanes.until(lambda: not self._sending)

    async def _send_next(self, chat_id: int, lane: list[Letter]) -> None:
        letter, failures = lane[0], lane[0].failures
        if isinstance(letter.action, EraseTraces):
            await self._database.erase_traces()
            await self._finish([letter])
            return
        async with self._pace.call(chat_id):
            is_suspect = failures >= MOST_STRIKES - 1 and await faults.is_answering(self._bot)
            await self._open.wait()
            if lane and not isinstance(lane[0].action, EraseTraces):  # /forget may have thinned it meanwhile.
                await self._call(chat_id, lane)
            if is_suspect and letter.failures > failures and letter in lane:
                await self._overtake(letter, lane)

    async def _overtake(self, stuck: Letter, lane: list[Letter]) -> None:
        """Telegram answers, yet this letter keeps failing. The next one tells whether it is at fault."""
        if behind := next((it for it in lane if it is not stuck and isinstance(it.action, Send)), None):
            self._pace.count(stuck.chat_id)
            await self._call(stuck.chat_id, [behind])
            if behind not in lane:
                stuck.strikes = MOST_STRIKES  # Its next try is its last.

    async def _call(self, chat_id: int, lane: list[Letter]) -> None:
        # What has failed goes alone: the fault may lie in a letter that it was merged with.
        crowded = self._pace.is_crowded(chat_id, len(lane)) and not lane[0].failures
        action, taken = merging.next_action([letter.action for letter in lane], crowded)
        letters = [lane[index] for index in taken]
        self._sending.add(chat_id)
        try:
            message_id = await actions.perform(self._bot, chat_id, action)
        except Exception as error:
            await self._handle_failure(letters, action, error)
        else:
            await self._record(letters, action, message_id)
        finally:
            self._sending.discard(chat_id)

    async def _record(self, letters: list[Letter], action: Action, message_id: int | None) -> None:
        self._deliveries += 1
        for letter in letters:
            REPLY_SECONDS.observe(time.monotonic() - letter.since)

        def link(session: Session) -> None:
            if isinstance(action, Send) and action.record_ids and message_id:
                replies.link(session, letters[0].chat_id, message_id, action.record_ids, action.role)

        await self._finish(letters, link)

    async def _handle_failure(self, letters: list[Letter], action: Action, error: Exception) -> None:
        chat_id = letters[0].chat_id
        if faults.is_passing(error):
            await self._try_later(letters, error)
        elif isinstance(error, ChatMigrated):
            await self._follow(chat_id, error.new_chat_id)
        elif isinstance(error, Forbidden):
            ERRORS.labels("forbidden").inc()
            await self._finish(letters, lambda session: chats.change_chat(session, chat_id, active=False))
        elif isinstance(error, BadRequest):
            await self._give_way(letters, action, error)
        elif isinstance(error, InvalidToken) and not isinstance(action, React):  # Old servers lack reactions.
            raise error
        else:
            ERRORS.labels("undeliverable").inc()
            log.error("A %s could not be made and is dropped", type(action).__name__, exc_info=error)
            await self._finish(letters)

    async def _try_later(self, letters: list[Letter], error: Exception) -> None:
        """An outage is waited out. Only a letter that keeps failing while others get through is given up."""
        letter = letters[0]
        pause = faults.pause_after(error, letter.failures)
        if isinstance(error, RetryAfter):
            self._pace.hold(letter.chat_id, pause, flooded=True)
            return
        if not letter.failures:
            log.warning("A reply did not get through (%s); trying again", type(error).__name__)
        letter.failures += 1
        letter.strikes += letter.failed_at not in (None, self._deliveries)
        letter.failed_at = self._deliveries
        if letter.strikes < MOST_STRIKES and time.monotonic() - letter.since < LONGEST_TRY:
            self._pace.hold(letter.chat_id, pause, flooded=False)
        else:
            ERRORS.labels("undeliverable").inc()
            log.error("A reply is dropped after %d tries", letter.failures)
            await self._finish([letter])

    async def _give_way(self, letters: list[Letter], action: Action, error: BadRequest) -> None:
        letter, reason = letters[0], error.message.lower()
        expected = any(each in reason for each in EXPECTED)
        if len(letters) > 1 and not expected:
            letter.failures += 1
            return
        if other := actions.second_best(action, error):
            letter.action = other
            return
        if "not modified" not in reason:
            ERRORS.labels("rejected").inc()
        if not expected:
            # The rest of Telegram's sentence can quote the message.
            log.error("Telegram refused a %s: %s", type(action).__name__, reason.split("'")[0].split('"')[0])

        def unlink(session: Session) -> None:
            if isinstance(action, Rewrite) and "not found" in reason:
                replies.unlink(session, letter.chat_id, action.message_id)

        await self._finish(letters, unlink)

    async def _follow(self, old_id: int, new_id: int) -> None:
        """The group has become a supergroup: its rows and its waiting letters go there."""
        old = list(self.lanes.waiting(old_id))
        moved = [
            Letter(new_id, letter.person_id, action, letter.since, letter.id)
            for letter in old
            if (action := actions.for_supergroup(letter.action))
        ]

        def move(session: Session) -> None:
            chats.move_chat(session, old_id, new_id)
            store(session, moved)

        await self._finish(old, move)
        self.release(moved, first=True)

    async def _finish(self, letters: list[Letter], also: Callable[[Session], None] | None = None) -> None:
        def finish(session: Session) -> None:
            queues.remove_letters(session, [letter.id for letter in letters])
            if also:
                also(session)

        await self._database.write(finish)
        self.withdraw(letters)
