"""Reads a request's sender, language, sites and question. A malformed one raises Refusal."""

import json
import re
from http import HTTPStatus
from ipaddress import IPv6Address, ip_address, ip_network

from aiohttp import hdrs, web

from bot.wording import spoken
from knowledge.api.documents import without_surrogates
from knowledge.api.languages import ENGLISH
from knowledge.errors import Cause, cause
from knowledge.regions import Region, parse_region
from knowledge.sites import site_of
from nlu.understanding import LONGEST_MESSAGE

LARGEST_BODY = 64 * 1024  # room for the longest question, however it is escaped
NAME = re.compile(r"\w[\w .&'’+!-]{0,59}")
PREFERENCE = re.compile(r"([\w-]+)\s*(?:;\s*q=([01](?:\.\d+)?))?")
EXAMPLE = '{"question": "does example.com sell my data?"}'


class Refusal(Exception):
    """The request won't be answered, and gets `status` and the wording of `cause`."""

    def __init__(self, status: HTTPStatus, cause: Cause) -> None:
        super().__init__(cause.code)
        self.status, self.cause = status, cause


def bad_request(cause: Cause) -> Refusal:
    return Refusal(HTTPStatus.BAD_REQUEST, cause)


def client(request: web.Request, *, behind_proxy: bool) -> str:
    """Return the name that rate limits count against. One IPv6 subscriber has a whole /64."""
    # A proxy adds its client's address last. Whatever comes before is the client's own claim.
    forwarded = ",".join(request.headers.getall(hdrs.X_FORWARDED_FOR, [])).rpartition(",")[2]
    claimed = forwarded.strip() if behind_proxy else ""
    try:
        address = ip_address(claimed or request.remote or "")
    except ValueError:
        return f"web:{request.remote}"
    if isinstance(address, IPv6Address):
        return f"web:{address.ipv4_mapped or ip_network((int(address), 64), strict=False)}"
    return f"web:{address}"


def language(request: web.Request) -> str:
    """Return the browser's favourite among the languages that we speak."""
    listed = PREFERENCE.findall(request.headers.get(hdrs.ACCEPT_LANGUAGE, ""))
    ranked = sorted(listed, key=lambda preference: -float(preference[1] or 1))
    wanted = (spoken(tag) for tag, weight in ranked if float(weight or 1))
    return next(filter(None, wanted), ENGLISH)


def is_browser(request: web.Request) -> bool:
    """Return whether the sender can be shown progress. A program just waits for its answer."""
    return "text/html" in request.headers.get(hdrs.ACCEPT, "")


def region(request: web.Request) -> Region | None:
    """Return the region in the query, if there is one."""
    typed = request.query.get("region", "").strip()[:60]
    found = parse_region(typed) if typed else None
    if typed and not found:
        raise bad_request(cause("web.region", region=typed))
    return found


async def json_question(request: web.Request) -> str:
    try:
        body = json.loads(await request.read())
    except (ValueError, RecursionError):
        raise bad_request(cause("web.not_json", example=EXAMPLE)) from None
    if not isinstance(body, dict):
        raise bad_request(cause("web.not_object", example=EXAMPLE))
    return question(body.get("question"), "question")


def question(value: object, field: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise bad_request(cause("web.no_field", field=field))
    if len(value) > LONGEST_MESSAGE:
        too_long = cause("web.long_question", length=len(value), most=LONGEST_MESSAGE)
        raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, too_long)
    return without_surrogates(value)


def site(text: str) -> str:
    """Return the site or service that `text` names.

    An address stands for its site, so that no link can lead to an answer about one page.
    """
    text = text.strip()
    if found := site_of(text):
        return found
    if NAME.fullmatch(text):
        return text
    raise bad_request(cause("web.not_a_site", text=text[:60]) if text else cause("web.no_site"))


def sites(typed: list[str], fewest: int, most: int) -> list[str]:
    """Return the distinct sites in a form's boxes, some of which may be empty."""
    found = list(dict.fromkeys(site(text) for text in typed if text.strip()))
    if not fewest <= len(found) <= most:
        raise bad_request(cause("web.site_count", fewest=fewest, most=most, given=len(found)))
    return found
