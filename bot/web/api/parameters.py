"""Reads and checks a call's parameters. The order of checks and the errors are LibreTranslate's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from fastapi import HTTPException, Request

from bot.conversation.words import Words
from bot.web.guard import MAX_BODY_BYTES, opens
from translator_core import TandemError, Translator
from translator_core.engine import Formality
from translator_core.text.message import MAX_CHARACTERS

MOST_TEXTS = 1_000

Parameters = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Order:
    """What /translate was asked for."""

    texts: list[str]
    source: str | None  # none: detect it
    target: str
    html: bool
    alternatives: int
    formality: Formality


async def read_parameters(request: Request) -> Parameters:
    """From a JSON body, or else from a form and the query string."""
    if request.headers.get("Content-Type", "").partition(";")[0].strip().lower().endswith("json"):
        try:
            parameters = msgspec.json.decode(await request.body(), type=dict[str, Any])
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise TandemError("Invalid JSON format") from None
    else:
        form = await request.form(max_files=0, max_part_size=MAX_BODY_BYTES)
        parameters = {**form, **request.query_params}
        if "q" in parameters:
            parameters["q"] = parameters["q"].replace("\r\n", "\n")
    key = str(parameters.get("api_key") or request.query_params.get("api_key", ""))
    if opens(request, key):
        return parameters
    if key:
        raise HTTPException(403, "Invalid API key")
    raise TandemError("Please contact the server operator to get an API key")


def read_texts(parameters: Parameters) -> list[str]:
    q = _required(parameters, "q")
    texts = q if isinstance(q, list) else [q]
    _check_size(len(texts), MOST_TEXTS)
    if not all(isinstance(text, str) for text in texts):
        raise TandemError("Invalid request: q parameter is not a text or a list of texts")
    _check_size(sum(map(len, texts)), MAX_CHARACTERS)
    return texts


def read_order(parameters: Parameters, translator: Translator) -> Order:
    _required(parameters, "q")
    source, target = (str(_required(parameters, name)).lower() for name in ("source", "target"))
    try:
        alternatives = max(0, int(parameters.get("alternatives") or 0))
    except (ValueError, TypeError):
        raise TandemError("Invalid request: alternatives parameter is not a number") from None
    texts = read_texts(parameters)
    stated = None if source == "auto" else source
    for code in filter(None, (stated, target)):
        if code not in translator.languages:
            raise TandemError(f"{code} is not supported")
    text_format = parameters.get("format") or "text"
    if text_format not in ("text", "html"):
        raise TandemError(f"{text_format} format is not supported")
    if stated and target not in targets(stated, translator):
        name = Words("en").language
        raise TandemError(
            f"{name(target)} ({target}) is not available as a target language from {name(source)} ({source})"
        )
    formality: Any = parameters.get("formality") or "informal"  # The translator checks it.
    return Order(texts, stated, target, text_format == "html", alternatives, formality)


def targets(source: str, translator: Translator) -> list[str]:
    """Clients expect a language among its own targets."""
    return sorted({source, *(to for start, to in translator.directions if start == source)})


def _required(parameters: Parameters, name: str) -> Any:
    if not parameters.get(name):
        raise TandemError(f"Invalid request: missing {name} parameter")
    return parameters[name]


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TandemError(f"Invalid request: request ({size}) exceeds text limit ({limit})")
