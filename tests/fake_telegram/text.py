"""What Telegram does to a text: bounds, trimming and entity detection, all in UTF-16 units."""

import re

from tests.fake_telegram.errors import require

ENTITIES_KEPT = 100
DETECTED = re.compile(
    r"(?P<email>\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)"
    r"|(?P<url>\b(?:https?://|www\.)\S*[^\s.,;:!?)])"
    r"|(?P<bot_command>(?<![\w/])/[A-Za-z0-9_]{1,64}(?:@\w+)?(?![\w/]))"
    r"|(?P<mention>(?<!\w)@[A-Za-z0-9_]{3,32}\b)"
    r"|(?P<hashtag>(?<!\w)#\w*[^\W\d]\w*)"
    r"|(?P<cashtag>(?<!\w)\$[A-Z]{1,8}\b)"
)
NEEDS = {
    "text_link": "url",
    "text_mention": "user",
    "custom_emoji": "custom_emoji_id",
    "date_time": "unix_time",
}
STYLES = {"bold", "italic", "underline", "strikethrough", "spoiler", "blockquote", "expandable_blockquote"}
KINDS = {*DETECTED.groupindex, *NEEDS, *STYLES, "code", "pre", "phone_number"}


def units(text):
    return len(text.encode("utf-16-le")) // 2


def entity(kind, text, part, **extra):
    """The entity that covers the first `part` in `text`."""
    return {"type": kind, "offset": units(text[: text.index(part)]), "length": units(part), **extra}


def covered(text, span):
    start = 2 * span["offset"]
    return text.encode("utf-16-le")[start : start + 2 * span["length"]].decode("utf-16-le")


def formatted(text, entities, *, caption=False):
    """The fields that a message gets for this text."""
    require(len(text.encode()) <= 32_768, "text is too long")
    for span in entities:
        _check_entity(text, span)
    text, entities = _trimmed(text, entities[:ENTITIES_KEPT])
    if caption:
        require(len(text) <= 1024, "message caption is too long")
    else:
        require(text, "message text is empty")
        require(len(text) <= 4096, "message is too long")
    entities = [span for span in entities if span["type"] not in DETECTED.groupindex]
    entities = sorted([*entities, *_detected(text, entities)], key=lambda e: (e["offset"], -e["length"]))
    names = ("caption", "caption_entities") if caption else ("text", "entities")
    return {name: value for name, value in zip(names, (text, entities), strict=True) if value}


def _check_entity(text, span):
    require(span["type"] in KINDS, "unsupported entity type")
    require(NEEDS.get(span["type"], "type") in span, f"a {span['type']} entity lacks its target")
    start, end = span["offset"], span["offset"] + span["length"]
    require(0 <= start < end <= units(text), "entity is empty or ends after the end of the text")
    data = text.encode("utf-16-be")
    for edge in (start, end):
        require(not b"\xdc" <= data[2 * edge : 2 * edge + 1] <= b"\xdf", "entity cuts a UTF-16 symbol")


def _trimmed(text, entities):
    shift, text = len(text) - len(text.lstrip()), text.strip()
    kept = []
    for span in entities:
        start = max(0, span["offset"] - shift)
        end = min(units(text), span["offset"] + span["length"] - shift)
        if start < end:
            kept.append(span | {"offset": start, "length": end - start})
    return text, kept


def _detected(text, given):
    opaque = [span for span in given if span["type"] not in STYLES]
    for match in DETECTED.finditer(text):
        start, length = units(text[: match.start()]), units(match[0])
        if not any(e["offset"] < start + length and start < e["offset"] + e["length"] for e in opaque):
            yield {"type": match.lastgroup, "offset": start, "length": length}
