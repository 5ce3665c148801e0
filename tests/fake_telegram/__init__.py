"""A strict Bot API server on loopback, and the people who use it.

    alice = telegram.user("Alice", language="fr")
    family = telegram.group(admins=[alice], privacy=False)
    message = alice.send("Bonjour", chat=family)
    reply = await family.reply()
    answer = await alice.press(reply, "👍")

What only a faulty bot would send is refused and also noted in `telegram.violations`.
"""

from tests.fake_telegram.chats import Chat
from tests.fake_telegram.errors import ApiError, Violation, too_many_requests
from tests.fake_telegram.faults import Fault
from tests.fake_telegram.messages import Message
from tests.fake_telegram.people import User
from tests.fake_telegram.telegram import FakeTelegram
from tests.fake_telegram.text import entity

__all__ = [
    "ApiError",
    "Chat",
    "FakeTelegram",
    "Fault",
    "Message",
    "User",
    "Violation",
    "entity",
    "too_many_requests",
]
