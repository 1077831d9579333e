"""The client for Telegram's Bot API: its retries, and what an operator is told when it fails."""

import asyncio
import re
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from datetime import timedelta
from http import HTTPStatus
from typing import Any

import httpx
from telegram.error import (
    BadRequest,
    InvalidToken,
    NetworkError,
    RetryAfter,
    TelegramError,
    TimedOut,
)
from telegram.ext import ApplicationBuilder, BaseRateLimiter
from telegram.request import HTTPXRequest

from bot.settings import Settings
from knowledge.errors import Cause, Outage, SetupError, cause

TOKEN = re.compile(r"\d+:[\w-]+", re.ASCII)
RETRIES = 7  # through an outage, about a minute
FIRST_RETRY_SECONDS = 0.5
MOST_CALLS_AT_ONCE = 16  # httpx slows down with the square of its open connections
ANSWER_ENDPOINTS = ("sendMessage", "editMessageText")
ON_THE_BOT = ("/getMe", "/getUpdates")
BEFORE_SENDING = (httpx.ConnectTimeout, httpx.PoolTimeout)

Result = bool | dict[str, Any] | list[dict[str, Any]]


class Api:
    """Builds the library's `application`. Raises SetupError if the token is malformed."""

    def __init__(self, settings: Settings) -> None:
        assert settings.telegram_token
        token = settings.telegram_token.get_secret_value().strip()
        api_url = str(settings.telegram_api_url)
        if not TOKEN.fullmatch(token):
            raise SetupError(cause("telegram.malformed_token"))
        self._host = httpx.URL(api_url).host
        self._refused = asyncio.Event()
        self._not_found = False
        hooks = {"event_hooks": {"response": [self._notice_refusal]}}
        self.application = (
            ApplicationBuilder()
            .token(token)
            .base_url(f"{api_url.rstrip('/')}/bot")
            .base_file_url(f"{api_url.rstrip('/')}/file/bot")
            .request(HTTPXRequest(read_timeout=15, pool_timeout=60, httpx_kwargs=hooks))
            .get_updates_request(HTTPXRequest(httpx_kwargs=hooks))
            .rate_limiter(RetryingRateLimiter())
            .job_queue(None)
            .build()
        )

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """Turn the library's errors into a SetupError or an Outage that says what to do."""
        try:
            yield
        except InvalidToken:
            raise SetupError(self._refusal_cause()) from None
        # The library raises the last three when the address answers with someone else's JSON.
        except (TelegramError, KeyError, TypeError, AttributeError) as error:
            raise Outage(
                cause("telegram.unreachable", host=self._host, why=type(error).__name__)
            ) from None

    async def refusal(self) -> SetupError:
        """Wait until Telegram stops accepting the token, and return the error to raise."""
        await self._refused.wait()
        return SetupError(self._refusal_cause())

    async def _notice_refusal(self, response: httpx.Response) -> None:
        # The library ends its polling silently on these two, and calls both an invalid token.
        # On any other call, or on a file, a 404 says nothing about the token.
        path = response.request.url.path
        unauthorised = response.status_code == HTTPStatus.UNAUTHORIZED and "/file/bot" not in path
        not_found = response.status_code == HTTPStatus.NOT_FOUND and path.endswith(ON_THE_BOT)
        if unauthorised or not_found:
            self._not_found = not_found
            self._refused.set()

    def _refusal_cause(self) -> Cause:
        if self._not_found:
            return cause("telegram.no_such_bot", host=self._host)
        return cause("telegram.rejected_token")


class RetryingRateLimiter(BaseRateLimiter[None]):
    """Retries a call that Telegram refuses, while other calls go on.

    The library's AIORateLimiter would pause every chat.
    """

    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(MOST_CALLS_AT_ONCE)

    async def initialize(self) -> None:
        pass

    async def shutdown(self) -> None:
        pass

    async def process_request(
        self,
        callback: Callable[..., Coroutine[Any, Any, Result]],
        args: tuple[object, ...],
        kwargs: dict[str, Any],
        endpoint: str,
        data: dict[str, Any],
        rate_limit_args: None,
    ) -> Result:
        for attempt in range(RETRIES):
            try:
                async with self._slots:
                    return await callback(*args, **kwargs)
            except BadRequest:
                raise
            except NetworkError as error:
                if endpoint not in ANSWER_ENDPOINTS or _may_have_arrived(error):
                    raise
                await asyncio.sleep(FIRST_RETRY_SECONDS * 2**attempt)
            except RetryAfter as refusal:
                wait = refusal.retry_after
                await asyncio.sleep(wait.total_seconds() if isinstance(wait, timedelta) else wait)
        return await callback(*args, **kwargs)


def _may_have_arrived(error: NetworkError) -> bool:
    return isinstance(error, TimedOut) and not isinstance(error.__cause__, BEFORE_SENDING)


async def check_token(settings: Settings) -> str:
    """Return the bot's name. It takes no update, so it can't disturb a running bot."""
    api = Api(settings)
    bot = api.application.bot
    try:
        with api.explaining_errors():
            await bot.initialize()
        return bot.name
    finally:
        await bot.shutdown()
