"""Whose policy a question is about: a site's, the one at an address, or the one in a file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import httpx

from bot.wording import say
from knowledge.acquire.app_stores import is_listing
from knowledge.acquire.names import PRIVACY
from knowledge.errors import ReadError, Status
from knowledge.library import Library
from knowledge.policy import NO_HOST, Policy
from knowledge.store.policies import PolicyStore
from nlu.mentions import Mention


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

    def ready(self, library: Library, offline: bool = False) -> Policy | None:
        return library.ready(self.site, offline)

    def needs_network(self, library: Library) -> bool:
        return not library.holds(self.site)

    def read(self, library: Library, offline: bool = False) -> Policy:
        return library.read_site(self.site, offline)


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

    def ready(self, library: Library, offline: bool = False) -> Policy | None:
        return library.ready_address(self.url)

    def needs_network(self, library: Library) -> bool:
        return True

    def read(self, library: Library, offline: bool = False) -> Policy:
        """People paste any page of a site. One that is plainly no policy stands for the site."""
        try:
            return library.read_address(self.url)
        except ReadError as error:
            meant = is_listing(self.url) or PRIVACY.search(httpx.URL(self.url).path)
            if meant or error.status is not Status.NO_POLICY:
                raise
        return library.read_site(self.site, offline)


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

    def ready(self, library: Library, offline: bool = False) -> Policy | None:
        return self.policy

    def needs_network(self, library: Library) -> bool:
        return False

    def read(self, library: Library, offline: bool = False) -> Policy:
        self.policy = library.read_file(self.path, self.site)
        return self.policy


Target = Site | Address | File


def subjects(store: PolicyStore) -> dict[str, str]:
    """The name to show for each site that only stands for an imported service."""
    return {site: name for name, site in store.names().items() if site.endswith(NO_HOST)}


def named(target: Target, library: Library) -> Target:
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
