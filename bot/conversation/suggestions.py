"""Complete a site's name as someone types it."""

import re
from bisect import bisect_left
from itertools import islice, takewhile

from bot.storage import Store
from nlu.languages.keys import key_of
from nlu.sites.directory import Directory


class Suggestions:
    """From the directory and the chat's own watches. Stored sites would show what others asked."""

    def __init__(self, directory: Directory, store: Store) -> None:
        self._watches = store.watches
        named = {(key, name.site) for key, name in directory.names.items()}
        self._known = sorted(named | {(key_of(site), site) for _, site in named})

    def complete(self, typed: str, chat: str, watched_only: bool, most: int) -> list[str]:
        """Return `typed` with its last word completed, in each possible way."""
        word = re.split(r"[\s,;]", typed)[-1]
        before, start = typed.removesuffix(word), key_of(word)
        sites = [x.site for x in self._watches.of(chat) if start in key_of(x.site)]
        if start and not watched_only:
            onwards = islice(self._known, bisect_left(self._known, (start, "")), None)
            sites += [site for _, site in takewhile(lambda x: x[0].startswith(start), onwards)]
        return [before + site for site in dict.fromkeys(sites) if site not in before.split()][:most]
