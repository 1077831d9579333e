"""Other versions of a fetched page: in English, or after its scripts have run."""

from knowledge.acquire.network.fetch import Visit
from knowledge.acquire.site.leads.anchors import english_version
from knowledge.document.text import PolicyPage


def in_english(found: PolicyPage, visit: Visit) -> PolicyPage:
    """The English version of a foreign page, if it names one. Raises ReadError."""
    url = english_version(found.page)
    return PolicyPage.parse(visit.fetch(url)) if url else found


def after_scripts(found: PolicyPage, visit: Visit) -> PolicyPage:
    """Raises ReadError. Never call it on a challenge page: running that is defeating it."""
    return PolicyPage.parse(visit.render(found.page))
