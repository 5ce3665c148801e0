"""Changing a chat's glossary, and keeping it ready for the translator."""

import asyncio
from collections import OrderedDict
from collections.abc import Sequence

from sqlalchemy.orm import Session

from bot.conversation.refusal import Refusal
from bot.store import glossary
from bot.store.database import Database
from bot.store.tables import Chat
from translator_core import Glossary, TandemError, Term
from translator_core.text.glossary.terms import MAX_TERM_LENGTH

MOST_TERMS = 20_000
LARGEST_FILE = 2 * 2**20
CACHED_TERMS = 100_000


class Glossaries:
    """Built glossaries, the least recently used dropped first."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._built: OrderedDict[int, tuple[int, Glossary]] = OrderedDict()

    async def of(self, chat: Chat) -> Glossary | None:
        if chat.glossary_version is None:
            return None
        version, built = self._built.pop(chat.id, (None, None))
        if built is None or version != chat.glossary_version:
            terms = await self._database.read(lambda session: glossary.terms(session, chat.id))
            built = await asyncio.to_thread(Glossary, terms)
            while (
                self._built and len(built) + sum(len(it) + 1 for _, it in self._built.values()) > CACHED_TERMS
            ):
                self._built.popitem(last=False)
        self._built[chat.id] = chat.glossary_version, built
        return built

    def clear(self) -> None:
        self._built.clear()


def parse(text: str) -> list[Term]:
    """A line for each term: `standup = point quotidien`, or `Tandem` alone to leave it untranslated."""
    sides = (line.partition("=") for line in text.splitlines() if line.strip())
    try:
        return list(Glossary(Term(source.strip(), target.strip() or None) for source, _, target in sides))
    except TandemError:
        raise Refusal("glossary_bad_term", most=MAX_TERM_LENGTH) from None


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise Refusal("glossary_file_too_big", megabytes=LARGEST_FILE // 2**20)


def read_file(content: bytes) -> list[Term]:
    check_size(len(content))
    try:
        return list(Glossary.from_csv(content))
    except TandemError as error:
        raise Refusal("glossary_bad_file", reason=error) from None


def check_room(session: Session, chat_id: int, new: Sequence[Term]) -> None:
    replaced = {term.key for term in new}
    if len(new) + sum(key not in replaced for key in glossary.keys(session, chat_id)) > MOST_TERMS:
        raise Refusal("glossary_full", most=MOST_TERMS)
