"""Reads photos with captions: a folder or zip, with Flickr8k-style text or COCO JSON."""

import json
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Literal, NamedTuple

import msgspec

from translator_core.captioning.photo import MAX_BYTES, SUFFIXES, PhotoError
from translator_core.tables import TableError, read_lines, read_table
from translator_core.training.corpus import CorpusError, Skipped

Split = Literal["train", "dev", "test"]

TEXT_SUFFIXES = (".txt", ".token", ".tsv", ".csv", ".json")
SPLIT_WORDS: dict[Split, str] = {"train": "train(ing)?", "dev": "dev|val(id(ation)?)?", "test": "test(ing)?"}
CAPTION_FILE = re.compile("(?!.*lemma).*(caption|token)", re.IGNORECASE)
CAPTION_HEADERS = {"caption", "captions", "comment", "description", "text"}
# A photo's name, then perhaps the caption's number, then perhaps the caption.
NAMING = re.compile(r"(.+?\.(?:jpe?g|png|webp))(?:#\d+)?(?:\s+(.*))?", re.IGNORECASE)
UNREADABLE = (TableError, OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile)


class File(NamedTuple):
    path: PurePosixPath
    archive: zipfile.ZipFile | None = None

    def open(self) -> IO[bytes]:
        return self.archive.open(str(self.path)) if self.archive else Path(self.path).open("rb")

    def photo_bytes(self) -> bytes:
        try:
            with self.open() as file:
                return file.read(MAX_BYTES + 1)
        except UNREADABLE as error:
            raise PhotoError("damaged") from error


class _Row(NamedTuple):
    line: int
    photo: str
    caption: str


@dataclass
class CaptionedPhoto:
    file: File
    split: Split | None = None
    captions: list[str] = field(default_factory=list)


def holds_photos(path: Path) -> bool:
    return path.is_dir() or (zipfile.is_zipfile(path) and any(_files(path, SUFFIXES)))


def read_dataset(photos: Path, captions: Path | None, skipped: Skipped) -> list[CaptionedPhoto]:
    """`captions` is a file, folder or zip, if they do not lie among the photos.

    A file with train, dev, val or test in its name puts the photos that it names in that split.
    Once there is a train split, photos that are in none are left out.
    """
    by_name = defaultdict(list)
    for file in _files(photos, SUFFIXES):
        by_name[file.path.name.casefold()].append(file)
    found: dict[File, CaptionedPhoto] = {}
    for text in _text_files(captions or photos):
        split = _split_of(text)
        for row in _rows(text):
            name = PurePosixPath(row.photo.replace("\\", "/").casefold())
            files = _matching(by_name[name.name], name)
            if len(files) == 1:
                photo = found.setdefault(files[0], CaptionedPhoto(files[0]))
                photo.split = max(photo.split, split, key=[None, *SPLIT_WORDS].index)
                photo.captions += [row.caption] * bool(row.caption)
            elif row.caption:
                skipped.add(row.line, "several photos have this name" if files else "the photo is missing")
    has_list = any(photo.split == "train" for photo in found.values())
    if captioned := [photo for photo in found.values() if photo.captions and (photo.split or not has_list)]:
        return sorted(captioned, key=lambda photo: photo.file.path)
    problem = f"Found no JPEG, PNG or WebP photos with captions in {photos}"
    hint = "Captions are lines of a photo's name and a sentence, or COCO JSON"
    raise CorpusError(". ".join([problem, *(skipped.report() or [hint])]) + ".")


def _matching(files: list[File], name: PurePosixPath) -> list[File]:
    """The folders in a name count only when they are needed to tell photos apart."""
    exact = [file for file in files if f"/{file.path}".casefold().endswith(f"/{name}")]
    return exact or files


def _files(place: Path, suffixes: tuple[str, ...]) -> Iterator[File]:
    files: Iterable[File]
    if place.is_dir():
        files = (File(PurePosixPath(path)) for path in sorted(place.rglob("*")) if path.is_file())
    else:
        try:
            archive = zipfile.ZipFile(place)
        except UNREADABLE as error:
            raise CorpusError(f"Cannot read {place}: {getattr(error, 'strerror', None) or error}") from None
        files = (File(PurePosixPath(name), archive) for name in archive.namelist())
    return (file for file in files if file.path.suffix.lower() in suffixes and file.path.name[0] != ".")


def _text_files(place: Path) -> list[File]:
    """The files of captions, and the lists that split the photos."""
    if place.is_dir() or place.suffix.lower() == ".zip":
        files = list(_files(place, TEXT_SUFFIXES))
        # Flickr8k and COCO come with other annotations too.
        chosen = [file for file in files if CAPTION_FILE.match(file.path.name)] or files
    else:
        chosen = [File(PurePosixPath(place))]
        files = [File(PurePosixPath(path)) for path in sorted(place.parent.glob("*.txt"))]
    lists = [file for file in files if file not in chosen and file.path.suffix != ".json" and _split_of(file)]
    return chosen + [file for file in lists if not any(row.caption for row in _rows(file))]


def _split_of(file: File) -> Split | None:
    name = file.path.stem.lower()
    return next(
        (
            split
            for split, word in SPLIT_WORDS.items()
            if re.search(f"(?<![a-z])({word})(images|(?![a-z]))", name)
        ),
        None,
    )


def _rows(file: File) -> Iterator[_Row]:
    try:
        with file.open() as opened:
            yield from _coco_rows(opened) if file.path.suffix.lower() == ".json" else _table_rows(opened)
    except (*UNREADABLE, ValueError, msgspec.DecodeError) as error:
        raise CorpusError(f"Cannot read {file.path}: {getattr(error, 'strerror', None) or error}") from None


def _table_rows(file: IO[bytes]) -> Iterator[_Row]:
    rows = [
        (*row, next(filter(None, map(NAMING.fullmatch, row.cells)), None))
        for row in read_table(read_lines(file))
    ]
    ragged = len({len(cells) for _, cells, named in rows if named}) > 1  # commas that nobody quoted
    titled: list[bool] = []
    for line, cells, named in rows:
        if not named:
            marks = [cell.lower() in CAPTION_HEADERS for cell in cells]
            titled = marks if any(marks) else titled
        elif len(cells) == len(titled):
            yield _Row(line, named[1], cells[titled.index(True)])
        else:
            parts = [
                named[2] or "",
                *(cell for cell in cells if not (cell.isdigit() or NAMING.fullmatch(cell))),
            ]
            yield _Row(line, named[1], ", ".join(filter(None, parts)) if ragged else max(parts, key=len))


class _CocoImage(msgspec.Struct):
    id: int | str
    file_name: str


class _CocoAnnotation(msgspec.Struct):
    image_id: int | str
    caption: str = ""


class _Coco(msgspec.Struct):
    images: list[_CocoImage] = []
    annotations: list[_CocoAnnotation] = []


def _coco_rows(file: IO[bytes]) -> Iterator[_Row]:
    data = file.read()
    coco = msgspec.json.decode(data.decode(json.detect_encoding(data)), type=_Coco)
    names = {image.id: image.file_name for image in coco.images}
    for number, annotation in enumerate(coco.annotations, 1):
        yield _Row(number, names.get(annotation.image_id, ""), annotation.caption.strip())
