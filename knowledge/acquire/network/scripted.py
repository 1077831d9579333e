"""Where a page's one line of script sends a browser."""

import re

from knowledge.document.page import Page
from knowledge.document.text import markup_of
from knowledge.sites import absolute_url, without_fragment

REDIRECT = re.compile(
    r"""\blocation(?:(?:\.href)?\s*=|\.(?:replace|assign)\()\s*"""
    r"""(?:(?:window\.)?location\.origin\s*\+\s*)?(?:["'`]([^"'`$\s]+)["'`]|(\w+))"""
    r"""(?:\s*\+\s*(?:window\.)?location\.(?:search|hash))*\s*(?:[;),}]|$)""",
    re.M,
)
STRING = re.compile(r"""["'`][^"'`]*["'`]""")
# A script that decides is for a browser to run, and one that sets a cookie is a check for humans.
NOT_PLAIN = re.compile(r"(?i)\b(?:if|switch|cookie)\b|[?|&]|click|submit|function\s+\w")
LONGEST_SCRIPT = 600
MOST_WORDS = 60  # that a page shows while it redirects


def script_target(page: Page) -> str | None:
    """Return the address that a nearly empty page always sends a browser to, if there is one."""
    if not re.search(rb"location(?:\.href)?\s*=|location\.(?:replace|assign)", page.content):
        return None
    dom = markup_of(page)
    scripts = [node.text() for node in dom.css("script")]
    scripts += [node.attributes["onload"] or "" for node in dom.css("body[onload]")]
    dom.strip_tags(["script", "style", "nav", "footer"])
    if dom.body is None or len(dom.body.text(separator=" ").split()) > MOST_WORDS:
        return None
    targets = {absolute_url(page.url, href) for href in map(_href_in, scripts) if href}
    target = targets.pop() if len(targets) == 1 else None
    return target if target and without_fragment(target) != page.url else None


def _href_in(script: str) -> str | None:
    if len(script) > LONGEST_SCRIPT or NOT_PLAIN.search(STRING.sub("", script)):
        return None
    match = REDIRECT.search(script)
    if match and match[2]:  # a variable, which the script has just set
        match = re.search(rf"""\b{match[2]}\s*=\s*["']([^"'\s]+)["']\s*(?:;|$)""", script, re.M)
    return match[1].replace("\\/", "/") if match else None
