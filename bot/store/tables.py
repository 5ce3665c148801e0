"""Everything that Tandem stores. Chats and people go by their Telegram ids; 0 is the local chat window."""

from typing import Any, ClassVar, Literal

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, MetaData, Text, text
from sqlalchemy.orm import DeclarativeBase, Mapped, MappedAsDataclass, mapped_column

from bot.store.columns import Key, StyledText, new_id, now
from bot.styled import Styled
from translator_core.engine import Formality

Trigger = Literal["message", "command", "reply", "quote", "photo"]
"""The source: a message as it came, the text after /tr, a message replied to, a part of one, or a photo."""
Role = Literal["translation", "merged", "prompt"]
FeedbackKind = Literal["up", "down", "correction"]
Review = Literal["approved", "rejected"]


class Base(MappedAsDataclass, DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        int: BigInteger,
        str: Text,
        Styled: StyledText,
        **dict.fromkeys([Formality, Trigger, Role, FeedbackKind, Review], Text),
    }

    def values(self) -> dict[str, Any]:
        return {column.key: getattr(self, column.key) for column in self.__table__.columns}


class Chat(Base):
    """A chat's settings. There is no row until one of them changes."""

    __tablename__ = "chats"

    id: Mapped[Key]
    languages: Mapped[list[str]] = mapped_column(JSON, default_factory=list)  # empty: the model's own pair
    target: Mapped[str | None] = mapped_column(default=None)  # none: each language to the others
    model: Mapped[str | None] = mapped_column(default=None)  # none: the operator's choice
    formality: Mapped[Formality] = mapped_column(default="informal")
    buttons: Mapped[bool] = mapped_column(default=True)
    keeps_history: Mapped[bool] = mapped_column(default=True)
    auto: Mapped[bool] = mapped_column(default=False)
    auto_by_topic: Mapped[dict[str, bool]] = mapped_column(JSON, default_factory=dict)
    opted_out: Mapped[list[int]] = mapped_column(JSON, default_factory=list)
    active: Mapped[bool] = mapped_column(default=True)  # false once the bot is blocked or removed
    former_id: Mapped[int | None] = mapped_column(default=None)  # before it became a supergroup
    told_of_outage_at: Mapped[int] = mapped_column(default=0)
    # These two spare the other chats a look-up for each message.
    has_corrections: Mapped[bool] = mapped_column(default=False)
    glossary_version: Mapped[int | None] = mapped_column(default=None)

    def is_auto(self, topic_id: int | None) -> bool:
        return self.auto_by_topic.get(str(topic_id), self.auto)


class Person(Base):
    """Choices that follow a person from chat to chat."""

    __tablename__ = "people"

    id: Mapped[Key]
    keeps_history: Mapped[bool] = mapped_column(default=True)
    asked_consent: Mapped[bool] = mapped_column(default=False)
    consents: Mapped[bool] = mapped_column(default=False)  # to training on their messages and feedback


class Record(Base, kw_only=True):
    """One message's translation into one language. With history off, the columns of TEXTS are null."""

    __tablename__ = "translations"
    __table_args__ = (Index(None, "chat_id", "id"), Index("ix_translations_message", "chat_id", "message_id"))
    TEXTS: ClassVar = (
        "author_name",
        "source",
        "output",
        "correction",
        "alignments",
        "searchable",
        "photo_digest",
        "photo_file",
    )

    id: Mapped[Key] = mapped_column(default_factory=new_id)
    created_at: Mapped[int] = mapped_column(default_factory=now, index=True)
    chat_id: Mapped[int]
    topic_id: Mapped[int | None]
    message_id: Mapped[int | None]  # the message that holds the source
    request_id: Mapped[int | None]  # the message that asked: the same one, or a /tr replying to it
    trigger: Mapped[Trigger]
    author_id: Mapped[int] = mapped_column(index=True)
    requester_id: Mapped[int] = mapped_column(index=True)
    forwarded: Mapped[bool]  # if so, the words are not the author's own
    target_chosen: Mapped[bool]
    source_language: Mapped[str]
    target_language: Mapped[str]
    model_version: Mapped[str]
    author_name: Mapped[str | None]
    source: Mapped[Styled | None]
    output: Mapped[Styled | None]
    correction: Mapped[Styled | None] = mapped_column(default=None)  # shown in place of the output
    alignments: Mapped[bytes | None]
    searchable: Mapped[str | None]  # both texts without case or accents
    photo_digest: Mapped[str | None] = mapped_column(default=None)  # to know the same photo again
    photo_file: Mapped[str | None] = mapped_column(default=None)  # Telegram's id for it


