"""Translating for a chat, by its settings."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.conversation import history
from bot.conversation.glossary import Glossaries
from bot.conversation.inference import Inference
from bot.conversation.models import Models
from bot.conversation.refusal import Refusal
from bot.store import feedback
from bot.store.database import Database
from bot.store.tables import Chat, Record
from bot.styled import Styled
from translator_core import Correction, LanguageError, Outcome, Request, Translation, Translator
from translator_core.engine import Formality
from translator_core.routes import PIVOT

MOST_PICTURES = 5


@dataclass(frozen=True, slots=True)
class Alternative:
    text: Styled
    formality: Formality | None  # set on the one that differs by tu or vous


@dataclass(frozen=True, slots=True)
class Picture:
    png: bytes
    sentence: int  # from 1
    sentences: int


class Conversation:
    def __init__(self, database: Database) -> None:
        self.models = Models()
        self.inference = Inference()
        self.glossaries = Glossaries(database)
        self._database = database

    async def translator(self, chat: Chat) -> Translator:
        return await self.models.get(chat.model)

    async def translate(
        self, chat: Chat, text: Styled, to: str | None = None, hint: str | None = None, asked: bool = True
    ) -> list[Translation]:
        """The text in `to`, or else in each of the chat's other languages; a Refusal says why not.

        Text in a language that is installed but is not the chat's is translated only if someone `asked`.
        """
        translator = await self.translator(chat)
        languages = languages_of(chat, translator)
        if to and to not in translator.languages:
            raise Refusal("language_missing", language=to)
        request = replace(await self._request(chat, text), hint=hint)
        if target := to or (chat.target if chat.target in languages else None):
            requests = [replace(request, to=target)]
        elif len(languages) == 2:
            requests = [replace(request, pair=(languages[0], languages[1]))]
        else:
            requests = [replace(request, to=each) for each in languages if _is_target(each, translator)]
        if target and not _is_target(target, translator):
            raise Refusal("model_missing", source=PIVOT, target=target)
        results = await asyncio.gather(*(self.inference.translate(translator, each) for each in requests))
        return _worth_showing(results, translator, languages, asked)

    async def other_formality(
        self, chat: Chat, translation: Translation, source: Styled
    ) -> Alternative | None:
        """The translation with vous for tu or tu for vous, if that changes it."""
        translator = await self.translator(chat)
        if not translator.has_formality(translation.target_language):
            return None
        formality: Formality = "formal" if chat.formality == "informal" else "informal"
        request = replace(
            await self._request(chat, source),
            to=translation.target_language,
            source=translation.source_language,
            formality=formality,
        )
        other = await self.inference.translate(translator, request)
        return None if other.text == translation.text else Alternative(history.styled(other), formality)

    async def alternatives(self, chat: Chat, record: Record) -> list[Alternative]:
        """The model's other ways to put a stored translation, the tu or vous variant first."""
        source, shown = history.texts(record)
        chat = replace(chat, has_corrections=False)
        translator = await self.translator(chat)
        find = partial(
            translator.alternatives,
            source.text,
            to=record.target_language,
            source=record.source_language,
            formality=chat.formality,
            styles=source.styles,
            glossary=await self.glossaries.of(chat),
        )
        try:
            found = await self.inference.slowly(find)
        except LanguageError:  # Its model has been removed.
            raise Refusal("no_alternatives") from None
        variant = await self.other_formality(chat, found[0], source)
        distinct = {variant.text.text: variant} if variant else {}
        for each in found:
            distinct.setdefault(each.text, Alternative(history.styled(each), None))
        distinct.pop(shown.text, None)
        if not distinct:
            raise Refusal("no_alternatives")
        return list(distinct.values())

    async def pictures(self, record: Record) -> list[Picture]:
        """A heatmap for each of the first sentences."""
        translation = history.translation(record)
        if not translation.alignments:
            raise Refusal("no_attention")
        return await self.inference.slowly(lambda: _draw(translation))

    async def clear_caches(self) -> None:
        """Drop all that memory holds of people's words."""
        self.glossaries.clear()

    async def _request(self, chat: Chat, text: Styled) -> Request:
        def corrections(key: str) -> Correction | None:
            return self._database.read_now(lambda session: feedback.corrected_sentence(session, chat.id, key))

        return Request(
            text.text,
            formality=chat.formality,
            styles=text.styles,
            glossary=await self.glossaries.of(chat),
            corrections=corrections if chat.has_corrections else None,
        )


def languages_of(chat: Chat, translator: Translator) -> list[str]:
    """The chat's languages that are still installed, or else the model's own pair."""
    chosen = [language for language in chat.languages if language in translator.languages]
    return chosen if len(chosen) >= 2 else list(translator.directions[0])


def _is_target(language: str, translator: Translator) -> bool:
    """A model may go one way only."""
    return any(target == language for _, target in translator.directions)


def _worth_showing(
    results: Sequence[Translation], translator: Translator, own: Sequence[str], asked: bool
) -> list[Translation]:
    sources = translator.languages if asked else own
    translated = [result for result in results if result.outcome is Outcome.TRANSLATED]
    if translated and translated[0].source_language in sources:
        return translated
    source = results[0].source_language
    if any(result.outcome is Outcome.NOTHING_TO_TRANSLATE for result in results):
        raise Refusal("nothing_to_translate")
    if translated or source not in sources:
        raise Refusal("other_language", languages=own)
    if any(origin == source for origin, _ in translator.directions):
        raise Refusal("already_in_target", language=source)
    raise Refusal("model_missing", source=source, target=PIVOT)


def _draw(translation: Translation) -> list[Picture]:
    from translator_core.pictures.heatmap import draw_heatmap  # Most starts never need it.

    sentences = len(translation.alignments)
    return [
        Picture(draw_heatmap(translation.source_text, translation.text, alignment), number, sentences)
        for number, alignment in enumerate(translation.alignments[:MOST_PICTURES], 1)
    ]
