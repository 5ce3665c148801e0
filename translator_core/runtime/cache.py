"""Compiled models on disk, keyed by content. An entry appears whole, and is checked when opened."""

import hashlib
import logging
import shutil
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

from translator_core.errors import ModelError
from translator_core.home import cache
from translator_core.runtime.folder import ModelFolder

logger = logging.getLogger(__name__)

PACKAGE = Path(__file__).parent.parent
COMPILER = [PACKAGE / "network" / name for name in ("layers.py", "network.py", "export.py")]
CHECKSUM = "checksum"


def compiled(folder: ModelFolder) -> Path:
    """The folder of this model's graphs, which are compiled first if they are missing or damaged."""
    return _entry(_shelf(folder), COMPILER, str(folder.path))


def compiled_encoder(name: str) -> Path:
    """Likewise for an image encoder, by its name on the Hugging Face hub."""
    shelf = cache().resolve() / hashlib.sha256(name.encode()).hexdigest()[:24]
    return _entry(shelf, [PACKAGE / "network" / "vision.py"], name)


def _entry(shelf: Path, compiler: list[Path], model: str) -> Path:
    """The last file of `compiler` is the program to run."""
    entry = shelf / hashlib.sha256(b"".join(path.read_bytes() for path in compiler)).hexdigest()[:16]
    if _is_whole(entry):
        return entry

    from filelock import FileLock

    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(entry.parent.with_suffix(".lock")):
            if not _is_whole(entry):
                _compile(compiler[-1].stem, model, entry)
    except OSError as error:
        raise ModelError(
            f"Cannot write to the cache ({error}). Set TANDEM_CACHE to another folder."
        ) from error
    return entry


def discard(folder: ModelFolder) -> None:
    shutil.rmtree(_shelf(folder), ignore_errors=True)


def _shelf(folder: ModelFolder) -> Path:
    return cache().resolve() / folder.digest[:24]


def _compile(program: str, model: str, entry: Path) -> None:
    logger.warning("Compiling the model '%s'. This happens once, and takes under a minute.", Path(model).name)
    for leftover in entry.parent.iterdir():  # damaged, interrupted, or from another release
        shutil.rmtree(leftover, ignore_errors=True)
    draft = Path(tempfile.mkdtemp(dir=entry.parent))
    # In a process of its own, so that TensorFlow's memory and chatter end with it.
    command = [sys.executable, "-m", f"translator_core.network.{program}", model, str(draft)]
    result = subprocess.run(
        command, cwd=PACKAGE.parent, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    if result.returncode:
        shutil.rmtree(draft)
        reason = result.stderr.strip().rpartition("\n")[2] if result.returncode > 0 else "it was killed"
        raise ModelError(f"Could not compile the model {model}: {reason}")
    (draft / CHECKSUM).write_bytes(_checksum(draft))
    draft.chmod(0o755)
    draft.rename(entry)


def _is_whole(entry: Path) -> bool:
    try:
        return (entry / CHECKSUM).read_bytes() == _checksum(entry)
    except OSError:
        return False


def _checksum(entry: Path) -> bytes:
    total = 0
    for path in sorted(entry.iterdir()):
        if path.name != CHECKSUM:
            with path.open("rb") as file:
                while block := file.read(1 << 18):
                    total = zlib.crc32(block, total)
    return b"%08x" % total
