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
class LinkSpan:
    """A link or a written address. `label` is the sentence's text from `start` to `end`.

    `href` is as the page has it, so it may be relative.
    """

    label: str
    href: str
    start: int
    end: int


def addresses_in(sentence: Sentence) -> list[LinkSpan]:
    """Return the sentence's links and the addresses that it spells out, in order."""
    text, found, end = sentence.text, [], 0
    for label, href in sentence.links:
        start = _label_start(text, label, end)
        end = start + len(label)
        found.append(LinkSpan(label, href, start, end))
    if "@" in text or "/" in text or re.search(r"\.[a-z]{2}", text):
        for match in WRITTEN.finditer(text):
            label = match[0].rstrip(TRAILING)
            linked = any(x.start < match.end() and x.end > match.start() for x in found)
            if not linked and (target := _as_href(label)):
                found.append(LinkSpan(label, target, match.start(), match.start() + len(label)))
    return sorted(found, key=lambda address: address.start)


def _label_start(text: str, label: str, previous_end: int) -> int:
    # Two links in one sentence often have the same text: "here" and "here".
    if text.count(label) > 1:
        match = re.compile(rf"(?<!\w){re.escape(label)}").search(text, previous_end)
        if match:
            return match.start()
    return max(text.find(label), 0)


def _as_href(text: str) -> str | None:
    if EMAIL.fullmatch(text):
        return f"mailto:{text}"
    if web_url(text) is None:
        return None
    return text if "://" in text else f"https://{text}"


def link_target(href: str, base: str) -> str | None:
    """Return the web or mail address that `href` leads to, or None for a script or this page."""
    href = href.strip().replace(" ", "%20")
    if not href or href.startswith("#") or not href.isprintable():
        return None
    if href.lower().startswith("mailto:"):
        mailbox, mark, fields = href[len("mailto:") :].partition("?")
        mailbox = unquote(mailbox).strip(f" {TRAILING}")
        return f"mailto:{mailbox}{mark}{fields}" if EMAIL.fullmatch(mailbox) else None
    try:
        # Authors leave the scheme out, which would make "www.other.example" a path on this site.
        url = _as_href(href) if href.startswith("www.") else urljoin(base, href)
        parts = urlsplit(url or "")
    except ValueError:
        return None
    if not url or parts.scheme not in ("http", "https") or "@" in parts.netloc:
        return None
    same_page = url_key(url) == url_key(base) and parts.query == urlsplit(base).query
    return url if web_url(url) and not same_page else None


def url_key(url: str) -> str:
    """Return the address without scheme, "www." or query, so that its spellings compare equal."""
    return re.sub(r"^(https?://)?(www\.)?|/*([?#].*)?$", "", unquote(url).casefold())
