"""One visit's cookies, which go back to a site as the very bytes that it sent."""

from typing import TYPE_CHECKING

import httpx

if TYPE_CHECKING:
    from playwright._impl._api_structures import SetCookieParam

# Sites put any bytes in a cookie, though RFC 6265 allows only ASCII. This has a letter for each.
BYTE_FOR_BYTE = "latin-1"


class CookieJar:
    def __init__(self) -> None:
        self._cookies = httpx.Cookies()

    def add_to(self, request: httpx.Request) -> None:
        """Give `request` the cookies that belong to its address."""
        request.headers.encoding = BYTE_FOR_BYTE
        self._cookies.set_cookie_header(request)

    def take_from(self, response: httpx.Response) -> None:
        """Keep the cookies that `response` sets."""
        copy = httpx.Response(200, headers=response.headers.raw, request=response.request)
        copy.headers.encoding = BYTE_FOR_BYTE
        self._cookies.extract_cookies(copy)

    def for_browser(self) -> "list[SetCookieParam]":
        """Return the cookies in the form that Playwright takes."""
        return [
            {
                "name": _text(cookie.name),
                "value": _text(cookie.value or ""),
                "domain": cookie.domain.removesuffix(".local"),  # the jar's mark of a dotless host
                "path": _text(cookie.path),
                "secure": cookie.secure,
            }
            for cookie in self._cookies.jar
        ]


def _text(kept: str) -> str:
    return kept.encode(BYTE_FOR_BYTE).decode(errors="replace")
