"""Fill a template that extends base.html. Every value is escaped, and none is itself a template."""

import re
from base64 import b64encode
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from bot.messages import Attachment, Quote
from bot.wording import format_date, join_words, say, table

if TYPE_CHECKING:
    from jinja2 import Environment

POLICY_SLOT = "CONTENT-POLICY"  # in base.html, before anything that a stranger wrote
STYLE = re.compile(r"(?s)<style>(.*?)</style>")
LINKABLE = re.compile(r"(?i)(https?://|mailto:)[^\s\x00-\x1f]+")
# Control codes, overrides of the writing direction, and surrogates, which cannot be encoded.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
LONGEST_NAME = 100


def render(template: str, **values: object) -> str:
    """Return the page. `home` is the address of the web pages' form, if it should link to that."""
    defaults = {"home": "", "today": datetime.now(UTC).date()}
    page = UNPRINTABLE.sub("", _templates().get_template(template).render(defaults | values))
    return page.replace(POLICY_SLOT, content_policy(page), 1)


def content_policy(page: str) -> str:
    """Return a content security policy that allows only the page's first style sheet."""
    style = STYLE.search(page)
    digest = b64encode(sha256(style[1].encode() if style else b"").digest()).decode()
    return f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'self'"


def category_name(category: str) -> str:
    return str(table("pages.categories")[category])


def as_file(page: str, *names: str) -> Attachment:
    """Return the page as a file, called after `names`, such as a site and "report"."""
    stem = re.sub(r"[^A-Za-z0-9.]+", "-", " ".join(names))[:LONGEST_NAME].strip(".-")
    return Attachment(f"{stem or 'page'}.html", page.encode())


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # slow to import

    templates = Environment(
        loader=FileSystemLoader(sorted(Path(__file__).parents[1].glob("**/templates"))),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals |= {"say": say, "category_name": category_name}
    templates.filters |= {"join_words": join_words, "format_date": format_date}
    templates.tests["linkable"] = lambda url: bool(url and LINKABLE.fullmatch(url))
    templates.tests["quotation"] = lambda part: isinstance(part, Quote)
    return templates
