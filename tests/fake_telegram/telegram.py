"""The whole of Telegram, as far as one bot can tell."""

import asyncio
import itertools
import time
from contextlib import asynccontextmanager, suppress

from tests.fake_telegram.chats import Chat
from tests.fake_telegram.faults import Faults, Order
from tests.fake_telegram.flood import Clock, Flood
from tests.fake_telegram.people import User
from tests.fake_telegram.server import Server
from tests.fake_telegram.updates import Updates

PATIENCE = 60


class FakeTelegram:
    """Use with `async with`. Its state lasts through any number of bot restarts."""

    def __init__(self):
        self.token = "4200000042:AAF-not_a_real_token-0123456789abcde"
        self.bot = {"id": 4200000042, "is_bot": True, "first_name": "Tandem", "username": "tandem_bot"}
        self.privacy = True  # The two BotFather switches.
        self.inline_mode = True
        self.clock = Clock()
        self.updates = Updates(self.clock)
        self.flood = Flood(self.clock)  # Set `flood.enforced` to apply the sending limits.
        self.faults = Faults()
        self.ids = itertools.count(5_000_000_001)  # Past 32 bits, as real ones are.
        self.users, self.chats, self.files, self.queries = {}, {}, {}, {}
        self.menus = {}  # By scope type and language.
        self.calls = []
        self.violations = []
        self.changed = asyncio.Event()
        self._server = Server(self)

    async def __aenter__(self):
        await self._server.start()
        self.url = f"http://127.0.0.1:{self._server.port}"
        return self

    async def __aexit__(self, *_):
        await self.updates.close()
        await self._server.stop()

    def user(self, name="Alice", *, language="en", **fields):
        data = {"id": next(self.ids), "is_bot": False, "first_name": name, "language_code": language}
        return User(self, {name: value for name, value in (data | fields).items() if value is not None})

    def group(self, admins=(), members=(), *, kind="supergroup", forum=False, privacy=None, bot="member"):
        """A group that the bot is already in, unannounced. To see it join: `bot="left"`, then `add_bot`."""
        number = -next(self.ids) - (0 if kind == "group" else 10**12)
        chat = Chat(
            self, {"id": number, "type": kind, "title": "Family"} | ({"is_forum": True} if forum else {})
        )
        chat.privacy = self.privacy if privacy is None else privacy
        chat.statuses = {user.id: "member" for user in members} | {self.bot["id"]: bot}
        chat.statuses |= {user.id: "administrator" if rank else "creator" for rank, user in enumerate(admins)}
        if forum:
            chat.messages[1] = None  # The General topic, whose id no request may name.
        return chat

    def channel(self, discussion=None):
        channel = self.group(kind="channel", bot="administrator")
        channel.discussion = discussion
        return channel

    def store(self, upload):
        file_id = f"file{next(self.ids)}"
        self.files[file_id] = upload
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(upload.content)}

    def fail(self, method, fault, *, times=1, chat=None, chance=1.0):
        """Meet the next calls of `method` (None for any) with a Fault or an ApiError."""
        self.faults.orders.append(Order(method, fault, times, chat, chance))

    def release(self):
        """Let go of the answers that Fault.LATE holds."""
        self._server.released.set()
        self._server.released.clear()

    @asynccontextmanager
    async def offline(self):
        await self._server.stop()
        try:
            yield
        finally:
            await self._server.start()

    def called(self, method):
        """The parameters of each call of a method so far."""
        return [call.params for call in self.calls if call.method == method]

    async def confirmed(self):
        """Wait until the bot has taken charge of every update."""
        await self.until(lambda: not self.updates.pending, "the bot to confirm its updates")

    async def until(self, condition, what="a condition", patience=PATIENCE):
        """Wait for `condition()` to be true, and return its value."""
        deadline = time.monotonic() + patience
        while not (value := condition()):
            assert not self.violations, self.violations
            assert time.monotonic() < deadline, f"waited in vain for {what}"
            self.changed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(0.05):
                    await self.changed.wait()
        return value
