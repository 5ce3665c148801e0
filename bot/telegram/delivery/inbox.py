"""Updates wait here, on disk, from before Telegram is told that they arrived until they are handled.

What an update changes, the replies it calls for and its own erasure are one transaction. So after a kill
it has either happened whole, or is handled again from the start.
"""

import asyncio
import json
import logging
from bisect import insort
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from sqlalchemy.orm import Session
from telegram import Bot
from telegram.error import InvalidToken

from bot.conversation.words import Words
from bot.operations.metrics import ERRORS, REFUSED, UPDATES
from bot.store import queues
from bot.store.database import Database
from bot.styled import Styled
from bot.telegram.delivery import faults
from bot.telegram.delivery.actions import Action, Place, Send, is_group
from bot.telegram.delivery.admission import OVERALL, Admission, flood_notice
from bot.telegram.delivery.arrival import Arrival, RawUpdate
from bot.telegram.delivery.lanes import Lanes
from bot.telegram.delivery.outbox import Letter, Outbox, store

log = logging.getLogger(__name__)

MOST_TRIES = 3
MOST_CALLS_FAILED = 8  # by an update that needs an answer from Telegram, outages aside


@dataclass(slots=True)
class Effects:
    """What handling an update comes to. Nothing of it has happened yet."""

    changes: list[Callable[[Session], object]] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    # These run between the commit and the replies.
    afterwards: list[Callable[[], Awaitable[object]]] = field(default_factory=list)


class Inbox:
    def __init__(
        self,
        tasks: asyncio.TaskGroup,
        bot: Bot,
        database: Database,
        outbox: Outbox,
        handle: Callable[[Arrival], Awaitable[Effects]],
        limited: bool,
    ) -> None:
        self.lanes = Lanes(tasks, self._handle_next)
        self._bot, self._database, self._outbox = bot, database, outbox
        self._handle, self._limited = handle, limited
        self._warned: set[tuple[int, int]] = set()

    async def recover(self) -> None:
        payloads = await self._database.read(queues.waiting_updates)
        for arrival in filter(None, (Arrival.of(json.loads(payload)) for payload in payloads)):
            self.lanes.open(arrival.chat_id).append(arrival)

    async def accept(self, updates: Sequence[RawUpdate]) -> None:
        """Return once the updates are on disk. Those seen before are ignored."""
        if arrivals := list(filter(None, map(Arrival.of, updates))):
            while len(self.lanes) + len(self._outbox.lanes) >= OVERALL:  # noqa: ASYNC110 (two queues to watch)
                await asyncio.sleep(0.1)
            # A webhook call may be cut off at any point, and what is on disk must reach its lane.
            await asyncio.shield(self._admit(arrivals))

    async def _admit(self, arrivals: list[Arrival]) -> None:
        admission = Admission(arrivals, self._waiting)

        def save(session: Session) -> tuple[list[Arrival], dict[Arrival, str]]:
            known = queues.known_updates(session, (arrival.id for arrival in arrivals))
            fresh = [arrival for arrival in arrivals if arrival.id not in known]
            refused = admission.refusals(fresh) if self._limited else {}
            queues.add_updates(
                session, {it.id: None if it in refused else json.dumps(it.raw) for it in fresh}
            )
            return fresh, refused

        fresh, refused = await self._database.write(save)
        for arrival in fresh:
            if arrival not in refused:
                UPDATES.inc()
                # A webhook can deliver out of order. The head of a lane may be under way, and stays.
                lane = self.lanes.open(arrival.chat_id)
                insort(lane, arrival, lo=min(1, len(lane)), key=lambda each: each.id)
        await self._tell(refused)

    async def _tell(self, refused: dict[Arrival, str]) -> None:
        """Count refusals, and tell each flooder once for as long as their chat has a backlog."""
        self._warned = {(chat_id, person_id) for chat_id, person_id in self._warned if self._waiting(chat_id)}
        notices = []
        for arrival, reason in refused.items():
            REFUSED.labels(reason).inc()
            if reason == "person_flood" and (arrival.chat_id, arrival.person_id) not in self._warned:
                self._warned.add((arrival.chat_id, arrival.person_id))
                notices.append(flood_notice(arrival))
        if notices:
            await self._database.write(lambda session: store(session, notices))
            self._outbox.release(notices, first=True)

    def _waiting(self, chat_id: int) -> list[Arrival | Letter]:
        return [*self.lanes.waiting(chat_id), *self._outbox.lanes.waiting(chat_id)]

    async def _handle_next(self, chat_id: int, lane: list[Arrival]) -> None:
        arrival = lane[0]
        if former_id := arrival.raw.get("message", {}).get("migrate_from_chat_id"):
            await self.lanes.until(lambda: not self.lanes.waiting(former_id))  # It is one conversation.
        effects, letters = await self._try_hard(arrival)
        for step in effects.afterwards:
            await step()
        self._outbox.release(letters)
        lane.remove(arrival)

    async def _try_hard(self, arrival: Arrival) -> tuple[Effects, list[Letter]]:
        failures = calls_failed = pauses = 0
        while failures < MOST_TRIES and calls_failed < MOST_CALLS_FAILED:
            try:
                return await self._commit(arrival, await self._handle(arrival))
            except InvalidToken:
                raise
            except Exception as error:
                if faults.is_passing(error):
                    await asyncio.sleep(faults.pause_after(error, pauses))
                    pauses += 1
                    calls_failed += await faults.is_answering(self._bot)
                else:
                    ERRORS.labels("handler").inc()
                    log.exception("Update %d failed", arrival.id)
                    failures += 1
                    await asyncio.sleep(faults.FIRST_PAUSE * failures)
        REFUSED.labels("set_aside").inc()
        log.error("Update %d is set aside", arrival.id)
        return await self._commit(arrival, _apology(arrival))

    async def _commit(self, arrival: Arrival, effects: Effects) -> tuple[Effects, list[Letter]]:
        letters = [Letter(arrival.chat_id, arrival.person_id, it, arrival.since) for it in effects.actions]

        def commit(session: Session) -> None:
            for change in effects.changes:
                change(session)
            store(session, letters)
            queues.erase_update(session, arrival.id)

        await self._database.write(commit)
        return effects, letters


def _apology(arrival: Arrival) -> Effects:
    if is_group(arrival.chat_id):
        return Effects()
    return Effects(actions=[Send(Styled(Words(arrival.language)("failed")), Place())])
