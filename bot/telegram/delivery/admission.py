"""Bounds on what may wait, so that a flood costs its sender and nobody else."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from bot.conversation.words import Words
from bot.styled import Styled
from bot.telegram.delivery.actions import Place, Send
from bot.telegram.delivery.arrival import Arrival
from bot.telegram.delivery.outbox import Letter

PER_PERSON = 100  # in one chat; Telegram lets a person forward this many at once
PER_CHAT = 1000
OVERALL = 10_000  # Nothing is refused at this one: further updates wait at Telegram.


class Admission:
    """The room left in some chats at one moment. An outage's backlog takes none: it is not a flood."""

    def __init__(
        self, arrivals: Iterable[Arrival], waiting: Callable[[int], Sequence[Arrival | Letter]]
    ) -> None:
        self._chats = {
            chat_id: [it.person_id for it in waiting(chat_id) if isinstance(it, Letter) or not it.is_stale]
            for chat_id in {arrival.chat_id for arrival in arrivals}
        }

    def refusals(self, arrivals: Iterable[Arrival]) -> dict[Arrival, str]:
        """The arrivals that there is no room for, each with the reason."""
        people = {chat_id: Counter(waiting) for chat_id, waiting in self._chats.items()}
        refused = {}
        for arrival in (it for it in arrivals if not it.is_stale):
            chat = people[arrival.chat_id]
            if chat[arrival.person_id] >= PER_PERSON:
                refused[arrival] = "person_flood"
            elif chat.total() >= PER_CHAT:
                refused[arrival] = "chat_flood"
            else:
                chat[arrival.person_id] += 1
        return refused


def flood_notice(arrival: Arrival) -> Letter:
    text = Styled(Words(arrival.language)("flood", limit=PER_PERSON))
    place = Place(arrival.topic_id, arrival.raw.get("message", {}).get("message_id"))
    return Letter(arrival.chat_id, arrival.person_id, Send(text, place))
