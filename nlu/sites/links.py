"""What the links in a message stand for."""

from knowledge.acquire.site.leads.app_stores import is_listing
from knowledge.document.names import PRIVACY
from knowledge.sites import path_of
from nlu.sites.addresses import find_addresses, narrow


def is_policy_address(url: str) -> bool:
    """Say whether an address is meant as a policy's, or as an app's page in a store."""
    return is_listing(url) or bool(PRIVACY.search(path_of(url)))


def linked_sites(text: str) -> list[str]:
    """Return each link's site, or the link itself if it leads to a policy or an app."""
    addresses = find_addresses(narrow(text), lambda _: False, lambda _: False)
    found = [x.url if x.url and is_policy_address(x.url) else x.site for x in addresses]
    return list(dict.fromkeys(filter(None, found)))
