"""Other versions of a fetched page: in English, or after its scripts have run."""

import re

from knowledge.acquire.network.fetch import Visit
from knowledge.acquire.site.leads.anchors import anchors_of
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage, markup_of
from knowledge.sites import absolute_url


def in_english(found: PolicyPage, visit: Visit) -> PolicyPage:
    """The English version of a foreign page, if it names one. Raises ReadError."""
    url = english_version(found.page)
    return PolicyPage.from_page(visit.fetch(url)) if url else found


def after_scripts(found: PolicyPage, visit: Visit) -> PolicyPage:
    """Raises ReadError. Never call it on a challenge page: running that is defeating it."""
    return PolicyPage.from_page(visit.render(found.page))


def english_version(page: Page) -> str | None:
    """By hreflang or a language menu. American English first: US notices say most about selling."""
    declared = markup_of(page).css("[href][hreflang=en i], [href][hreflang^=en- i]")
    declared.sort(key=lambda x: (x.attributes["hreflang"] or "").lower() not in ("en-us", "en"))
    urls = [absolute_url(page.url, node.attributes["href"] or "") for node in declared]
    urls += [
        x.url for x in anchors_of(page) if re.fullmatch(r"(?i)en|.{0,9}english.{0,9}", x.label)
    ]
    return next((url for url in urls if url and url.partition("#")[0] != page.url), None)
