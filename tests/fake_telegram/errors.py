"""The Bot API's refusals."""

from http import HTTPStatus


class ApiError(Exception):
    def __init__(self, code, description="", **parameters):
        super().__init__(description)
        self.code = code
        self.description = ": ".join(filter(None, [HTTPStatus(code).phrase, description]))
        self.parameters = parameters

    def envelope(self):
        refusal = {"ok": False, "error_code": self.code, "description": self.description}
        return refusal | ({"parameters": self.parameters} if self.parameters else {})


class Violation(ApiError):
    """A request that no state of any chat would make right."""

    def __init__(self, description):
        super().__init__(400, description)


def require(condition, description):
    if not condition:
        raise Violation(description)


def too_many_requests(seconds):
    return ApiError(429, f"retry after {seconds}", retry_after=seconds)
