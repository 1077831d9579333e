"""Takes updates that Telegram posts, in place of polling for them."""

import hmac
import re
import secrets
from collections.abc import Callable
from typing import Any

from aiohttp import web

from bot.settings import Settings
from knowledge.errors import SetupError, cause

PATH = "/telegram"
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
SECRET = re.compile(r"[\w-]{1,256}", re.ASCII)
LARGEST_UPDATE = 2**20


class Webhook:
    """Passes updates to `deliver`, which is set while the bot runs.

    Telegram repeats an update until it gets a 2xx.
    """

    def __init__(self, settings: Settings) -> None:
        given = settings.telegram_webhook_secret
        self.url = str(settings.telegram_webhook_url)
        self.secret = given.get_secret_value().strip() if given else secrets.token_urlsafe()
        self.deliver: Callable[[dict[str, Any]], None] | None = None
        if settings.port is None:
            raise SetupError(cause("telegram.webhook_port"))
        if not SECRET.fullmatch(self.secret):
            raise SetupError(cause("telegram.webhook_secret"))

    async def receive(self, request: web.Request) -> web.Response:
        given = request.headers.get(SECRET_HEADER, "").encode("utf-8", "replace")
        if not hmac.compare_digest(given, self.secret.encode()):
            raise web.HTTPForbidden(text="The webhook's secret is missing or wrong.")
        try:
            update = await request.clone(client_max_size=LARGEST_UPDATE).json()
            if not self.deliver:
                return web.Response(status=503)
            self.deliver(update)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise web.HTTPBadRequest(text="The body is not a Telegram update.") from None
        return web.Response()
