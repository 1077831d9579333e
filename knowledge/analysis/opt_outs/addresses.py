"""The addresses that a sentence gives, as links or as plain text."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urljoin, urlsplit

from knowledge.document.sentences import Sentence
from knowledge.sites import web_url

EMAIL = re.compile(r"[\w.+-]{1,64}@(?:[\w-]{1,63}\.)+[a-zA-Z]{2,24}")
# A bare "Shop.com" is usually a company, so it needs a path or a word that sends you there.
WRITTEN = re.compile(
    rf"(?<![\w.@/+-])(?:{EMAIL.pattern}"
    r"|(?:(?i:https?://|www\.)|(?=(?:[a-z0-9-]+\.)+[a-z]{2,6}/\w)"
    r"|(?:(?<=\bat )|(?<=\bvisit )|(?<=\bvisiting )|(?<=\bgo to ))(?=[a-z0-9-]+\.[a-z]{2}))"
    r"[^\s<>\"“”()\[\],;|]+)"
)
TRAILING = ".:!?'’*"


@dataclass(frozen=True)
class Address:
    """`href` is as the page has it. `start` and `end` place `label` in the sentence."""

    label: str
    href: str
    start: int
    end: int


def addresses_in(sentence: Sentence) -> list[Address]:
    text, found, after = sentence.text, [], 0
    for label, href in sentence.links:
        # Two links in one sentence often have the same text: "here" and "here".
        place = re.compile(rf"(?<!\w){re.escape(label)}") if text.count(label) > 1 else None
        match = place.search(text, after) if place else None
        start = match.start() if match else max(text.find(label), 0)
        after = start + len(label)
        found.append(Address(label, href, start, after))
    if "@" in text or "/" in text or re.search(r"\.[a-z]{2}", text):
        for match in WRITTEN.finditer(text):
            label = match[0].rstrip(TRAILING)
            linked = any(x.start < match.end() and x.end > match.start() for x in found)
            if not linked and (written := _written(label)):
                found.append(Address(label, written, match.start(), match.start() + len(label)))
    return sorted(found, key=lambda address: address.start)


def _written(text: str) -> str | None:
    if EMAIL.fullmatch(text):
        return f"mailto:{text}"
    if web_url(text) is None:
        return None
    return text if "://" in text else f"https://{text}"


def absolute(href: str, base: str) -> str | None:
    """The web or mail address that `href` leads to. None for a script, or for the page itself."""
    href = href.strip().replace(" ", "%20")
    if not href or href.startswith("#") or not href.isprintable():
        return None
    if href.lower().startswith("mailto:"):
        mailbox, mark, fields = href[len("mailto:") :].partition("?")
        mailbox = unquote(mailbox).strip(f" {TRAILING}")
        return f"mailto:{mailbox}{mark}{fields}" if EMAIL.fullmatch(mailbox) else None
    try:
        # Authors leave the scheme out, which would make "www.other.example" a path on this site.
        url = _written(href) if href.startswith("www.") else urljoin(base, href)
        parts = urlsplit(url or "")
    except ValueError:
        return None
    if not url or parts.scheme not in ("http", "https") or "@" in parts.netloc:
        return None
    same_page = identity(url) == identity(base) and parts.query == urlsplit(base).query
    return url if web_url(url) and not same_page else None


def identity(url: str) -> str:
    """What two spellings of one address have in common."""
    return re.sub(r"^(https?://)?(www\.)?|/*([?#].*)?$", "", unquote(url).casefold())
