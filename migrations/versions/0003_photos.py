"""Captions of photos, stored like translations."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("translations", sa.Column("photo_digest", sa.Text))
    op.add_column("translations", sa.Column("photo_file", sa.Text))
