"""The names of the sites in the store, which people can use though the directory lacks them."""

from collections import defaultdict
from collections.abc import Mapping

from knowledge.sites import brand, registered_domain
from nlu.languages.en.vocabulary import vocabulary
from nlu.languages.keys import SortedWords, key_of
from nlu.sites.spelling import Spellings


class StoredNames:
    """Stored sites by the key of their name: "kettle" for kettle.example.

    Where strangers ask, a `public` one must not lead them to what others asked about. It knows a
    site that wasn't imported only by its exact name, and never a subdomain by its parent's name.

    One thread may `grow` it while others read.
    """

    def __init__(self, *, public: bool) -> None:
        self.public = public
        self.stored: frozenset[str] = frozenset()
        self.sites: dict[str, tuple[str, ...]] = {}  # by key; several sites may share a name
        self.imported: dict[str, tuple[str, ...]] = {}
        self.keys, self.spellings = SortedWords([]), Spellings(())
        self._ordered: list[str] = []

    def grow(self, stored: frozenset[str], imported: Mapping[str, str]) -> None:
        """Add the names of the new sites only, since they come one at a time among very many."""
        groups = defaultdict(list)
        for site in stored - self.stored:
            if self.public and registered_domain(site) != site:
                continue
            if not site.startswith("[") and (key := _key(brand(site))):
                groups[key].append(site)
        self.imported = {key: (site,) for name, site in imported.items() if (key := _key(name))}
        found = {
            key: _without_subdomains([*self.sites.get(key, ()), *sites])
            for key, sites in groups.items()
        }
        found |= self.imported
        new = [key for key in found if key not in self.sites]
        self.sites |= found
        self._ordered = sorted(self._ordered + new)
        self.keys, self.stored = SortedWords(self._ordered), stored
        if self.public:
            self.spellings = Spellings(self.imported)
        else:
            self.spellings.add(new)


def _key(name: str) -> str | None:
    """Return the name's key, or None if it is a number, one letter or a word of grammar."""
    key = key_of(name)
    return None if key.isdigit() or len(key) < 2 or key in vocabulary().never_a_name else key


def _without_subdomains(sites: list[str]) -> tuple[str, ...]:
    if len(sites) == 1:
        return tuple(sites)
    domains = {site: registered_domain(site) for site in sorted(sites)}
    return tuple(site for site, domain in domains.items() if domain == site or domain not in sites)
