"""What a request asks, and who sent it. A malformed one raises a 4xx that names the cause."""

import json
import re
from ipaddress import IPv6Address, ip_address, ip_network

from aiohttp import hdrs, web

from bot.conversation.dialogue import LONGEST_MESSAGE
from knowledge.sites import site_of

LARGEST_BODY = 64 * 1024  # room for the longest question, however it is escaped
NAME = re.compile(r"\w[\w .&'’+!-]{0,59}")
FORM = "application/x-www-form-urlencoded"
EXAMPLE = '{"question": "does example.com sell my data?"}'


def person(request: web.Request, behind_proxy: bool) -> str:
    """Who the limits count against. One IPv6 subscriber has a whole /64."""
    # A proxy adds its client's address last. Whatever comes before is the client's own claim.
    forwarded = ",".join(request.headers.getall(hdrs.X_FORWARDED_FOR, [])).rpartition(",")[2]
    try:
        address = ip_address((behind_proxy and forwarded.strip()) or request.remote or "")
    except ValueError:
        return f"web:{request.remote}"
    if isinstance(address, IPv6Address):
        return f"web:{address.ipv4_mapped or ip_network((int(address), 64), strict=False)}"
    return f"web:{address}"


async def form_question(request: web.Request) -> str:
    if request.content_type != FORM:
        raise web.HTTPUnsupportedMediaType(text=f"Send the form as {FORM}, or use /api/ask.")
    try:
        return _question((await request.post()).get("question"))
    except (ValueError, LookupError):
        raise web.HTTPBadRequest(text="The form is not valid UTF-8. Send it again.") from None


async def json_question(request: web.Request) -> str:
    try:
        body = json.loads(await request.read())
    except (ValueError, RecursionError):
        raise web.HTTPBadRequest(text=f"The body is not valid JSON. Send {EXAMPLE}.") from None
    if not isinstance(body, dict):
        raise web.HTTPBadRequest(text=f"The body is not a JSON object. Send {EXAMPLE}.")
    return _question(body.get("question"))


def site(text: str) -> str:
    """A site, or a service's name. An address stands for its site, so no link leads to its page."""
    text = text.strip()
    if found := site_of(text) or (text if NAME.fullmatch(text) else None):
        return found
    problem = f"“{text[:60]}” is not a site's address or name" if text else "No site is given"
    raise web.HTTPBadRequest(text=f"{problem}. Give one such as example.com.")


def sites(request: web.Request, fewest: int, most: int) -> list[str]:
    """The different values of `site` in the query. A form sends its empty fields too."""
    found = list(dict.fromkeys(site(x) for x in request.query.getall("site", []) if x.strip()))
    if not fewest <= len(found) <= most:
        wanted = f"{fewest} to {most} different sites" if most > 1 else "one site"
        raise web.HTTPBadRequest(text=f"Give {wanted}, not {len(found)}.")
    return found


def _question(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise web.HTTPBadRequest(text="The field “question” is missing, empty or not text.")
    if len(value) > LONGEST_MESSAGE:
        problem = f"The question has {len(value):,} characters. Shorten it to {LONGEST_MESSAGE:,}."
        raise web.HTTPRequestEntityTooLarge(LONGEST_MESSAGE, text=problem)
    return value.encode("utf-8", "replace").decode()  # no tokenizer takes a lone surrogate
