"""Telegram's sending limits, on a clock that a test can move."""

import math
import time
from collections import defaultdict, deque

from tests.fake_telegram.errors import too_many_requests

CHAT_BURST = 4


class Clock:
    def __init__(self):
        self._ahead = 0

    def now(self):
        return time.time() + self._ahead

    def date(self):
        return int(self.now())

    def advance(self, seconds):
        self._ahead += seconds


class Flood:
    """One message a second in a chat after a short burst, 20 a minute in a group, 30 a second in all."""

    def __init__(self, clock):
        self.enforced = False
        self.refusals = 0
        self._clock = clock
        self._paid_until = defaultdict(float)
        self._in_group = defaultdict(lambda: deque(maxlen=20))
        self._overall = deque(maxlen=30)

    def admit(self, chat):
        if not self.enforced:
            return
        now = self._clock.now()
        windows = [(self._overall, 1)] + ([] if chat.private else [(self._in_group[chat.id], 60)])
        waits = [sent[0] + seconds - now for sent, seconds in windows if len(sent) == sent.maxlen]
        wait = max([self._paid_until[chat.id] - now - (CHAT_BURST - 1), *waits])
        if wait > 0:
            self.refusals += 1
            raise too_many_requests(math.ceil(wait))
        self._paid_until[chat.id] = max(self._paid_until[chat.id], now) + 1
        for sent, _ in windows:
            sent.append(now)
