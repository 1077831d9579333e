"""Other versions of a fetched page: in English, or after its scripts have run."""

import re
from contextlib import suppress

from knowledge.acquire.network.fetch import Visit
from knowledge.acquire.site.leads.anchors import anchors_of
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage, markup_of
from knowledge.document.unread import PartKind
from knowledge.errors import ReadError
from knowledge.sites import absolute_url, without_fragment

LONGEST_APOLOGY = 25  # words that a script may show when it fails to load a text


def in_english(text: PolicyPage, visit: Visit) -> PolicyPage:
    """Return the English version that a foreign page links to, or else the page itself.

    Raises ReadError if that version can't be fetched.
    """
    url = english_version(text.page)
    return PolicyPage.from_page(visit.fetch(url)) if url else text


def after_scripts(text: PolicyPage, visit: Visit) -> PolicyPage:
    """Return the page after its scripts have run. Raises ReadError.

    Never call it on a check for humans: to run that is to get around it.
    """
    return PolicyPage.from_page(visit.render(text.page))


def with_scripted_parts(text: PolicyPage, visit: Visit) -> PolicyPage:
    """Return the page after its scripts, if they load a part that it lacks, or else as it is."""
    if visit.can_render and any(part.what is PartKind.SCRIPT for part in text.skipped):
        with suppress(ReadError):
            rendered = after_scripts(text, visit)
            has_a_frame = any(part.what is PartKind.FRAME for part in rendered.skipped)
            is_longer = rendered.words > text.words + LONGEST_APOLOGY
            if (is_longer or has_a_frame) and not rendered.refusal():
                return rendered
    return text


def english_version(page: Page) -> str | None:
    """Return the address of the page's English version, by hreflang or from a language menu.

    American English comes first, since US notices say most about selling.
    """
    declared = markup_of(page).css("[href][hreflang=en i], [href][hreflang^=en- i]")
    declared.sort(
        key=lambda node: (node.attributes["hreflang"] or "").lower() not in ("en-us", "en")
    )
    urls = [absolute_url(page.url, node.attributes["href"] or "") for node in declared]
    urls += [
        anchor.url
        for anchor in anchors_of(page)
        if re.fullmatch(r"(?i)en|.{0,9}english.{0,9}", anchor.label)
    ]
    return next((url for url in urls if url and without_fragment(url) != page.url), None)
