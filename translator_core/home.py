"""Where Tandem keeps things."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The data folder: the database and installed models."""
    return Path(os.environ.get("TANDEM_HOME") or platformdirs.user_data_dir("tandem")).expanduser()


def cache() -> Path:
    """Compiled models. Safe to delete."""
    return Path(os.environ.get("TANDEM_CACHE") or platformdirs.user_cache_dir("tandem")).expanduser()