class Reply(Base):
    """Links the bot's messages and translations: a long one takes several, a merged reply holds many."""

    __tablename__ = "replies"

    chat_id: Mapped[int] = mapped_column(primary_key=True)
    message_id: Mapped[int] = mapped_column(primary_key=True)
    record_id: Mapped[int] = mapped_column(
        ForeignKey("translations.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    role: Mapped[Role]


class Feedback(Base, kw_only=True):
    """A rating or a correction, with a copy of what it judged, since an edit changes the translation."""

    __tablename__ = "feedback"
    __table_args__ = (Index(None, "chat_id", "kind", "id"),)

    id: Mapped[Key] = mapped_column(default_factory=new_id)
    created_at: Mapped[int] = mapped_column(default_factory=now)
    kind: Mapped[FeedbackKind]
    record_id: Mapped[int] = mapped_column(ForeignKey("translations.id", ondelete="CASCADE"), index=True)
    chat_id: Mapped[int]
    person_id: Mapped[int] = mapped_column(index=True)
    source_language: Mapped[str]
    target_language: Mapped[str]
    model_version: Mapped[str]
    source: Mapped[Styled | None]
    output: Mapped[Styled | None]
    correction: Mapped[Styled | None]
    applied: Mapped[bool] = mapped_column(default=False)  # a correction that is not applied is a suggestion
    review: Mapped[Review | None] = mapped_column(default=None)  # the operator's


class CorrectedSentence(Base):
    """One sentence of an applied correction, to be found by the translator."""

    __tablename__ = "corrected_sentences"
    __table_args__ = (Index(None, "chat_id", "digest", "id"),)

    id: Mapped[Key]
    feedback_id: Mapped[int] = mapped_column(ForeignKey("feedback.id", ondelete="CASCADE"), index=True)
    chat_id: Mapped[int]
    digest: Mapped[bytes]  # of the translator's key, which can be too long for an index
    source: Mapped[str]
    target: Mapped[str]


class TermRow(Base):
    """A term of a chat's glossary."""

    __tablename__ = "terms"
    __table_args__ = (Index(None, "chat_id", "key"),)

    id: Mapped[Key]
    chat_id: Mapped[int]
    person_id: Mapped[int] = mapped_column(index=True)
    key: Mapped[str]
    source: Mapped[str]
    target: Mapped[str | None]
    source_language: Mapped[str | None]
    target_language: Mapped[str | None]


class InboxRow(Base):
    """An update from Telegram. Once it is handled only its id stays, so that a repeat is recognised."""

    __tablename__ = "inbox"
    __table_args__ = (
        Index(
            "ix_inbox_waiting",
            "id",
            sqlite_where=text("payload IS NOT NULL"),
            postgresql_where=text("payload IS NOT NULL"),
        ),
    )

    id: Mapped[Key]
    received_at: Mapped[int] = mapped_column(index=True)
    payload: Mapped[str | None]


class OutboxRow(Base):
    """Something still to be sent."""

    __tablename__ = "outbox"

    id: Mapped[Key]
    chat_id: Mapped[int]
    person_id: Mapped[int]
    payload: Mapped[bytes]
