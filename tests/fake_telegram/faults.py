"""Failures that a test orders in advance."""

import random
from dataclasses import dataclass
from enum import Enum, auto

from tests.fake_telegram.errors import ApiError


class Fault(Enum):
    BAD_GATEWAY = auto()  # A 502 whose body is not JSON.
    DROPPED = auto()  # The connection closes and nothing is done.
    UNANSWERED = auto()  # The call takes effect, then the connection closes.
    LATE = auto()  # The call takes effect, but the answer waits for `release`.


@dataclass
class Order:
    method: str | None
    fault: Fault | ApiError
    times: float
    chat: object
    chance: float


class Faults:
    def __init__(self):
        self.orders = []
        self._random = random.Random(0)

    def next_for(self, method, params):
        for order in self.orders:
            applies = order.method in (None, method) and (
                not order.chat or order.chat.id == params.get("chat_id")
            )
            if applies and order.times > 0 and self._random.random() < order.chance:
                order.times -= 1
                return order.fault
        return None
