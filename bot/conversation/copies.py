"""A person's own copy of a policy, sent as a file or pasted. It is only ever in memory."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from typing import ClassVar

from bot.messages import Message, Upload
from bot.storage import Store
from bot.wording import say
from knowledge.api.documents import LARGEST_FILE, Page, check_size, page_of_file, site_named_by
from knowledge.api.store import Library
from knowledge.api.verdicts import Policy
from knowledge.cache import ExpiringCache
from knowledge.errors import ReadError, Status, cause
from nlu.request import Request
from nlu.splitting import pasted_page

COPY_SECONDS = 3600
MOST_COPIES = 24


@dataclass
class OwnCopy:
    """For its sender it stands in for `site`, but it never speaks in the site's name.

    It is analysed once, and lasts as long as `cache` keeps it.
    """

    site: str | None
    fetch: Callable[[], Page] | None = field(repr=False)
    cache: ExpiringCache[str, Policy] = field(repr=False, compare=False)
    pasted: bool = False
    token: str = field(default_factory=secrets.token_hex)
    kind: ClassVar[str] = "copy"

    @property
    def subject(self) -> str:
        return say("copy.subject")

    @property
    def label(self) -> str:
        return ""

    @property
    def policy(self) -> Policy | None:
        return self.cache.get(self.token)

    def cached(self, library: Library[Store], *, offline: bool) -> Policy | None:
        return self.policy

    def load(self, library: Library[Store], *, offline: bool, topic: str | None = None) -> Policy:
        fetch, self.fetch = self.fetch, None
        if not fetch:
            raise ReadError(Status.UNREADABLE, cause("copy.gone"))
        policy = self.cache[self.token] = library.load_page(fetch(), self.site)
        return policy


class Copies:
    def __init__(self) -> None:
        self._cache = ExpiringCache[str, Policy](MOST_COPIES, COPY_SECONDS)

    def sent_with(self, message: Message, request: Request) -> OwnCopy | None:
        """Return the copy that a message brings, if any. Nothing is downloaded or parsed yet."""
        site = next((mention.site for mention in request.subjects if mention.site), None)
        if message.upload:
            path = PurePosixPath(message.upload.name[-100:] or "file")
            download = partial(_download, message.upload, path)
            site = site or site_named_by(path)
            return OwnCopy(site, download, self._cache, pasted=message.upload.pasted)
        if request.pasted:
            return OwnCopy(site, partial(pasted_page, request.pasted), self._cache, pasted=True)
        return None


def _download(upload: Upload, path: PurePosixPath) -> Page:
    check_size(upload.size, LARGEST_FILE)
    try:
        return page_of_file(path, upload.read())
    except OSError:
        raise ReadError(Status.UNREACHABLE, cause("copy.not_downloaded")) from None
