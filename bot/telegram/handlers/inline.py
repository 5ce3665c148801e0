"""`@bot text` in any chat. These queries are never written down, and each person's newest wins."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress

from telegram import InlineQuery, InlineQueryResultArticle, InlineQueryResultsButton, InputTextMessageContent
from telegram.error import TelegramError

from bot.conversation.languages import split_target
from bot.conversation.refusal import Refusal
from bot.conversation.words import Words, primary_language
from bot.operations.metrics import ERRORS, REFUSED
from bot.store import chats
from bot.store.tables import Chat
from bot.styled import Styled
from bot.telegram.delivery.arrival import RawUpdate
from bot.telegram.turn import Services

log = logging.getLogger(__name__)

MOST_AT_ONCE = 500
# A refusal has only a button's room here.
REASONS = {
    "not_allowed": "inline_not_allowed",
    "nothing_to_translate": "inline_hint",
    "already_in_target": "inline_same_language",
}


class InlineQueries:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._answering: dict[int, tuple[int, asyncio.Task[None]]] = {}  # by person: update id and task

    def answer(self, updates: Sequence[RawUpdate]) -> None:
        for update in updates:
            match update:
                case {"update_id": update_id, "inline_query": {"from": {"id": int(person_id)}} as query}:
                    self._start(update_id, person_id, query)

    def _start(self, update_id: int, person_id: int, query: RawUpdate) -> None:
        if person_id in self._answering:
            other_id, other = self._answering[person_id]
            if other_id >= update_id:
                return
            other.cancel()
        elif len(self._answering) >= MOST_AT_ONCE:
            REFUSED.labels("inline_flood").inc()
            return
        self._answering[person_id] = (
            update_id,
            self._services.tasks.create_task(self._answer(person_id, query)),
        )

    async def _answer(self, person_id: int, raw: RawUpdate) -> None:
        try:
            with suppress(TelegramError):  # By the time a retry worked, they would have typed on.
                await _answer(self._services, InlineQuery.de_json(raw, self._services.bot))
        except Exception:
            ERRORS.labels("handler").inc()
            log.exception("An inline query failed")
        del self._answering[person_id]  # Not reached once a newer query has taken the place.


async def _answer(services: Services, query: InlineQuery) -> None:
    """By the settings of the person's private chat, so Telegram must not show the answer to anyone else."""
    person = query.from_user
    words = Words(person.language_code)
    chat = await services.database.read(lambda session: chats.chat(session, person.id))
    results, button = [], None
    try:
        if not services.serves(chat, person.id):
            raise Refusal("not_allowed")
        results = await _results(services, chat, query, words)
    except Refusal as refusal:
        reason = words(REASONS.get(refusal.key, "inline_no_language"))
        button = InlineQueryResultsButton(reason, start_parameter="inline")
    await query.answer(results, cache_time=0, is_personal=True, button=button)


async def _results(
    services: Services, chat: Chat, query: InlineQuery, words: Words
) -> list[InlineQueryResultArticle]:
    conversation = services.conversation
    to, source = split_target(Styled(query.query).strip(), (await conversation.translator(chat)).languages)
    translations = await conversation.translate(
        chat, source, to, primary_language(query.from_user.language_code)
    )
    offers = []
    for translation in translations:
        language = translation.target_language
        offers.append((words("inline_translation", language=language), translation.text))
        if variant := await conversation.other_formality(chat, translation, source):
            title = words("inline_variant", language=language, form=words(str(variant.formality)))
            offers.append((title, variant.text.text))
    offers.append((words("inline_both"), "\n".join([source.text, *(each.text for each in translations)])))
    return [
        InlineQueryResultArticle(str(number), title, InputTextMessageContent(text), description=text)
        for number, (title, text) in enumerate(offers)
    ]
