"""Which site an archive's service is. The host of its policy's address is often someone else."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum

from knowledge.sites import NO_HOST, brand, registered_domain, site_of
from nlu.languages.keys import key_of
from nlu.sites.directory import Directory

SHORTEST_LIKENESS = 4


class ClaimStrength(IntEnum):
    """How sure it is that a service is a site, weakest first."""

    ALIKE = 1  # "Kettle Payments" on kettle.example
    LISTED = 2  # the directory gives its name this site, wherever the policy is
    BRAND = 3  # "Kettle" on legal.kettle.example
    CERTAIN = 4  # its name is the address, or the directory and the host agree


def assign_sites(
    addresses: Mapping[str, str], directory: Directory, others: Iterable[str] = ()
) -> dict[str, str]:
    """Map each service's name in `addresses` to a different site.

    `others` are further services' names. A service that can't be shown to own a site gets a stand-
    in, such as kettle-app.invalid.
    """
    names = {*directory.names, *map(key_of, [*addresses, *others])}
    claims = defaultdict(list)
    for name, address in addresses.items():
        if claim := _claim(name, site_of(address) or "", directory, names):
            strength, site = claim
            claims[site].append((strength, name))
    sites = {}
    for site, rivals in claims.items():
        strength, name = max(rivals)
        if strength > ClaimStrength.ALIKE or len(rivals) == 1:
            sites[name] = site
    for name in sorted(addresses.keys() - sites.keys()):
        site = _stand_in(name)
        sites[name] = _stand_in(name, unique=True) if site in sites.values() else site
    return sites


def _claim(
    name: str, host: str, directory: Directory, names: set[str]
) -> tuple[ClaimStrength, str] | None:
    """Return the site that a service may be, with the strength of its claim, or None."""
    key, owner, label = key_of(name), registered_domain(host), key_of(brand(host))
    listed = directory.titles.get(key)
    if key in directory.own:
        return ClaimStrength.CERTAIN, directory.own[key].site
    if re.fullmatch(r"[\w.:-]+", name) and (typed := site_of(name)):
        return ClaimStrength.CERTAIN, typed
    if listed and registered_domain(listed.site) == owner:
        return ClaimStrength.CERTAIN, listed.site
    if key == label:
        return ClaimStrength.BRAND, owner
    if listed and (not listed.ordinary or owner in directory.sites):
        return ClaimStrength.LISTED, listed.site
    shorter, longer = sorted((key, label), key=len)
    alike = len(shorter) >= SHORTEST_LIKENESS and longer.removeprefix("the").startswith(shorter)
    # "Kettle Drivers" is only a product, if there is a Kettle.
    if alike and label not in names and owner not in directory.sites:
        return ClaimStrength.ALIKE, owner
    return None


def _stand_in(name: str, *, unique: bool = False) -> str:
    words = re.findall(r"[a-z0-9]+", unicodedata.normalize("NFKD", name).casefold())
    label = "-".join(words)[:50].strip("-")
    if unique or not name.isascii() or label in ("", "www", "m"):
        label = f"{label}-{hashlib.sha256(name.encode()).hexdigest()[:6]}".lstrip("-")
    return label + NO_HOST
