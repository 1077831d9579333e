"""Paces calls to Telegram, and tries one again after a 429 or a short outage."""

import asyncio
from collections.abc import Callable, Coroutine
from datetime import timedelta
from typing import Any

from telegram.error import BadRequest, NetworkError, RetryAfter, TimedOut
from telegram.ext import BaseRateLimiter

RETRIES = 7  # through an outage, about a minute
FIRST_RETRY_SECONDS = 0.5
AT_ONCE = 16  # httpx slows down with the square of its open connections
ANSWERS = ("sendMessage", "editMessageText")

Result = bool | dict[str, Any] | list[dict[str, Any]]


class WaitWhenTold(BaseRateLimiter[None]):
    """Only the refused call waits. The library's AIORateLimiter would pause every chat."""

    def __init__(self) -> None:
        self._places = asyncio.Semaphore(AT_ONCE)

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
                async with self._places:
                    return await callback(*args, **kwargs)
            except (BadRequest, TimedOut):  # one that timed out may have arrived
                raise
            except NetworkError:
                if endpoint not in ANSWERS:
                    raise
                await asyncio.sleep(FIRST_RETRY_SECONDS * 2**attempt)
            except RetryAfter as refusal:
                wait = refusal.retry_after
                await asyncio.sleep(wait.total_seconds() if isinstance(wait, timedelta) else wait)
        return await callback(*args, **kwargs)
