import json
import shutil

import pytest

from translator_core.captioning.dataset import holds_photos, read_dataset
from translator_core.training.corpus import CorpusError, Skipped

CAPTIONS = {"a.jpg": ["A dog, wet.", "Un café"], "b c.PNG": ['A "big" cat']}
ROWS = [(name, number, text) for name, texts in CAPTIONS.items() for number, text in enumerate(texts)]
FLICKR = "".join(f"{name}#{number}\t{text}\n" for name, number, text in ROWS)
COCO = {
    "images": [{"id": index, "file_name": name} for index, name in enumerate(CAPTIONS)],
    "annotations": [{"image_id": list(CAPTIONS).index(name), "caption": text} for name, _, text in ROWS],
}


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "set" / "images").mkdir(parents=True)
    for name in [*CAPTIONS, "._a.jpg", "uncaptioned.jpg"]:
        (tmp_path / "set" / "images" / name).write_bytes(name.encode())
    return tmp_path / "set"


def read(*places, skipped=None):
    photos = read_dataset(*[*places, None][:2], skipped or Skipped())
    return {photo.file.photo_bytes().decode(): photo for photo in photos}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Flickr8k.token.txt", FLICKR),
        ("spaces.txt", FLICKR.replace("\t", " ").replace("\n", "\r\n\r\n")),
        ("captions.txt", "image,caption\n" + "".join(f"{n},{quoted(t)}\n" for n, _, t in ROWS)),
        ("remarks.tsv", FLICKR.replace("\n", "\tseen\n")),
        ("bare.csv", "".join(f"{n},{t}\n" for n, _, t in ROWS)),
        (
            "sheet.csv",
            "My photos;;\nCaption;By;File\n" + "".join(f"{quoted(t)};Jo;{n.upper()}\n" for n, _, t in ROWS),
        ),
        (
            "results.csv",
            "image_name| comment_number| comment\n" + "".join(f"{n}| {i}| {t}\n" for n, i, t in ROWS),
        ),
        ("annotations.json", json.dumps(COCO, ensure_ascii=False)),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_every_form_of_captions_reads_the_same(folder, name, text, encoding):
    (folder / name).write_bytes(text.encode(encoding))
    archive = folder.with_suffix(".zip")
    shutil.make_archive(folder, "zip", folder)
    for places in [[folder], [archive], [folder / "images", folder / name], [folder / "images", archive]]:
        assert holds_photos(places[0])
        assert {name: photo.captions for name, photo in read(*places).items()} == CAPTIONS
    assert not holds_photos(folder / name)


def test_flickr8ks_lists_split_the_photos_and_its_other_files_are_ignored(folder):
    (folder / "Flickr8k.token.txt").write_text(FLICKR + "gone.jpg#0\tNothing\n")
    (folder / "Flickr8k.lemma.token.txt").write_text("a.jpg#0\tA dog be wet\n")
    (folder / "ExpertAnnotations.txt").write_text("a.jpg\tb.jpg#2\t1\t1\t1\n")
    (folder / "Flickr_8k.devImages.txt").write_text("a.jpg\n")
    (folder / "Flickr_8k.testImages.txt").write_text("b c.PNG\n")
    for captions in (None, folder / "Flickr8k.token.txt"):
        photos = read(folder, captions, skipped=(skipped := Skipped()))
        assert [(it.split, it.captions) for it in photos.values()] == [
            *zip(["dev", "test"], CAPTIONS.values(), strict=True)
        ]
        assert skipped.report() == ["Skipped 1 row (the photo is missing): line 4"]


def test_a_train_list_leaves_out_the_photos_that_no_list_names(folder):
    (folder / "captions.txt").write_text(FLICKR)
    (folder / "train.txt").write_text("a.jpg")
    assert list(read(folder)) == ["a.jpg"]


def test_photos_of_one_name_are_told_apart_by_their_folder_or_skipped(folder):
    (folder / "a.jpg").write_bytes(b"outer")
    (folder / "captions_val2017.txt").write_text("images/a.jpg\tInner\na.jpg\tWhich?\n")
    photos = read(folder, skipped=(skipped := Skipped()))
    assert [(name, it.split, it.captions) for name, it in photos.items()] == [("a.jpg", "dev", ["Inner"])]
    assert "several photos have this name" in skipped.report()[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("notes.txt", b"Holiday", "Captions are lines"),
        ("captions.txt", b"other.jpg\tA dog", "the photo is missing"),
        ("captions.txt", "a.jpg\tUn café".encode("cp1252"), "not UTF-8"),
        ("captions.json", b'{"images": [', "Cannot read .*captions.json"),
        ("captions.json", b"[1]", "Cannot read .*captions.json"),
    ],
)
def test_captions_that_cannot_be_used_name_the_cause(folder, name, content, cause):
    (folder / name).write_bytes(content)
    with pytest.raises(CorpusError, match=cause):
        read(folder)
