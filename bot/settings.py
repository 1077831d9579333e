"""Settings, from FINEPRINT_* environment variables."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, HttpUrl, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from knowledge.errors import SetupError, cause
from knowledge.regions import Region, near_regions, parse_region

if TYPE_CHECKING:
    from knowledge.api.processing import Fetcher

PREFIX = "FINEPRINT_"


def _usual_wayback() -> HttpUrl | None:
    """Any other setting counts as unset when it is empty, but this one is turned off."""
    return None if f"{PREFIX}WAYBACK_URL" in os.environ else HttpUrl("https://web.archive.org")


def _as_region(text: str | None) -> Region | None:
    if text is None:
        return None
    if region := parse_region(text):
        return region
    if near := ", ".join(f"{x.code} ({x.name()})" for x in near_regions(text)):
        raise SetupError(cause("settings.near_region", text=text, near=near))
    raise SetupError(cause("settings.unknown_region", text=text))


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("fineprint"))
    model_dir: Path | None = None
    allow_hosts: str = ""
    robots: Literal["background", "always"] = "background"
    # It must fit in a User-Agent's comment.
    contact: str = Field(default="", pattern=r"^[ -'*-~]{0,100}$")
    browser: bool = True
    wayback_url: HttpUrl | None = Field(default_factory=_usual_wayback)
    region: Annotated[Region | None, NoDecode, BeforeValidator(_as_region)] = None
    telegram_token: SecretStr | None = None
    telegram_api_url: HttpUrl = HttpUrl("https://api.telegram.org")
    telegram_webhook_url: HttpUrl | None = None
    telegram_webhook_secret: SecretStr | None = None
    discord_token: SecretStr | None = None
    port: int | None = Field(default=None, validation_alias="PORT", ge=0, le=65535)
    web_host: str = "127.0.0.1"
    public_url: HttpUrl | None = None
    redis_url: SecretStr | None = None
    embedded_worker: bool = True
    workers: int = Field(default=1, ge=1, le=64)
    worker_jobs: int = Field(default=2, ge=1, le=64)
    threads: int | None = Field(default=None, ge=1, le=64)
    encoder: Literal["onnx", "sentence-transformers"] = "onnx"
    llm_url: SecretStr | None = None  # it may hold a password
    llm_model: str = ""
    llm_key: SecretStr | None = None
    checks_at_once: int = Field(default=2, ge=1, le=256)
    lease_seconds: float = Field(default=15, ge=0.5, le=120)
    log_format: Literal["json", "text"] | None = None
    metrics_port: int | None = Field(default=None, ge=1, le=65535)

    @property
    def database(self) -> Path:
        return self.home / "fineprint.db"

    @property
    def pages_url(self) -> str:
        """Where others can open the web pages, with no closing slash. Empty if nobody can."""
        return str(self.public_url).rstrip("/") if self.public_url and self.port is not None else ""

    @property
    def allowed_hosts(self) -> frozenset[str]:
        return frozenset(re.findall(r"[^\s,;\[\]]+", self.allow_hosts.lower()))

    @property
    def llm(self) -> tuple[str, str, str] | None:
        """The address, model and key of the operator's language model, if there is one."""
        if not self.llm_url:
            return None
        key = self.llm_key.get_secret_value() if self.llm_key else ""
        return self.llm_url.get_secret_value(), self.llm_model, key

    @property
    def llm_host(self) -> str:
        """The host that specific questions are sent to, or "" if they go nowhere.

        Raises SetupError if its address or key can't be used. It connects to nothing.
        """
        if not self.llm:
            return ""
        from knowledge.api.llm import LlmServer

        return LlmServer(*self.llm).host

    def fetcher(self) -> "Fetcher":
        """Build a Fetcher. A process needs just one, which remembers what each host has asked."""
        from knowledge.api.processing import Fetcher

        return Fetcher(
            self.allowed_hosts,
            always_obey_robots=self.robots == "always",
            contact=self.contact,
            use_browser=self.browser,
        )


def load_settings() -> Settings:
    """Read the settings from the environment. Raises SetupError for the first invalid one."""
    try:
        settings = Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0]).upper()
        name = name if name == "PORT" else PREFIX + name
        raise SetupError(cause("settings.invalid", name=name, why=problem["msg"])) from None
    _ = settings.llm_host  # which checks the address and the key
    return settings
