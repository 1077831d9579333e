"""The question to ask about the links in a message that someone points at."""

import httpx

from bot.skills.skill import MOST_SITES
from bot.wording import join_words, say
from knowledge.acquire.site.leads.app_stores import is_listing
from knowledge.document.names import PRIVACY
from nlu.sites.addresses import find_addresses, narrow


def question_on_links(text: str) -> str | None:
    """A link stands for its site, and isn't opened, unless it leads to a policy or an app."""
    links = []
    for found in find_addresses(narrow(text), lambda _: False, lambda _: False):
        url = found.url or ""
        whole = url and (is_listing(url) or PRIVACY.search(httpx.URL(url).path))
        if found.site:
            links.append(url if whole else found.site)
    sites = list(dict.fromkeys(links))[:MOST_SITES]
    return say("chat.about_sites", sites=join_words(sites)) if sites else None
