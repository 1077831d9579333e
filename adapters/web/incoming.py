"""Reads a request's question, sites and sender. A malformed one raises a 4xx that says why."""

import json
import re
from ipaddress import IPv6Address, ip_address, ip_network

from aiohttp import hdrs, web

from knowledge.sites import site_of
from nlu.understanding import LONGEST_MESSAGE

LARGEST_BODY = 64 * 1024  # room for the longest question, however it is escaped
NAME = re.compile(r"\w[\w .&'’+!-]{0,59}")
FORM = "application/x-www-form-urlencoded"
EXAMPLE = '{"question": "does example.com sell my data?"}'


def person(request: web.Request, *, behind_proxy: bool) -> str:
    """Return the name that rate limits count against. One IPv6 subscriber has a whole /64."""
    # A proxy adds its client's address last. Whatever comes before is the client's own claim.
    forwarded = ",".join(request.headers.getall(hdrs.X_FORWARDED_FOR, [])).rpartition(",")[2]
    client = forwarded.strip() if behind_proxy else ""
    try:
        address = ip_address(client or request.remote or "")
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
    """Return the site or service that `text` names.

    An address stands for its site, so that no link can lead to an answer about one page.
    """
    text = text.strip()
    if found := site_of(text):
        return found
    if NAME.fullmatch(text):
        return text
    problem = f"“{text[:60]}” is not a site's address or name" if text else "No site is given"
    raise web.HTTPBadRequest(text=f"{problem}. Give one such as example.com.")


def sites(request: web.Request, fewest: int, most: int) -> list[str]:
    """Return the distinct values of `site` in the query, but for a form's empty fields."""
    given = [text for text in request.query.getall("site", []) if text.strip()]
    found = list(dict.fromkeys(map(site, given)))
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
