from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.telegram.delivery.pace import Pace

GROUP = -5


class Sender:
    def __init__(self):
        self.now = 1000.0
        self.pace = Pace(True, lambda: self.now)

    def send(self, chat_id):
        self.now += max(0, self.pace.delay(chat_id))
        self.pace.count(chat_id)
        return self.now


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from([0, 0, 0, 0.5, 3, 20]), min_size=30, max_size=120))
def test_a_group_never_gets_more_than_twenty_in_a_minute(gaps):
    sender, times = Sender(), []
    for gap in gaps:
        sender.now += gap
        times.append(sender.send(GROUP))
    assert all(later - earlier > 59.999 for earlier, later in zip(times, times[20:], strict=False))
    assert all(later - earlier > 2.999 for earlier, later in zip(times, times[5:], strict=False))


def test_a_flooded_group_is_served_evenly_rather_than_in_bursts():
    sender = Sender()
    times = [sender.send(GROUP) for _ in range(100)]
    assert max(later - earlier for earlier, later in pairwise(times)) < 8
    assert sender.pace.is_crowded(GROUP, 2)


def test_a_group_within_the_limit_never_waits():
    sender = Sender()
    for _ in range(100):
        sender.now += 3.3
        assert sender.pace.delay(GROUP) <= 0
        sender.send(GROUP)


def test_a_hold_is_for_one_chat_and_quiet_chats_are_forgotten():
    sender = Sender()
    sender.pace.hold(1, 30, flooded=True)
    assert sender.pace.delay(1) == 30 and sender.pace.delay(2) <= 0
    for chat_id in range(2, 1000):
        sender.now += 1
        sender.send(chat_id)
    assert len(sender.pace._chats) < 70
