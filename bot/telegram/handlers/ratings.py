"""👍 and 👎, and the one question that a person's first feedback raises."""

from bot.conversation.refusal import Refusal
from bot.operations.metrics import RATINGS
from bot.store import chats, feedback
from bot.store.tables import FeedbackKind
from bot.telegram.delivery.actions import Remove, is_group
from bot.telegram.turn import Turn


async def rate(turn: Turn, record_id: str, rating: FeedbackKind) -> None:
    turn.write(feedback.rate, await turn.record(record_id), turn.person.id, rating)
    turn.say(f"rated_{rating}")
    RATINGS.labels(rating).inc()
    ask_consent(turn)


def ask_consent(turn: Turn) -> None:
    """Someone writing as a chat is not asked: they could not answer for everyone who does."""
    if turn.person.asked_consent or is_group(turn.person.id):
        return
    turn.write(chats.change_person, turn.person.id, asked_consent=True)
    buttons = [
        (turn.text(f"consent_{answer}"), f"consent:{turn.person.id}:{answer}") for answer in ("yes", "no")
    ]
    turn.send(turn.text("consent_question", name=turn.name), [buttons])


async def answer_consent(turn: Turn, person_id: str, answer: str) -> None:
    if int(person_id) != turn.person.id:
        raise Refusal("not_your_button")
    turn.write(chats.change_person, turn.person.id, consents=answer == "yes")
    turn.say(f"consent_is_{answer}")
    if turn.message_id:
        turn.do(Remove(turn.message_id))
