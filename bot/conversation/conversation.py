"""Translating for a chat, by its settings."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.conversation import history
from bot.conversation.inference import Inference
from bot.conversation.models import Models
from bot.conversation.refusal import Refusal
from bot.store.tables import Chat, Record
from bot.styled import Styled
from translator_core import Outcome, Request, Translation, Translator
from translator_core.engine import Formality

MOST_PICTURES = 5
MOST_ALTERNATIVES = 4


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
    def __init__(self) -> None:
        self.models = Models()
        self.inference = Inference()

    async def translator(self, chat: Chat) -> Translator:
        return await self.models.get(chat.model)

    async def translate(
        self, chat: Chat, text: Styled, to: str | None = None, hint: str | None = None
    ) -> list[Translation]:
        """The text in `to`, or else in each of the chat's other languages.

        Raises a Refusal that says why if there is nothing to show.
        """
        translator = await self.translator(chat)
        languages = languages_of(chat, translator)
        if to and to not in translator.languages:
            raise Refusal("language_missing", language=to)
        request = Request(text.text, hint=hint, formality=chat.formality, styles=text.styles)
        if target := to or (chat.target if chat.target in languages else None):
            requests = [replace(request, to=target)]
        elif len(languages) == 2:
            requests = [replace(request, pair=(languages[0], languages[1]))]
        else:
            requests = [replace(request, to=language) for language in languages]
        results = await asyncio.gather(*(self.inference.translate(translator, each) for each in requests))
        return _worth_showing(results, translator.languages if to else languages)

    async def other_formality(
        self, chat: Chat, translation: Translation, source: Styled
    ) -> Alternative | None:
        """The translation with vous for tu or tu for vous, if that changes it."""
        translator = await self.translator(chat)
        if not translator.has_formality(translation.target_language):
            return None
        formality: Formality = "formal" if chat.formality == "informal" else "informal"
        request = Request(
            source.text,
            to=translation.target_language,
            source=translation.source_language,
            formality=formality,
            styles=source.styles,
        )
        other = await self.inference.translate(translator, request)
        return None if other.text == translation.text else Alternative(history.styled(other), formality)

    async def alternatives(self, chat: Chat, record: Record) -> list[Alternative]:
        """Other ways to put a stored translation, the tu or vous variant first."""
        source, shown = history.texts(record)
        translator = await self.translator(chat)
        if record.target_language not in translator.languages:
            raise Refusal("language_missing", language=record.target_language)
        found = await self.inference.slowly(
            lambda: translator.alternatives(
                source.text,
                to=record.target_language,
                source=record.source_language,
                formality=chat.formality,
                styles=source.styles,
            )
        )
        variant = await self.other_formality(chat, found[0], source)
        candidates = [*filter(None, [variant]), *(Alternative(history.styled(each), None) for each in found)]
        distinct: dict[str, Alternative] = {}
        for candidate in candidates:
            if candidate.text.text != shown.text:
                distinct.setdefault(candidate.text.text, candidate)
        if not distinct:
            raise Refusal("no_alternatives")
        return list(distinct.values())[:MOST_ALTERNATIVES]

    async def pictures(self, record: Record) -> list[Picture]:
        """A heatmap for each of the first sentences."""
        translation = history.translation(record)
        if not translation.alignments:
            raise Refusal("no_attention")
        return await self.inference.slowly(lambda: _draw(translation))


def languages_of(chat: Chat, translator: Translator) -> list[str]:
    """The chat's languages that are still installed, or else the model's own pair."""
    chosen = [language for language in chat.languages if language in translator.languages]
    return chosen if len(chosen) >= 2 else list(translator.directions[0])


def _worth_showing(results: Sequence[Translation], languages: Sequence[str]) -> list[Translation]:
    translated = [result for result in results if result.outcome is Outcome.TRANSLATED]
    if translated and translated[0].source_language in languages:
        return translated
    if results[0].outcome is Outcome.NOTHING_TO_TRANSLATE:
        raise Refusal("nothing_to_translate")
    if not translated and results[0].outcome is Outcome.ALREADY_IN_TARGET:
        raise Refusal("already_in_target", language=results[0].target_language)
    raise Refusal("other_language", languages=languages)


def _draw(translation: Translation) -> list[Picture]:
    from translator_core.pictures.heatmap import draw_heatmap  # Most starts never need it.

    sentences = len(translation.alignments)
    return [
        Picture(draw_heatmap(translation.source_text, translation.text, alignment), number, sentences)
        for number, alignment in enumerate(translation.alignments[:MOST_PICTURES], 1)
    ]
