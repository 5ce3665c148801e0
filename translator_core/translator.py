"""The one facade: whole messages in, whole messages out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from translator_core.errors import TandemError
from translator_core.routes import Routes
from translator_core.text.alternatives import distinct
from translator_core.text.attempts import Solution, solve
from translator_core.text.message import Message
from translator_core.text.plan import Plan
from translator_core.text.styles import public_words
from translator_core.translation import Request, Style, Translation

DEFAULT_BEAM = 2
MAX_BEAM = 32
_ALTERNATIVES = 3
_ALTERNATIVES_BEAM = 24
_MESSAGES_AT_ONCE = 512


class Translator:
    """Translates with `model`, a name or a folder: by default the active one, at first `word`.

    Installed models serve the pairs that it lacks. Safe to call from several threads.
    Keyword options of the methods are the fields of `Request`.
    """

    def __init__(self, model: str | Path | None = None, beam: int = DEFAULT_BEAM) -> None:
        if not 1 <= beam <= MAX_BEAM:
            raise TandemError(f"The beam must be from 1 to {MAX_BEAM}, not {beam}.")
        self.beam = beam
        self._routes = Routes(model)

    @property
    def version(self) -> str:
        return self._routes.main.version

    @property
    def directions(self) -> Sequence[tuple[str, str]]:
        return self._routes.directions

    @property
    def languages(self) -> Sequence[str]:
        """The main model's languages come first."""
        return self._routes.languages

    def has_formality(self, target: str) -> bool:
        return self._routes.has_formality(target)

    def detect(self, text: str, hint: str | None = None) -> str | None:
        """The code of the text's language, which may be one that no model has; none if it has no words."""
        return Message.read(Request(text, hint=hint), self.languages).language

    def translate(self, text: str, to: str | None = None, **options: Any) -> Translation:
        return self.translate_requests([Request(text, to, **options)])[0]

    def translate_many(
        self, texts: Iterable[str], to: str | None = None, **options: Any
    ) -> list[Translation]:
        return self.translate_requests([Request(text, to, **options) for text in texts])

    def translate_requests(self, requests: Sequence[Request]) -> list[Translation]:
        """All the sentences of all the requests share batches."""
        translations = []
        for first in range(0, len(requests), _MESSAGES_AT_ONCE):
            plans = [
                Plan.make(request, self._routes) for request in requests[first : first + _MESSAGES_AT_ONCE]
            ]
            for plan, solutions in zip(plans, self._solve(plans, self.beam), strict=True):
                translations.append(plan.finish(solutions, self._public_words(plan.request)))
        return translations

    def alternatives(self, text: str, to: str | None = None, **options: Any) -> list[Translation]:
        """Up to three translations that differ in their words. The first is that of `translate`."""
        plan = Plan.make(Request(text, to, **options), self._routes)
        [usual], [wide] = self._solve([plan], self.beam), self._solve([plan], _ALTERNATIVES_BEAM)
        public = self._public_words(plan.request)
        return [plan.finish(solutions, public) for solutions in distinct(usual, wide, _ALTERNATIVES)]

    def _solve(self, plans: Sequence[Plan], beam: int) -> list[list[Solution]]:
        solved = iter(solve([piece for plan in plans for piece in plan.pieces], beam))
        return [[solution for _ in plan.pieces for solution in next(solved)] for plan in plans]

    def _public_words(self, request: Request) -> set[str]:
        """The words that the translation has when the model is not shown the spoilers."""
        if not any(style.hidden for style in request.styles):
            return set()
        blind = [
            Style(s.start, s.end, s.label, verbatim=True) for s in request.styles if s.hidden or s.verbatim
        ]
        return public_words(self.translate_requests([replace(request, styles=blind)])[0])
