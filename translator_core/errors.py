"""Errors whose message is fit to show to the person who caused them."""


class TandemError(Exception):
    """Something the user can put right; the message says what."""


class ModelError(TandemError):
    """A model is missing, damaged, too new, or cannot do what was asked."""


class LanguageError(TandemError, ValueError):
    """No model translates between the languages asked for."""


class TooLongError(TandemError, ValueError):
    """The input is past a stated limit."""
