"""Limits on what a bot may put in a message, a keyboard, a menu or an inline answer."""

import io
import re

from PIL import Image, UnidentifiedImageError

from tests.fake_telegram.errors import Violation, require
from tests.fake_telegram.text import formatted

MEGABYTE = 2**20


def text_of(params, field="text"):
    require("parse_mode" not in params, "send entities: markup would let a user's text be parsed")
    caption = field == "caption"
    entities = params.get("caption_entities" if caption else "entities", [])
    return formatted(params.get(field, ""), entities, caption=caption)


def keyboard_of(params):
    rows = params.get("reply_markup", {}).get("inline_keyboard")
    for button in (button for row in rows or [] for button in row):
        require(button["text"].strip(), "a button has no text")
        actions = button.keys() - {"text", "style", "icon_custom_emoji_id"}
        require(len(actions) == 1, "an inline button needs exactly one action")
        require(1 <= len(button.get("callback_data", "-").encode()) <= 64, "BUTTON_DATA_INVALID")
        require(1 <= len(button.get("copy_text", {"text": "-"})["text"]) <= 256, "BUTTON_COPY_TEXT_INVALID")
    return {"reply_markup": params["reply_markup"]} if rows else {}


def photo_size(upload):
    require(len(upload.content) <= 10 * MEGABYTE, "photo is too big")
    try:
        width, height = Image.open(io.BytesIO(upload.content)).size
    except UnidentifiedImageError:
        raise Violation("IMAGE_PROCESS_FAILED") from None
    fits = width + height <= 10_000 and max(width, height) <= 20 * min(width, height)
    require(fits, "PHOTO_INVALID_DIMENSIONS")
    return {"width": width, "height": height}


def check_inline_answer(params):
    results = params["results"]
    require(len(results) <= 50, "RESULTS_TOO_MUCH")
    require(len({result["id"] for result in results}) == len(results), "RESULT_ID_DUPLICATE")
    require(len(params.get("next_offset", "").encode()) <= 64, "NEXT_OFFSET_INVALID")
    for result in results:
        require(1 <= len(result["id"].encode()) <= 64, "RESULT_ID_INVALID")
        require(result["title"].strip(), "ARTICLE_TITLE_EMPTY")
        text_of(result["input_message_content"], "message_text")
        keyboard_of(result)


def check_menu(params):
    require(len(params["commands"]) <= 100, "BOT_COMMANDS_TOO_MUCH")
    require(re.fullmatch(r"([a-z]{2})?", params.get("language_code", "")), "invalid language code specified")
    for command in params["commands"]:
        require(re.fullmatch(r"[a-z0-9_]{1,32}", command["command"]), "BOT_COMMAND_INVALID")
        require(1 <= len(command["description"]) <= 256, "BOT_COMMAND_DESCRIPTION_INVALID")
