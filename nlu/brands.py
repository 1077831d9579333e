"""The names that stored sites go by: the label of each domain, and what an archive calls it."""

from collections import defaultdict
from collections.abc import Mapping

from knowledge.acquire.sites import brand, registered_domain
from nlu.spelling import Spellings
from nlu.vocabulary import Dictionary, key_of, vocabulary


class Brands:
    """One thread may `grow` it while others read."""

    def __init__(self) -> None:
        self.stored: frozenset[str] = frozenset()
        self.sites: dict[str, tuple[str, ...]] = {}
        self.imported: dict[str, tuple[str, ...]] = {}
        self.keys, self.spellings = Dictionary([]), Spellings(())
        self._ordered: list[str] = []

    def grow(self, stored: frozenset[str], imported: Mapping[str, str]) -> None:
        """Works only on the new sites, of which there is one at a time among very many."""
        groups = defaultdict(list)
        for site in stored - self.stored:
            if not site.startswith("[") and (key := _key(brand(site))):
                groups[key].append(site)
        self.imported = {key: (site,) for name, site in imported.items() if (key := _key(name))}
        found = {x: _without_subdomains([*self.sites.get(x, ()), *groups[x]]) for x in groups}
        found |= self.imported
        new = [key for key in found if key not in self.sites]
        self.sites |= found
        self._ordered = sorted(self._ordered + new)
        self.keys, self.stored = Dictionary(self._ordered), stored
        self.spellings.add(new)


def _key(name: str) -> str | None:
    key = key_of(name)
    return None if key.isdigit() or len(key) < 2 or key in vocabulary().never_a_name else key


def _without_subdomains(sites: list[str]) -> tuple[str, ...]:
    if len(sites) == 1:
        return tuple(sites)
    return tuple(sorted(s for s in sites if (own := registered_domain(s)) == s or own not in sites))
