"""Decides what to do with each sentence of a request, and builds the answer."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from translator_core.engine import Formality, Span
from translator_core.errors import LanguageError, TandemError
from translator_core.routes import Routes
from translator_core.text.attempts import Solution
from translator_core.text.corrections import corrected
from translator_core.text.draft import Piece, shielded
from translator_core.text.manner import is_shouted
from translator_core.text.message import Message, assemble
from translator_core.text.rendering import Rendering, render
from translator_core.text.sentences import has_words, trimmed
from translator_core.translation import Outcome, Request, Translation


@dataclass(frozen=True, slots=True)
class Plan:
    request: Request
    source: str
    target: str
    pieces: list[Piece]
    corrected: list[Rendering]
    otherwise: Outcome  # if no piece is translated
    version: str

    @classmethod
    def make(cls, request: Request, routes: Routes) -> "Plan":
        _check(request, routes)
        message = Message.read(request, routes.languages)
        source = message.language or _presumed_source(request, routes)
        target = request.to or _other_language(request.source or source, request, routes)
        fixed = []
        if request.corrections:
            sentences = [sentence for sentence, _ in message.sentences]
            fixed = list(corrected(request.text, message.cleaned, sentences, target, request.corrections))
        pieces = list(_pieces(message, target, routes, [rendering.span for rendering in fixed]))
        if pieces and all(piece.source != source for piece in pieces):
            source = pieces[0].source
        if not message.language or (source, target) in routes.directions:
            otherwise = Outcome.NOTHING_TO_TRANSLATE
        else:
            otherwise = Outcome.ALREADY_IN_TARGET if source == target else Outcome.OTHER_LANGUAGE
        version = next((piece.engine for piece in pieces if piece.source == source), routes.main).version
        return cls(request, source, target, pieces, fixed, otherwise, version)

    def finish(self, solutions: Sequence[Solution], public: Collection[str]) -> Translation:
        request = self.request
        renderings = [render(solution.draft, solution.best) for solution in solutions] + self.corrected
        text, styles, alignments = assemble(request, renderings, public)
        outcome = Outcome.TRANSLATED if renderings else self.otherwise
        return Translation(
            text, request.text, self.source, self.target, outcome, self.version, styles, alignments
        )


def _pieces(message: Message, target: str, routes: Routes, done: Sequence[Span]) -> Iterator[Piece]:
    covered = {position for span in done for position in range(*span)}
    lower, upper = message.cleaned.text.islower(), is_shouted(message.cleaned.text)
    for sentence, language in message.sentences:
        if (language, target) not in routes.directions:
            language = _language_of_term(message.request, sentence.text, target, routes) or language
        if (language, target) in routes.directions and sentence.span[0] not in covered:
            sentence = trimmed(shielded(sentence, language))
            if has_words(sentence.text):
                engine = routes.engine(language, target)
                yield Piece(message.request, sentence, language, target, engine, lower, upper)


def _language_of_term(request: Request, sentence: str, target: str, routes: Routes) -> str | None:
    """Jargon on its own defeats detection, but the glossary knows it."""
    if not request.glossary:
        return None
    words = list(sentence.rstrip(" .!?"))
    for source, to in routes.directions:
        uses = request.glossary.find(words, source, target) if to == target else ()
        if any(use.translation and use.span == (0, len(words)) for use in uses):
            return source
    return None


def _check(request: Request, routes: Routes) -> None:
    if request.formality not in get_args(Formality):
        raise TandemError(f"The formality must be informal or formal, not {request.formality!r}.")
    source, to = request.source, request.to
    is_served = any(source in (None, a) and to in (None, b) for a, b in routes.directions)
    if not is_served and not (source == to and to in routes.languages):
        raise LanguageError(routes.explain_missing(source, to))
    for code in request.pair or ():
        if code not in routes.languages:
            raise LanguageError(routes.explain_missing(None, code))


def _presumed_source(request: Request, routes: Routes) -> str:
    candidates = (request.source, request.hint, *(request.pair or ()), *routes.languages)
    return next(code for code in candidates if code in routes.languages and code != request.to)


def _other_language(source: str, request: Request, routes: Routes) -> str:
    candidates = request.pair or routes.languages
    reachable = [code for code in candidates if (source, code) in routes.directions]
    if reachable:
        return reachable[0]
    targets = [code for code in candidates if any(code == target for _, target in routes.directions)]
    return next((code for code in (source, request.hint) if code in targets), (targets or candidates)[0])
