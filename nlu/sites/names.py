"""The names that sites are known by, in a message of any language."""

import threading
from collections.abc import Callable, Mapping

from nlu.languages.keys import SortedWords
from nlu.sites.directory import Directory
from nlu.sites.spelling import Spellings, is_clear_typo
from nlu.sites.stored import StoredNames

MOST_SUGGESTIONS = 3


class KnownNames:
    """The directory's names and the stored sites', each by its key (see `key_of`)."""

    def __init__(
        self,
        directory: Directory,
        stored: Callable[[], frozenset[str]],
        imported: Callable[[], Mapping[str, str]],
        *,
        public: bool,
    ) -> None:
        self.directory = directory
        self._stored, self._imported = stored, imported
        self.spellings = Spellings(directory.names)
        self._keys = SortedWords(sorted(directory.names))
        self._stored_names, self._lock = StoredNames(public=public), threading.Lock()

    def learn_new_sites(self) -> None:
        if self._stored() is self._stored_names.stored:
            return
        with self._lock:
            stored, names = self._stored(), self._stored_names
            if not names.stored <= stored:  # after a restore
                names = StoredNames(public=names.public)
            names.grow(stored, self._imported())
            self._stored_names = names

    def is_typo(self, key: str) -> bool:
        return any(is_clear_typo(key, name) for name in self.similar(key))

    def is_site(self, site: str) -> bool:
        return site in self.directory.sites or site in self._stored_names.stored

    def is_name(self, key: str) -> bool:
        return key in self.directory.names or key in self._stored_names.sites

    def starts_name(self, key: str) -> bool:
        return bool(self._keys.starting_with(key) or self._stored_names.keys.starting_with(key))

    def sites(self, key: str) -> tuple[str, ...]:
        """Return the sites that a name may stand for.

        The directory wins over a stored site, since anyone can get paypal.example stored by asking
        about it. An imported name can win, since only an operator can import one.
        """
        if key in self._stored_names.imported and self.directory.gives_way(key):
            return self._stored_names.imported[key]
        name = self.directory.names.get(key)
        return (name.site,) if name else self._stored_names.sites.get(key, ())

    def suggest(self, keys: list[str]) -> tuple[str, ...]:
        sites = dict.fromkeys(site for key in keys for site in self.sites(key))
        return tuple(sites)[:MOST_SUGGESTIONS]

    def similar(self, key: str) -> list[str]:
        return self.spellings.near(key) or self._stored_names.spellings.near(key)
