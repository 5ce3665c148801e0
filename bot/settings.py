"""What the operator sets, read from TANDEM_* environment variables."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    HttpUrl,
    PositiveInt,
    SecretStr,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from translator_core.errors import TandemError
from translator_core.home import home


class SettingsError(TandemError):
    """A setting is missing or cannot be used."""


def _split_ids(value: object) -> object:
    if not isinstance(value, str):
        return value
    ids = re.findall(r"[^\s,;\[\]]+", value)
    # A list that names nobody must not open the bot to everybody.
    if not ids or not all(re.fullmatch(r"-?\d+", each) for each in ids):
        raise ValueError("expected numeric Telegram ids, separated by commas")
    return ids


def _checked_url(value: str) -> str:
    try:
        TypeAdapter(HttpUrl).validate_python(value)
    except ValidationError:
        raise ValueError("expected an address that starts with http:// or https://") from None
    return value


Ids = Annotated[frozenset[int], NoDecode, BeforeValidator(_split_ids)]
Url = Annotated[str, AfterValidator(_checked_url)]
Port = Annotated[int, Field(ge=1, le=65535)]
LogLevel = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TANDEM_", env_ignore_empty=True, str_strip_whitespace=True)

    token: SecretStr | None = None
    api_url: Url = "https://api.telegram.org"
    home: Path = Field(default_factory=home)
    database_url: str = Field(default="", repr=False)
    log_level: LogLevel = "INFO"

    # Off, the bot sends as fast as it can and refuses no flood: for load tests against a stand-in server.
    rate_limits: bool = True

    retention_days: Annotated[PositiveInt, Field(le=36_500)] | None = None
    # With both lists empty, the bot serves everyone.
    allowed_users: Ids = frozenset()
    allowed_chats: Ids = frozenset()

    webhook_url: Url | None = None
    webhook_secret: SecretStr | None = None
    webhook_host: str = "127.0.0.1"
    webhook_port: Port = 8443

    # Opens the chat window and the HTTP API.
    access_key: Annotated[SecretStr, Field(min_length=16)] | None = None

    metrics_host: str = "127.0.0.1"
    metrics_port: Port | None = None

    @classmethod
    def load(cls) -> Self:
        """Read the environment. The error names the variable but not its value, which may be a secret."""
        try:
            return cls()
        except ValidationError as error:
            first = error.errors()[0]
            reason = first["msg"].removeprefix("Value error, ")
            if first["loc"]:
                reason = f"TANDEM_{str(first['loc'][0]).upper()} is not valid: {reason}."
            raise SettingsError(reason) from None

    def require_token(self) -> str:
        if self.token is None:
            raise SettingsError(
                "No bot token: get one from @BotFather in Telegram and set TANDEM_TOKEN, "
                "in the environment or in a .env file."
            )
        return self.token.get_secret_value()

    @field_validator("token")
    @classmethod
    def _check_token(cls, token: SecretStr | None) -> SecretStr | None:
        if token and not re.fullmatch(r"\d+:[\w-]+", token.get_secret_value(), re.ASCII):
            raise ValueError("copy the whole token from @BotFather; it looks like 123456:ABC-def")
        return token

    @field_validator("webhook_secret")
    @classmethod
    def _check_secret(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret and not re.fullmatch(r"[\w-]{1,256}", secret.get_secret_value(), re.ASCII):
            raise ValueError("Telegram takes 1 to 256 letters, digits, _ and -")
        return secret

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.webhook_url and not self.webhook_secret:
            raise ValueError("TANDEM_WEBHOOK_URL needs TANDEM_WEBHOOK_SECRET: set it to a long random word.")
        self.api_url = self.api_url.rstrip("/")
        self.home = self.home.expanduser()
        self.database_url = self.database_url or f"sqlite:///{self.home / 'tandem.db'}"
        return self
