import struct
import zlib
from random import Random

import numpy as np
import pytest
from PIL import Image

from tests.photos import encoded
from translator_core.captioning.photo import KEPT_SIDE, MAX_BYTES, MAX_SIDE, PhotoError, read_photo


def red_then_blue(size=(80, 40)):
    picture = Image.new("RGB", size, "blue")
    picture.paste("red", (0, 0, size[0] // 2, size[1]))
    return picture


def png_claiming(width, height):
    data = encoded(red_then_blue(), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_turned_upright(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    photo = read_photo(encoded(red_then_blue(), kind, exif=exif))
    assert photo.size == (40, 80)
    assert np.allclose(photo.getpixel((20, 10)), (255, 0, 0), atol=8)


@pytest.mark.parametrize(
    ("picture", "kind", "colour"),
    [
        (Image.new("L", (9, 9), 100), "JPEG", (100, 100, 100)),
        (Image.new("I;16", (9, 9), 100 * 257), "PNG", (100, 100, 100)),
        (Image.new("1", (9, 9), 1), "PNG", (255, 255, 255)),
        (Image.new("CMYK", (9, 9), (0, 255, 255, 0)), "JPEG", (255, 0, 0)),
        (Image.new("RGBA", (9, 9), (0, 0, 0, 0)), "WEBP", (255, 255, 255)),
        (Image.new("LA", (9, 9), (0, 128)), "PNG", (127, 127, 127)),
        (Image.new("RGBA", (9, 9), (0, 0, 0, 0)).quantize(), "PNG", (255, 255, 255)),
    ],
)
def test_every_kind_of_pixel_looks_as_in_a_viewer(picture, kind, colour):
    assert np.allclose(read_photo(encoded(picture, kind)).getpixel((4, 4)), colour, atol=2)


def test_a_large_photo_is_kept_small_and_a_narrow_one_whole():
    for kind in ("JPEG", "PNG"):
        assert KEPT_SIDE <= read_photo(encoded(red_then_blue((3000, 2000)), kind)).height < 2 * KEPT_SIDE
    assert read_photo(encoded(red_then_blue((5000, 1)), "PNG")).size == (5000, 1)


def test_the_first_frame_of_a_phones_double_jpeg_is_read():
    data = encoded(red_then_blue(), "MPO", save_all=True, append_images=[Image.new("RGB", (8, 8))])
    assert read_photo(data).size == (80, 40)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("data", "fault"),
    [
        pytest.param(b"", "format", id="empty"),
        pytest.param(b"%PDF-1.7", "format", id="pdf"),
        pytest.param(encoded(red_then_blue(), "GIF"), "format", id="gif"),
        pytest.param(encoded(red_then_blue((800, 400)), "JPEG")[:2000], "damaged", id="cut jpeg"),
        pytest.param(encoded(red_then_blue(), "JPEG")[:50], "damaged", id="cut header"),
        pytest.param(encoded(red_then_blue(), "PNG")[:80], "damaged", id="cut png"),
        pytest.param(encoded(red_then_blue(), "WEBP")[:60], "damaged", id="cut webp"),
        pytest.param(png_claiming(9000, 9000), "pixels", id="large"),
        pytest.param(png_claiming(11_000, 11_000), "pixels", id="larger"),
        pytest.param(png_claiming(25_000, 25_000), "pixels", id="huge"),
        pytest.param(png_claiming(1, MAX_SIDE + 1), "pixels", id="long"),
        pytest.param(bytes(MAX_BYTES + 1), "bytes", id="heavy"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, fault):
    with pytest.raises(PhotoError) as refusal:
        read_photo(data)
    assert refusal.value.fault == fault


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_damage_anywhere_gives_a_picture_or_a_refusal(kind):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Maker", 0x011A: 72.0})
    whole, chance, outcomes = encoded(red_then_blue(), kind, exif=exif), Random(0), set()
    for _ in range(400):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            outcomes.add(read_photo(bytes(data)).mode)
        except PhotoError:
            outcomes.add("refused")
    assert outcomes == {"RGB", "refused"}
