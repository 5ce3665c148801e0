"""Photos for a chat. They are only ever in memory: what is stored is the caption and where it looked."""

import asyncio
import hashlib
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import numpy as np
import safetensors.numpy
from PIL import Image

from bot.conversation import history
from bot.conversation.conversation import Conversation, languages_of
from bot.conversation.refusal import Refusal
from bot.store import feedback
from bot.store.database import Database
from bot.store.tables import Chat, Record
from bot.styled import Styled
from translator_core import ModelError, Outcome, Translation
from translator_core.captioning.captioner import Caption, Captioner
from translator_core.captioning.photo import LIMITS, MAX_BYTES, PhotoError, read_photo
from translator_core.pictures.overlay import draw_overlay
from translator_core.runtime.config import PHOTO

log = logging.getLogger(__name__)
T = TypeVar("T")

MARK = "📷"  # stands for the photo wherever a translation's source is shown
MOST_AT_ONCE = 8


class Photos:
    def __init__(self, conversation: Conversation, database: Database) -> None:
        self.places = asyncio.Semaphore(MOST_AT_ONCE)  # take one before receiving a photo, to bound memory
        self._conversation, self._database = conversation, database
        self._thread = ThreadPoolExecutor(1, "photos")  # so that no translation waits for a photo
        self._captioner: Captioner | None = None

    async def describe(
        self, chat: Chat, origin: history.Origin, data: bytes, mark: Styled, to: str | None = None
    ) -> list[Record]:
        """A record in `to`, or else in each of the chat's languages. Each takes the styles of `mark`."""
        caption, digest = await self._work(lambda: (self._caption(_read(data)), _digest(data)))
        languages = [to] if to else languages_of(chat, await self._conversation.translator(chat))
        own = Translation(
            caption.text, mark.text, PHOTO, caption.language, Outcome.TRANSLATED, caption.model_version
        )
        versions = []
        for language in languages:
            with suppress(*([] if to else [Refusal])):  # A model may go one way only.
                versions.append(await self._in_language(chat, own, language))
        corrected = await self._database.read(lambda session: feedback.of_photo(session, chat.id, digest))
        records = []
        for version in versions or [own]:
            text = corrected.get(version.target_language, version.text)
            styles = [replace(style, end=len(text)) for style in mark.styles]
            record = history.new_record(origin, mark, replace(version, text=text, styles=styles))
            records.append(replace(record, alignments=_pack(caption), photo_digest=digest))
        return records

    async def overlay(self, record: Record, data: bytes) -> bytes:
        """The attention picture, drawn on the photo, which has to be brought again."""
        if record.alignments is None:
            raise Refusal("text_not_kept")
        arrays = safetensors.numpy.load(record.alignments)
        words, attention = arrays["words"].tobytes().decode().split(), arrays["attention"].astype(np.float32)
        return await self._work(lambda: draw_overlay(_read(data), words, attention))

    async def _in_language(self, chat: Chat, own: Translation, language: str) -> Translation:
        if language == own.target_language:
            return own
        [other] = await self._conversation.translate(chat, Styled(own.text), language, own.target_language)
        version = f"{own.model_version}+{other.model_version}"
        return replace(own, text=other.text, target_language=language, model_version=version)

    async def _work(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(work))

    def _caption(self, photo: Image.Image) -> Caption:
        try:
            self._captioner = self._captioner or Captioner()
        except ModelError as error:
            log.error("Cannot describe photos: %s", error)
            raise Refusal("photo_no_model") from None
        if caption := self._captioner.describe(photo):
            return caption
        raise Refusal("photo_unfamiliar")


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal("photo_bytes", **LIMITS)


def _read(data: bytes) -> Image.Image:
    try:
        return read_photo(data)
    except PhotoError as error:
        raise Refusal(f"photo_{error.fault}", **LIMITS) from None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _pack(caption: Caption) -> bytes:
    words = np.frombuffer(" ".join(caption.words).encode(), np.uint8)
    return safetensors.numpy.save({"words": words, "attention": caption.attention.astype(np.float16)})
