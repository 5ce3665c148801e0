"""Loaded engines, shared by the whole process and kept within a memory budget."""

import os
import threading

from translator_core.catalogue import Folder
from translator_core.engine import Engine
from translator_core.errors import TandemError
from translator_core.hub.engine import HubEngine
from translator_core.hub.folder import HubFolder
from translator_core.runtime.network_engine import NetworkEngine

DEFAULT_BUDGET_MB = 1024
MEMORY_PER_BYTE = 3  # a loaded model takes up to this many times the size of its files

_loaded: dict[str, tuple[Engine, int]] = {}  # by version; the least recently used first
_order = threading.Lock()
_loading = threading.Lock()  # apart, so that a slow load does not hold up the engines in memory


def engine_for(folder: Folder) -> Engine:
    """Loads the model if need be, first dropping the least recently used ones that it does not fit beside."""
    if engine := _recall(folder.version):
        return engine
    with _loading:
        if engine := _recall(folder.version):
            return engine
        size = MEMORY_PER_BYTE * sum(path.stat().st_size for path in folder.path.iterdir())
        with _order:
            while _loaded and size + sum(held for _, held in _loaded.values()) > _budget():
                del _loaded[next(iter(_loaded))]
        engine = HubEngine(folder) if isinstance(folder, HubFolder) else NetworkEngine(folder)
        with _order:
            _loaded[folder.version] = engine, size
        return engine


def _recall(version: str) -> Engine | None:
    with _order:
        if version not in _loaded:
            return None
        _loaded[version] = _loaded.pop(version)
        return _loaded[version][0]


def _budget() -> int:
    megabytes = os.environ.get("TANDEM_MODEL_MEMORY_MB") or str(DEFAULT_BUDGET_MB)
    if not megabytes.isdecimal():
        raise TandemError(f"TANDEM_MODEL_MEMORY_MB must be a whole number, not '{megabytes}'.")
    return int(megabytes) << 20
