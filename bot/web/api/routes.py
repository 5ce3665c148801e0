"""The API's endpoints."""

import asyncio
import math
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request

import translator_core
from bot.conversation.inference import Inference
from bot.conversation.words import Words
from bot.styled import Styled
from bot.web.api.markup import Page
from bot.web.api.parameters import Order, Parameters, read_order, read_parameters, read_texts, targets
from translator_core import Translation, Translator
from translator_core.text import detection
from translator_core.text.message import MAX_CHARACTERS

MOST_AT_ONCE = 256

router = APIRouter()
Json = dict[str, Any]


async def _admitted(request: Request) -> AsyncIterator[Parameters]:
    parameters = await read_parameters(request)
    places: asyncio.Semaphore = request.app.state.api_places
    if places.locked():
        raise HTTPException(429, f"Slowdown: {MOST_AT_ONCE} requests at a time")
    async with places:
        yield parameters


async def _translator(request: Request) -> Translator:
    return await request.app.state.conversation.models.get()


Admitted = Annotated[Parameters, Depends(_admitted)]
Active = Annotated[Translator, Depends(_translator)]


@router.post("/translate")
async def translate(request: Request, parameters: Admitted, translator: Active) -> Json:
    order = read_order(parameters, translator)
    inference = request.app.state.conversation.inference
    answers = await asyncio.gather(*(_answer(text, order, translator, inference) for text in order.texts))
    if isinstance(parameters["q"], list):
        return {field: [answer[field] for answer in answers] for field in answers[0]}
    return answers[0]


@router.post("/detect")
async def detect(parameters: Admitted, translator: Active) -> list[Json]:
    text = " ".join(read_texts(parameters))[:MAX_CHARACTERS]
    return [await asyncio.to_thread(_detected, text, translator)]


@router.get("/languages")
async def languages(translator: Active) -> list[Json]:
    return [_named(code) | {"targets": targets(code, translator)} for code in translator.languages]


@router.get("/frontend/settings")
async def frontend_settings(request: Request, translator: Active) -> Json:
    """Clients read the limit here, and whether to ask for a key."""
    has_key = bool(request.app.state.access_key)
    return {
        "charLimit": MAX_CHARACTERS,
        "frontendTimeout": 500,
        "apiKeys": has_key,
        "keyRequired": has_key,
        "suggestions": False,
        "filesTranslation": False,
        "supportedFilesFormat": [],
        "language": dict(zip(("source", "target"), map(_named, translator.directions[0]), strict=True)),
    }


@router.get("/health", dependencies=[Depends(_translator)])
async def health() -> Json:
    return {"status": "ok"}


async def _answer(text: str, order: Order, translator: Translator, inference: Inference) -> Json:
    request = translator_core.Request(text, order.target, order.source, formality=order.formality)

    async def translate(part: Styled) -> Translation:
        return await inference.translate(translator, replace(request, text=part.text, styles=part.styles))

    if order.html:
        page = await asyncio.to_thread(Page, text)
        text, translated = page.text, await page.translate(translate)
    else:
        translated = (await translate(Styled(text))).text
    answer: Json = {"translatedText": translated}
    if order.source is None:
        answer["detectedLanguage"] = await asyncio.to_thread(_detected, text, translator)
    if order.alternatives:
        others = [] if order.html else await inference.slowly(lambda: _others(text, order, translator))
        answer["alternatives"] = others[: order.alternatives]
    return answer


def _others(text: str, order: Order, translator: Translator) -> list[str]:
    found = translator.alternatives(text, order.target, source=order.source, formality=order.formality)
    return [translation.text for translation in found[1:]]


def _detected(text: str, translator: Translator) -> Json:
    language = translator.detect(text)
    if language is None:
        return {"confidence": 0.0, "language": "en"}
    scores = detection.score(text, translator.languages)
    best = max(scores.values())
    odds = {code: math.exp(score - best) for code, score in scores.items()}
    return {"confidence": round(100 * odds.get(language, 0) / sum(odds.values()), 0), "language": language}


def _named(code: str) -> Json:
    return {"code": code, "name": Words("en").language(code)}
