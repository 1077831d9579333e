"""Fill a template that extends base.html. Every value is escaped, and none is itself a template."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from bot.messages import Attachment, Quote
from bot.wording import (
    LANGUAGES,
    catalogue,
    current_language,
    format_date,
    join_words,
    say,
    speaking,
    table,
)
from knowledge.clock import today
from knowledge.regions import Region

if TYPE_CHECKING:
    from jinja2 import Environment

POLICY_SLOT = "CONTENT-POLICY"  # in base.html, before anything that a stranger wrote
LINKABLE = re.compile(r"(?i)(https?://|mailto:)[^\s\x00-\x1f]+")
# Control codes, overrides of the writing direction, and surrogates, which cannot be encoded.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
WARNING = "⚠️ "  # opens a line in a chat, where a page draws a sign of its own
LONGEST_NAME = 100
LONGEST_PATH = 32  # characters of a link's label, after its host


@dataclass(frozen=True)
class SitePages:
    """The web pages on one site, as someone in `region` sees them."""

    home: str
    site: str
    region: Region | None = None

    def url(self, page: str) -> str:
        """Return the address of "report", "policy" or "changes"."""
        query = f"?region={self.region.code}" if self.region else ""
        return f"{self.home}{page}/{quote(self.site, safe=':')}{query}"


def render(template: str, folder: Path | None = None, *, home: str = "", **values: object) -> str:
    """Return the page, whose template is the bot's or in `folder`.

    `home` is the address of the web pages. It is only a path in a page that they serve themselves,
    and only such a page has forms.
    """
    frame = {
        "home": home,
        "served": home.startswith("/"),
        "section": "",
        "today": today(),
        "languages": {code: catalogue(code)["language"]["name"] for code in LANGUAGES},
    }
    page = UNPRINTABLE.sub("", _templates(folder).get_template(template).render(frame | values))
    return page.replace(POLICY_SLOT, content_policy(page), 1)


def content_policy(page: str) -> str:
    """Return a content security policy that allows only the style and script above the title."""
    head, rules = page.partition("<title>")[0], ["default-src 'none'"]
    for tag in ("style", "script"):
        if found := re.search(rf"(?s)<{tag}>(.*?)</{tag}>", head):
            digest = b64encode(sha256(found[1].encode()).digest()).decode()
            rules.append(f"{tag}-src 'sha256-{digest}'")
    if "<script>" in head:
        rules.append("connect-src 'self'")
    return "; ".join([*rules, "img-src data:", "base-uri 'none'", "form-action 'self'"])


def category_name(category: str) -> str:
    return str(table("pages.categories")[category])


def as_file(page: str, *names: str) -> Attachment:
    """Return the page as a file, called after `names`, such as a site and "report"."""
    stem = re.sub(r"[^A-Za-z0-9.]+", "-", " ".join(names))[:LONGEST_NAME].strip(".-")
    return Attachment(f"{stem or 'page'}.html", page.encode())


def marked(text: str) -> Iterator[tuple[str, str]]:
    """Yield each line's risk, if it opens with a chat's mark for one, and its other words."""
    risks = {mark: risk for risk, mark in table("risk.marks").items()}
    for line in text.splitlines(keepends=True):
        first, _, rest = line.partition(" ")
        yield (risks[first], rest) if first in risks else ("", line.removeprefix(WARNING))


def _shortened(url: str) -> str:
    """Return an address as a link's label. Its host is never cut, as that could disguise it."""
    if url.lower().startswith("mailto:"):
        return url.partition(":")[2].partition("?")[0]
    host, slash, path = url.partition("://")[2].rstrip("/").partition("/")
    return host + slash + (f"{path[:LONGEST_PATH]}…" if len(path) > LONGEST_PATH else path)


def _spoken_in(language: str, caller: Callable[[], str]) -> str:
    """Word the body of a template's `call` block in another language than its page."""
    with speaking(language):
        return caller()


@cache
def _templates(folder: Path | None) -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # slow to import

    folders = sorted(Path(__file__).parents[1].glob("**/templates"))
    templates = Environment(
        loader=FileSystemLoader([*folders, folder] if folder else folders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals |= {
        "say": say,
        "table": table,
        "category_name": category_name,
        "current_language": current_language,
        "spoken_in": _spoken_in,
    }
    templates.filters |= {
        "join_words": join_words,
        "format_date": format_date,
        "marked": marked,
        "shortened": _shortened,
    }
    templates.tests["linkable"] = lambda url: bool(url and LINKABLE.fullmatch(url))
    templates.tests["quotation"] = lambda part: isinstance(part, Quote)
    return templates
