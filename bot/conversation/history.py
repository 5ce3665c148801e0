"""Translations on their way into the store and out of it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import regex
import safetensors.numpy
from sqlalchemy.orm import Session

from bot.conversation.refusal import Refusal
from bot.store import records
from bot.store.tables import Chat, Person, Record, Trigger
from bot.styled import Styled
from translator_core import Alignment, Outcome, Translation

NEWEST = 2**53  # an edge past every id
_ACCENTS = regex.compile(r"\p{Mn}+")


@dataclass(frozen=True, slots=True, kw_only=True)
class Origin:
    """Where a text came from. The fields are those of Record."""

    chat_id: int
    author_id: int
    requester_id: int
    author_name: str | None = None
    topic_id: int | None = None
    message_id: int | None = None
    request_id: int | None = None
    trigger: Trigger = "message"
    forwarded: bool = False
    target_chosen: bool = False


@dataclass(frozen=True, slots=True)
class Page:
    records: Sequence[Record]  # the newest first
    has_older: bool
    has_newer: bool


def new_record(origin: Origin, source: Styled, translation: Translation) -> Record:
    return Record(
        **{name: getattr(origin, name) for name in Origin.__slots__},
        source_language=translation.source_language,
        target_language=translation.target_language,
        model_version=translation.model_version,
        source=source,
        output=styled(translation),
        alignments=_pack(translation.alignments),
        searchable=_searchable(source, styled(translation)),
    )


def revised(record: Record, origin: Origin, source: Styled, translation: Translation) -> Record:
    """The record after its message was edited. It keeps its id, and with it its buttons and ratings."""
    return replace(new_record(origin, source, translation), id=record.id, created_at=record.created_at)


def corrected(record: Record, correction: Styled | None) -> Record:
    """The record showing a correction, or the model's own output again."""
    changed = replace(record, correction=correction)
    return replace(changed, searchable=_searchable(*texts(changed)))


def keeps_text(chat: Chat, *people: Person) -> bool:
    """One no, from the chat, the author or whoever asked, is enough."""
    return chat.keeps_history and all(person.keeps_history for person in people)


def texts(record: Record) -> tuple[Styled, Styled]:
    """The source, and the translation as it is shown."""
    if record.source is None or record.output is None:
        raise Refusal("text_not_kept")
    return record.source, record.correction or record.output


def translation(record: Record) -> Translation:
    """What the model gave, attention included."""
    if record.source is None or record.output is None or record.alignments is None:
        raise Refusal("text_not_kept")
    return Translation(
        text=record.output.text,
        source_text=record.source.text,
        source_language=record.source_language,
        target_language=record.target_language,
        outcome=Outcome.TRANSLATED,
        model_version=record.model_version,
        styles=record.output.styles,
        alignments=_unpack(record.alignments),
    )


def styled(translation: Translation) -> Styled:
    return Styled(translation.text, tuple(translation.styles))


def page(
    session: Session, chat_id: int, size: int, search: str = "", edge: int = NEWEST, older: bool = True
) -> Page:
    """The translations just older, or just newer, than the id `edge`."""
    found = records.beside(session, chat_id, edge, older, fold(search), size + 1)
    more = len(found) > size
    if older:
        return Page(found[:size], has_older=more, has_newer=edge != NEWEST)
    return Page(found[:size][::-1], has_older=True, has_newer=more)


def fold(text: str) -> str:
    """Without case or accents, and with the apostrophe that keyboards have."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())).replace("’", "'")


def _searchable(source: Styled, shown: Styled) -> str:
    return fold(f"{source.text}\n{shown.text}")


def _pack(alignments: Sequence[Alignment]) -> bytes:
    arrays: dict[str, np.ndarray] = {}
    for number, alignment in enumerate(alignments):
        arrays[f"{number}.source"] = np.array(alignment.source_spans, np.int32)
        arrays[f"{number}.target"] = np.array(alignment.target_spans, np.int32)
        arrays[f"{number}.weights"] = np.ascontiguousarray(alignment.weights, np.float16)
    return safetensors.numpy.save(arrays)


def _unpack(packed: bytes) -> list[Alignment]:
    arrays = safetensors.numpy.load(packed)
    return [
        Alignment(
            [(start, end) for start, end in arrays[f"{number}.source"].tolist()],
            [(start, end) for start, end in arrays[f"{number}.target"].tolist()],
            arrays[f"{number}.weights"].astype(np.float32),
        )
        for number in range(len(arrays) // 3)
    ]
