"""Patterns that tell what a document is from its title, its address or a link's text."""

import re
from urllib.parse import unquote, urlsplit

from knowledge.languages.pack import page_pattern

PRIVACY = page_pattern("privacy")
POLICY = page_pattern("policy")
PERSONAL_DATA = page_pattern("personal_data")
TERMS = page_pattern("terms")
LEGAL = page_pattern("legal")
OTHER_AUDIENCE = page_pattern("other_audience")
OUTDATED = page_pattern("outdated")
ARTICLE = re.compile(r"(?i)/(blogs?|news|posts?|press|tags?|category|products?|forums?)/")
TOOL = page_pattern("tool")
US_STATE = page_pattern("us_state")
CHILDREN = page_pattern("children")
COOKIES = re.compile(r"(?i)cookie")
HEALTH = re.compile(r"(?i)health (\w+ )?(data|privacy)")


def path_words(url: str) -> str:
    """Return the end of an address's path as words: "us privacy" for /legal/us-privacy/."""
    last = unquote(urlsplit(url).path).rstrip("/").rpartition("/")[2]
    return re.sub(r"[_+-]", " ", re.sub(r"\.\w{3,4}$", "", last))


def is_supplement(name: str) -> bool:
    """Return whether a document of this name covers only some readers or some data."""
    only_cookies = COOKIES.search(name) and not PRIVACY.search(name)
    return bool(
        only_cookies or any(pattern.search(name) for pattern in (US_STATE, CHILDREN, HEALTH))
    )
