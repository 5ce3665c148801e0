"""Corrections that take effect, glossaries, consent to training and the operator's review."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    flags = [
        ("chats", "has_corrections"),
        ("people", "asked_consent"),
        ("people", "consents"),
        ("feedback", "applied"),
    ]
    for table, name in flags:
        op.add_column(table, sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("chats", sa.Column("glossary_version", sa.BigInteger))
    op.add_column("translations", sa.Column("correction", sa.Text))
    op.add_column("feedback", sa.Column("review", sa.Text))
    op.drop_index("ix_feedback_chat_id", "feedback")
    op.create_index("ix_feedback_chat_id", "feedback", ["chat_id", "kind", "id"])
    op.create_table(
        "corrected_sentences",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column(
            "feedback_id", ID, sa.ForeignKey("feedback.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("chat_id", sa.BigInteger, nullable=False),
        sa.Column("digest", sa.LargeBinary, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sa.Index("ix_corrected_sentences_chat_id", "chat_id", "digest", "id"),
    )
    op.create_table(
        "terms",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("chat_id", sa.BigInteger, nullable=False),
        sa.Column("person_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("target", sa.Text),
        sa.Column("source_language", sa.Text),
        sa.Column("target_language", sa.Text),
        sa.Index("ix_terms_chat_id", "chat_id", "key"),
    )
