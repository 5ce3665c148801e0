"""The translators that chats can choose between. They follow `tandem models` while the bot runs."""

import asyncio
import logging
from collections import defaultdict

from translator_core import ModelError, Translator, catalogue
from translator_core.runtime.folder import bundled_names

log = logging.getLogger(__name__)


class Models:
    """The default's name stands for whichever model is active, such as a fine-tuned version of it."""

    def __init__(self) -> None:
        self.names = sorted(bundled_names(), key=lambda name: name != catalogue.DEFAULT)
        self._loaded: dict[str, tuple[catalogue.Selection | None, Translator]] = {}
        self._loading: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def name(self, choice: str | None) -> str:
        return choice if choice in self.names else catalogue.DEFAULT

    async def get(self, choice: str | None = None) -> Translator:
        """Messages under way keep the translator they were given, so a switch drops none."""
        name = self.name(choice)
        async with self._loading[name]:
            selection = _selection()
            if name not in self._loaded or self._loaded[name][0] != selection:
                self._loaded[name] = selection, await self._load(name)
        return self._loaded[name][1]

    async def _load(self, name: str) -> Translator:
        try:
            translator = await asyncio.to_thread(Translator, None if name == catalogue.DEFAULT else name)
        except ModelError as error:
            if name not in self._loaded:
                raise
            log.error("Keeping the model %s: %s", self._loaded[name][1].version, error)
            return self._loaded[name][1]
        log.info("Translating with %s", translator.version)
        return translator


def _selection() -> catalogue.Selection | None:
    try:
        return catalogue.selection()
    except ModelError:  # Loading meets the same error, and reports it.
        return None
