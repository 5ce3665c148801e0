"""How the conversation says no."""


class Refusal(Exception):
    """Something cannot be done as asked. `key` and `values` choose the explanation from the catalogue."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values
