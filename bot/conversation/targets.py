"""Whose policy a question is about: a site's, or the one at an address, in a file or in a chat."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import httpx

from bot.storage import Store
from bot.wording import say
from knowledge.acquire.files import read_file
from knowledge.acquire.site.leads.app_stores import is_listing
from knowledge.document.names import PRIVACY
from knowledge.document.page import Page
from knowledge.errors import ReadError, Status
from knowledge.library import Library
from knowledge.policy import Policy
from knowledge.recent import Recent
from knowledge.sites import NO_HOST
from nlu.sites.mentions import Mention


@dataclass(frozen=True)
class Site:
    """`name` is shown in place of a `site` that only stands for an imported service."""

    site: str
    name: str = field(default="", compare=False)
    kind: ClassVar = "site"

    @property
    def subject(self) -> str:
        return self.name or self.site

    @property
    def what(self) -> str:
        return say("failure.site_policy", site=self.subject)

    def ready(self, library: Library[Store], offline: bool = False) -> Policy | None:
        return library.cached_site(self.site, offline)

    def needs_network(self, library: Library[Store]) -> bool:
        return not library.holds(self.site)

    def read(self, library: Library[Store], offline: bool = False) -> Policy:
        return library.load_site(self.site, offline)


@dataclass(frozen=True)
class Address:
    """The page may be anyone's, so it never speaks in its host's name."""

    site: str
    url: str
    kind: ClassVar = "address"

    @property
    def subject(self) -> str:
        return say("source.at_address", site=self.site)

    @property
    def what(self) -> str:
        return say("failure.page", site=self.site)

    def ready(self, library: Library[Store], offline: bool = False) -> Policy | None:
        return library.cached_address(self.url)

    def needs_network(self, library: Library[Store]) -> bool:
        return True

    def read(self, library: Library[Store], offline: bool = False) -> Policy:
        """People paste any page of a site. One that is plainly no policy stands for the site."""
        try:
            return library.load_address(self.url)
        except ReadError as error:
            meant = is_listing(self.url) or PRIVACY.search(httpx.URL(self.url).path)
            if meant or error.status is not Status.NO_POLICY:
                raise
        return library.load_site(self.site, offline)


@dataclass
class File:
    path: Path
    site: str | None
    policy: Policy | None = None
    kind: ClassVar = "file"

    @property
    def subject(self) -> str:
        return self.site or say("source.in_file", file=self.path.name)

    @property
    def what(self) -> str:
        return str(self.path)

    def ready(self, library: Library[Store], offline: bool = False) -> Policy | None:
        return self.policy

    def needs_network(self, library: Library[Store]) -> bool:
        return False

    def read(self, library: Library[Store], offline: bool = False) -> Policy:
        self.policy = library.load_page(read_file(self.path), self.site)
        return self.policy


@dataclass
class OwnCopy:
    """A policy that someone sent in chat. It is read once, and lasts as long as `shelf` keeps it.

    For that person it stands in for `site`, but it never speaks in the site's name.
    """

    site: str | None
    load: Callable[[], Page] | None = field(repr=False)
    shelf: Recent[Policy] = field(repr=False)
    pasted: bool = False
    token: str = field(default_factory=secrets.token_hex)
    kind: ClassVar = "copy"

    @property
    def subject(self) -> str:
        return say("copy.subject")

    @property
    def what(self) -> str:
        return say("copy.what")

    @property
    def policy(self) -> Policy | None:
        return self.shelf.get(self.token)

    def ready(self, library: Library[Store], offline: bool = False) -> Policy | None:
        return self.policy

    def needs_network(self, library: Library[Store]) -> bool:
        return False

    def read(self, library: Library[Store], offline: bool = False) -> Policy:
        load, self.load = self.load, None
        if not load:
            raise ReadError(Status.UNREADABLE, say("copy.gone"))
        self.shelf.put(self.token, policy := library.load_page(load(), self.site))
        return policy


Target = Site | Address | File | OwnCopy


def subjects(store: Store) -> dict[str, str]:
    """The name to show for each site that only stands for an imported service."""
    return {site: name for name, site in store.names().items() if site.endswith(NO_HOST)}


def readable(site: str) -> str:
    """A stand-in for an imported service is no address, so it is shown as the words in it."""
    return site.removesuffix(NO_HOST).replace("-", " ") if site.endswith(NO_HOST) else site


def named(target: Target, library: Library[Store]) -> Target:
    if not (isinstance(target, Site) and target.site.endswith(NO_HOST)):
        return target
    return Site(target.site, subjects(library.store).get(target.site, ""))


def subject_of(target: Target, policy: Policy) -> str:
    """Whose policy it turned out to be, which may be the target's parent."""
    own = isinstance(target, Site) and policy.site == target.site
    return target.subject if own else policy.site or target.subject


def target_of(mention: Mention) -> Site | Address | None:
    if not mention.site:
        return None
    if mention.url and httpx.URL(mention.url).path.strip("/"):
        return Address(mention.site, mention.url)
    return Site(mention.site)
