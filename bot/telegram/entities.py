"""Telegram's entities, which count UTF-16 units, as styles over code points, and back."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace

import regex
from telegram import MessageEntity
from telegram.constants import MessageLimit

from bot.styled import Styled
from translator_core import Style

VERBATIM = {
    *("mention", "text_mention", "hashtag", "cashtag", "bot_command", "url", "email", "phone_number"),
    *("code", "pre", "custom_emoji", "date_time"),
}
QUOTED = {"bold", "italic", "underline", "strikethrough", "spoiler", "custom_emoji", "date_time"}
_MENTION = regex.compile(r"(?<![\w@/])@[A-Za-z0-9_]{3,32}")
_BREAKS = [regex.compile(p) for p in (r"(?r)\n|[.!?…][\"”»)]*\s(?!»)", r"(?r)[ \t]", r"(?r)\X(?=\X)")]


def from_telegram(text: str, entities: Sequence[MessageEntity]) -> Styled:
    encoded = text.encode("utf-16-le")

    def position(offset: int) -> int:
        return len(encoded[: 2 * offset].decode("utf-16-le"))

    styles = (
        Style(
            position(entity.offset),
            position(entity.offset + entity.length),
            label=json.dumps(entity.to_dict() | {"offset": 0, "length": 0}),
            verbatim=entity.type in VERBATIM,
            hidden=entity.type == "spoiler",
        )
        for entity in entities
    )
    return Styled(text, tuple(styles))


def to_telegram(styled: Styled) -> list[MessageEntity]:
    return [
        MessageEntity.de_json(
            json.loads(str(style.label))
            | {
                "offset": units(styled.text[: style.start]),
                "length": units(styled.text[style.start : style.end]),
            }
        )
        for style in sorted(styled.styles, key=lambda style: (style.start, -style.end))
    ]


def marked(text: str, entity_type: str, **fields: object) -> Styled:
    """The whole text as one entity."""
    label = json.dumps({"type": entity_type, **fields})
    return Styled(text, (Style(0, len(text), label, hidden=entity_type == "spoiler"),))


def only(styled: Styled, entity_types: Collection[str]) -> Styled:
    return replace(styled, styles=tuple(style for style in styled.styles if _type(style) in entity_types))


def without_pings(styled: Styled) -> Styled:
    """Mentions as code, so that a translation does not notify people a second time."""
    named = [(style.start, style.end) for style in styled.styles if _type(style) == "text_mention"]
    styles = [style for style in styled.styles if _type(style) not in ("mention", "text_mention")]
    text = styled.text
    for start, end in [*named, *(match.span() for match in _MENTION.finditer(text))]:
        around = {_type(style) for style in styles if style.start < end and start < style.end}
        if around & {"spoiler", "text_link"}:
            # Code would uncover the one and break the other. This sign looks the same and pings nobody.
            text = text[:start] + text[start:end].replace("@", "＠") + text[end:]
        elif not around & {"code", "pre", "url", "email"}:
            styles.append(Style(start, end, json.dumps({"type": "code"})))
    return replace(styled, text=text, styles=tuple(styles))


def fits(styled: Styled) -> bool:
    return _room(styled) >= len(styled.text)


def split(styled: Styled) -> list[Styled]:
    """Pieces that each fit in a message, cut at the end of a sentence where there is one."""
    pieces = []
    while not fits(styled):
        room = _room(styled)
        breaks = (pattern.search(styled.text, 0, room + 1) for pattern in _BREAKS)
        cut = min(room, next((found.end() for found in breaks if found), room))
        pieces.append(styled.cut(0, cut).strip())
        styled = styled.cut(cut).strip()
    return [piece for piece in [*pieces, styled] if piece.text]


def _room(styled: Styled) -> int:
    """How many characters of it one message can take. Telegram ignores entities past the hundredth."""
    encoded = styled.text.encode("utf-16-le")[: 2 * MessageLimit.MAX_TEXT_LENGTH]
    room = len(encoded.decode("utf-16-le", "ignore"))
    starts = sorted(style.start for style in styled.styles)[MessageLimit.MESSAGE_ENTITIES :]
    return max(1, min([room, *starts]))


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _type(style: Style) -> str:
    return json.loads(str(style.label))["type"]
