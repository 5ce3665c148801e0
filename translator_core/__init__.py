"""Offline neural translation of whole chat messages."""

from importlib import import_module
from typing import TYPE_CHECKING

from translator_core.errors import LanguageError, ModelError, TandemError, TooLongError

if TYPE_CHECKING:
    from translator_core.text.corrections import split_correction
    from translator_core.text.glossary.terms import Glossary, GlossaryError, Term
    from translator_core.translation import Alignment, Correction, Outcome, Request, Style, Translation
    from translator_core.translator import Translator

__all__ = [
    "Alignment",
    "Correction",
    "Glossary",
    "GlossaryError",
    "LanguageError",
    "ModelError",
    "Outcome",
    "Request",
    "Style",
    "TandemError",
    "Term",
    "TooLongError",
    "Translation",
    "Translator",
    "split_correction",
]

_HOMES = {
    "Glossary": "text.glossary.terms",
    "GlossaryError": "text.glossary.terms",
    "Term": "text.glossary.terms",
    "Translator": "translator",
    "split_correction": "text.corrections",
}


def __getattr__(name: str) -> object:
    """Loads NumPy and the models' runtime on first use, so that `tandem --help` does without."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'translation')}"), name)
