"""Pictures for tests."""

import io
from importlib.metadata import distribution

from PIL import Image, ImageDraw


def portrait():
    """A real photo of a person, which Matplotlib installs."""
    path = "matplotlib/mpl-data/sample_data/grace_hopper.jpg"
    return distribution("matplotlib").locate_file(path).read_bytes()


def encoded(picture, kind, **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def menu():
    page = Image.new("RGB", (480, 640), "white")
    for line, dish in enumerate(["MENU", "Onion soup 7", "Steak and chips 18", "Hot dog 5", "Apple tart 6"]):
        ImageDraw.Draw(page).text((60, 70 + 100 * line), dish, "black", font_size=34)
    return encoded(page, "PNG")
