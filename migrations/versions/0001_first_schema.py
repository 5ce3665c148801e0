"""Chats, translations, feedback and the two queues."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _settings()
    _translations()
    _feedback()
    _queues()


def _key() -> sa.Column:
    return sa.Column("id", ID, primary_key=True, autoincrement=False)


def _required(kind: type[sa.types.TypeEngine], *names: str, index: bool = False) -> list[sa.Column]:
    return [sa.Column(name, kind, nullable=False, index=index) for name in names]


def _optional(kind: type[sa.types.TypeEngine], *names: str) -> list[sa.Column]:
    return [sa.Column(name, kind) for name in names]


def _record_id(**options: bool) -> sa.Column:
    parent = sa.ForeignKey("translations.id", ondelete="CASCADE")
    return sa.Column("record_id", ID, parent, nullable=False, index=True, **options)


def _settings() -> None:
    op.create_table(
        "chats",
        _key(),
        *_required(sa.JSON, "languages", "auto_by_topic", "opted_out"),
        *_optional(sa.Text, "target", "model"),
        *_required(sa.Text, "formality"),
        *_required(sa.Boolean, "buttons", "keeps_history", "auto", "active"),
        *_optional(sa.BigInteger, "former_id"),
        *_required(sa.BigInteger, "told_of_outage_at"),
    )
    op.create_table("people", _key(), *_required(sa.Boolean, "keeps_history"))


def _translations() -> None:
    op.create_table(
        "translations",
        _key(),
        *_required(sa.BigInteger, "chat_id"),
        *_required(sa.BigInteger, "created_at", "author_id", "requester_id", index=True),
        *_optional(sa.BigInteger, "topic_id", "message_id", "request_id"),
        *_required(sa.Boolean, "forwarded", "target_chosen"),
        *_required(sa.Text, "trigger", "source_language", "target_language", "model_version"),
        *_optional(sa.Text, "author_name", "searchable", "source", "output"),
        *_optional(sa.LargeBinary, "alignments"),
        sa.Index("ix_translations_chat_id", "chat_id", "id"),
        sa.Index("ix_translations_message", "chat_id", "message_id"),
    )
    op.create_table(
        "replies",
        sa.Column("chat_id", sa.BigInteger, primary_key=True),
        sa.Column("message_id", sa.BigInteger, primary_key=True),
        _record_id(primary_key=True),
        *_required(sa.Text, "role"),
    )


def _feedback() -> None:
    op.create_table(
        "feedback",
        _key(),
        _record_id(),
        *_required(sa.BigInteger, "created_at"),
        *_required(sa.BigInteger, "chat_id", "person_id", index=True),
        *_required(sa.Text, "kind", "source_language", "target_language", "model_version"),
        *_optional(sa.Text, "source", "output", "correction"),
    )


def _queues() -> None:
    waiting = sa.text("payload IS NOT NULL")
    op.create_table(
        "inbox",
        _key(),
        *_required(sa.BigInteger, "received_at", index=True),
        *_optional(sa.Text, "payload"),
        sa.Index("ix_inbox_waiting", "id", sqlite_where=waiting, postgresql_where=waiting),
    )
    op.create_table(
        "outbox",
        _key(),
        *_required(sa.BigInteger, "chat_id", "person_id"),
        *_required(sa.LargeBinary, "payload"),
    )
