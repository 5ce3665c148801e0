"""The translators that chats can choose between, loaded when first needed."""

import asyncio

from translator_core import Translator
from translator_core.runtime.folder import bundled_names

DEFAULT = "word"


class Models:
    def __init__(self) -> None:
        self.names = sorted(bundled_names(), key=lambda name: name != DEFAULT)
        self._loaded: dict[str, Translator] = {}
        self._loading = asyncio.Lock()

    def name(self, choice: str | None) -> str:
        """What a chat's choice comes to."""
        return choice if choice in self.names else DEFAULT

    async def get(self, choice: str | None = None) -> Translator:
        name = self.name(choice)
        if name not in self._loaded:
            async with self._loading:
                if name not in self._loaded:
                    self._loaded[name] = await asyncio.to_thread(Translator, name)
        return self._loaded[name]
