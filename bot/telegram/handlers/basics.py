"""Commands that only tell."""

from telegram import Message

from bot.conversation.conversation import MOST_PICTURES, languages_of
from bot.conversation.languages import any_language
from bot.conversation.refusal import Refusal
from bot.store import feedback, records
from bot.styled import Styled
from bot.telegram.turn import Turn


async def start(turn: Turn, message: Message, argument: Styled) -> None:
    translator = await turn.conversation.translator(turn.chat)
    turn.say("greeting" if turn.in_group else "start", languages=languages_of(turn.chat, translator))


async def help(turn: Turn, message: Message, argument: Styled) -> None:
    turn.say("help_group" if turn.in_group else "help", pictures=MOST_PICTURES)


async def languages(turn: Turn, message: Message, argument: Styled) -> None:
    """What is installed. `/languages de` says how to get one that is not."""
    translator = await turn.conversation.translator(turn.chat)
    wanted = any_language(argument.text, translator.languages)
    if wanted and wanted not in translator.languages:
        raise Refusal("language_missing", language=wanted)
    here = languages_of(turn.chat, translator)
    lines = [
        f"{'✓' if code in here else '•'} {turn.words.language(code)} ({code})"
        for code in translator.languages
    ]
    turn.say("languages", list="\n".join(lines))


async def stats(turn: Turn, message: Message, argument: Styled) -> None:
    directions = await turn.scan(records.count_by_direction, turn.chat.id)
    given = await turn.scan(feedback.count_by_kind, turn.chat.id)
    name = turn.words.language
    lines = [
        turn.text("stats_total", count=sum(count for _, _, count in directions)),
        *(
            turn.text("stats_direction", source=name(a), target=name(b), count=count)
            for a, b, count in directions
        ),
        turn.text("stats_feedback", up=given["up"], down=given["down"], corrections=given["correction"]),
    ]
    turn.send("\n".join(lines))
