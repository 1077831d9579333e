"""Waits as long as a 429 from Telegram asks, then tries again."""

import asyncio
from collections.abc import Callable, Coroutine
from datetime import timedelta
from typing import Any

from telegram.error import RetryAfter
from telegram.ext import BaseRateLimiter

RETRIES = 4

Result = bool | dict[str, Any] | list[dict[str, Any]]


class WaitWhenTold(BaseRateLimiter[None]):
    """Only the refused call waits. The library's AIORateLimiter would pause every chat."""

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
        for _ in range(RETRIES):
            try:
                return await callback(*args, **kwargs)
            except RetryAfter as refusal:
                wait = refusal.retry_after
                await asyncio.sleep(wait.total_seconds() if isinstance(wait, timedelta) else wait)
        return await callback(*args, **kwargs)
