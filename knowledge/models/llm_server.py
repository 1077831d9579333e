"""A client for the chat completions of an OpenAI-compatible server, which the operator names."""

import asyncio
import json
import re
import ssl
from base64 import b64encode
from collections.abc import Mapping
from contextlib import closing
from functools import cache

import httpx

from knowledge.errors import Outage, SetupError, cause

SECONDS = 30.0  # for the whole call
MOST_TOKENS = 1024  # leaves a model room to think first
LARGEST_REPLY = 256 * 1024  # bytes
OVERLOADED = (429, 502, 503, 504)
ROUTE = "/chat/completions"
HOST = re.compile(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?|[0-9a-fA-F:.]+")
KEY = re.compile(r"[!-~]*")


class LlmServer:
    """Safe to share between threads. Raises SetupError if the address or the key can't be used.

    No error quotes the address, the key or anything that the server sent.
    """

    def __init__(self, url: str, model: str, key: str) -> None:
        address = _parse(url.strip())
        self.host = address.host
        self._model = model.strip()
        self._headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
        if authorization := _authorization(address, key.strip()):
            self._headers["Authorization"] = authorization
        self._url = address.copy_with(userinfo=b"", path=_completions_path(address.path))

    def complete(self, instructions: str, message: str, schema: Mapping[str, object]) -> str:
        """Return the model's reply. A server may ignore the JSON `schema`, so check the reply.

        Raises Outage if the server is down or too slow, and SetupError for any other failure.
        """
        body: dict[str, object] = {
            "messages": [
                {"role": "system", "content": instructions},
                {"role": "user", "content": message},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            },
            "temperature": 0,
            "max_tokens": MOST_TOKENS,
            "stream": False,
        }
        if self._model:  # a server with just one model needs no name
            body["model"] = self._model
        reply = self._post(httpx.Request("POST", self._url, headers=self._headers, json=body))
        try:
            content = json.loads(reply)["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError, RecursionError):
            raise SetupError(cause("llm.no_completion")) from None
        if not isinstance(content, str):
            raise SetupError(cause("llm.no_completion"))
        return content

    def _post(self, request: httpx.Request) -> bytes:
        # httpx times each read alone, so only cancelling stops a server that drips bytes.
        # asyncio.run would then still wait for a DNS lookup that hangs.
        with closing(asyncio.new_event_loop()) as loop:
            try:
                return loop.run_until_complete(asyncio.wait_for(_exchange(request), SECONDS))
            except TimeoutError:
                raise Outage(cause("llm.too_slow", seconds=round(SECONDS))) from None
            except (httpx.HTTPError, OSError):
                raise Outage(cause("llm.unreachable")) from None
            finally:
                loop.run_until_complete(loop.shutdown_asyncgens())


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


async def _exchange(request: httpx.Request) -> bytes:
    # Unlike a client, a transport logs no address, and takes no proxy from the environment.
    async with httpx.AsyncHTTPTransport(verify=_tls()) as transport:
        response = await transport.handle_async_request(request)
        _check_status(response.status_code)
        body = bytearray()
        async for chunk in response.aiter_raw():  # never inflated, so the limit holds
            body += chunk
            if len(body) > LARGEST_REPLY:
                raise SetupError(cause("llm.too_large"))
        return bytes(body)


def _check_status(status: int) -> None:
    if status in OVERLOADED:
        raise Outage(cause("llm.overloaded", status=status))
    if status in (401, 403):
        raise SetupError(cause("llm.rejected_key", status=status))
    if 300 <= status < 400:
        raise SetupError(cause("llm.redirect", status=status))
    if status != 200:
        raise SetupError(cause("llm.refused", status=status))


def _parse(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
        usable = (
            address.scheme in ("http", "https")
            and HOST.fullmatch(address.host)
            and (address.port is None or 0 < address.port < 2**16)
            # After an unescaped / ? or # in a password, the user's name would pass for the host.
            and b"@" not in address.raw_path
            and "#" not in url
        )
    except (httpx.InvalidURL, ValueError):
        usable = False
    if not usable:
        raise SetupError(cause("llm.malformed_url"))
    return address


def _authorization(address: httpx.URL, key: str) -> str:
    if not KEY.fullmatch(key):
        raise SetupError(cause("llm.malformed_key"))
    if key and address.userinfo:
        raise SetupError(cause("llm.key_and_password"))
    if address.userinfo:
        return "Basic " + b64encode(f"{address.username}:{address.password}".encode()).decode()
    return f"Bearer {key}" if key else ""


def _completions_path(path: str) -> str:
    """Accept the server's root, its API's base (…/v1) or the whole route."""
    path = path.rstrip("/")
    if path.endswith(ROUTE):
        return path
    return path + ROUTE if re.search(r"/v\d", path) else f"{path}/v1{ROUTE}"
