"""The queue of updates, and its two ways out: long polling and a webhook."""

import asyncio
import itertools
import re
from contextlib import suppress
from urllib.parse import urlsplit

import aiohttp

from tests.fake_telegram.errors import ApiError, require
from tests.fake_telegram.schema import TABLE, check

ONLY_ON_REQUEST = {"chat_member", "message_reaction", "message_reaction_count"}
DAY = 24 * 3600


class Updates:
    def __init__(self, clock):
        self.pending = {}  # By id: the update and when it expires.
        self.ids = itertools.count(700_000)
        self.allowed = []
        self.polls = 0
        self.webhook = None
        self.webhook_statuses = []
        self.repeat = False  # Post every update twice.
        self.reverse = False  # Post the newest first.
        self._clock = clock
        self._news = asyncio.Event()
        self._pushing = None

    def add(self, kind, content, lifetime=DAY):
        if kind in self.allowed if self.allowed else kind not in ONLY_ON_REQUEST:
            update = {"update_id": next(self.ids), kind: content}
            check(update, "Update", "update")
            self.pending[update["update_id"]] = (update, self._clock.now() + lifetime)
            self._news.set()

    async def poll(self, offset=0, limit=100, timeout=0, allowed_updates=None):  # noqa: ASYNC109
        require(1 <= limit <= 100, "limit must be from 1 to 100")
        self._refuse_during_webhook()
        self._allow(allowed_updates)
        self.polls = mine = self.polls + 1
        numbers = list(self.pending)
        for number in numbers[:offset] if offset < 0 else [n for n in numbers if n < offset]:
            del self.pending[number]
        self._news.set()  # Wakes an earlier poller, which then finds itself replaced.
        self._news = asyncio.Event()
        if not self.pending and timeout:
            with suppress(TimeoutError):
                async with asyncio.timeout(min(timeout, 50)):
                    await self._news.wait()
        self._refuse_during_webhook()
        if mine != self.polls:
            raise ApiError(409, "terminated by other getUpdates request")
        return self._fresh()[:limit]

    def set_webhook(self, url, secret_token="", allowed_updates=None, drop_pending_updates=False, **_):
        require(not url or urlsplit(url).hostname == "127.0.0.1", "this server posts to 127.0.0.1 only")
        require(re.fullmatch(r"[A-Za-z0-9_-]{0,256}", secret_token), "secret token has unallowed characters")
        self._allow(allowed_updates)
        if drop_pending_updates:
            self.pending.clear()
        if self._pushing:
            self._pushing.cancel()
        self.webhook = url or None
        if url:
            self._news.set()
            self._pushing = asyncio.create_task(self._push(url, secret_token))
        return True

    async def close(self):
        if self._pushing:
            self._pushing.cancel()
            await asyncio.wait([self._pushing])

    async def _push(self, url, secret):
        headers = {"X-Telegram-Bot-Api-Secret-Token": secret} if secret else {}
        async with aiohttp.ClientSession(headers=headers) as session:
            while True:
                self._news.clear()
                if not self.pending:
                    await self._news.wait()
                for update in self._fresh()[:: -1 if self.reverse else 1]:
                    if not all([await self._post(session, url, update) for _ in range(1 + self.repeat)]):
                        await asyncio.sleep(0.05)
                        break
                    self.pending.pop(update["update_id"], None)

    async def _post(self, session, url, update):
        try:
            async with session.post(url, json=update) as response:
                self.webhook_statuses.append(response.status)
                return 200 <= response.status < 300
        except aiohttp.ClientError:
            return False

    def _fresh(self):
        now = self._clock.now()
        self.pending = {number: entry for number, entry in self.pending.items() if entry[1] > now}
        return [update for update, _ in self.pending.values()]

    def _allow(self, kinds):
        if kinds is not None:
            require(all(f"{kind}?" in TABLE["types"]["Update"] for kind in kinds), "unknown update type")
            self.allowed = kinds

    def _refuse_during_webhook(self):
        if self.webhook:
            raise ApiError(409, "can't use getUpdates method while webhook is active")
