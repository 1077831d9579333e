"""Whose policy a question is about: a site's, or the one at an address, in a file or in a chat."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Protocol

from bot.storage import Store
from bot.wording import join_words, say
from knowledge.api.documents import Page, read_file
from knowledge.api.store import ANYONE, Asker, Library
from knowledge.api.verdicts import Policy
from knowledge.errors import ReadError, Status, cause
from knowledge.sites import NO_HOST, path_of
from nlu.sites.directory import Directory
from nlu.sites.links import is_policy_address
from nlu.sites.mentions import Mention


class Target(Protocol):
    kind: ClassVar[str]  # picks the wording of a failure

    @property
    def site(self) -> str | None: ...

    @property
    def subject(self) -> str:
        """What a reply calls it: "SUBJECT says that…"."""

    @property
    def label(self) -> str:
        """The name of its site or file, which the wording for its `kind` takes."""

    def cached(self, library: Library[Store], *, offline: bool) -> Policy | None:
        """Return its policy if that takes no slow work. Raises ReadError if it can't be had."""

    def load(self, library: Library[Store], *, offline: bool, topic: str | None = None) -> Policy:
        """Fetch and analyse as needed. Raises ReadError.

        With a `topic`, the policy may be unfinished, and fit only for a general answer on it.
        """


@dataclass(frozen=True)
class Site:
    """`name` is what people call the service, where the directory or an archive gives one."""

    site: str
    name: str = field(default="", compare=False)
    asker: Asker = field(default=ANYONE, compare=False)  # who picks its edition
    kind: ClassVar[str] = "site"

    @property
    def subject(self) -> str:
        return self.name or self.site

    @property
    def label(self) -> str:
        return self.subject if self.site.endswith(NO_HOST) else self.site

    def cached(self, library: Library[Store], *, offline: bool) -> Policy | None:
        policy = library.cached_edition(self.site, self.asker, offline=offline)
        if offline and not policy and not library.holds(self.site):
            raise ReadError(Status.NOT_CACHED, cause("ingest.not_stored"))
        return policy

    def load(self, library: Library[Store], *, offline: bool, topic: str | None = None) -> Policy:
        return library.load_edition(self.site, self.asker, offline=offline, topic=topic)


@dataclass(frozen=True)
class Address:
    """The page may be anyone's, so it never speaks in its host's name."""

    site: str
    url: str
    asker: Asker = field(default=ANYONE, compare=False)
    kind: ClassVar[str] = "address"

    @property
    def subject(self) -> str:
        return say("source.at_address", site=self.site)

    @property
    def label(self) -> str:
        return self.site

    def cached(self, library: Library[Store], *, offline: bool) -> Policy | None:
        policy = library.cached_address(self.url)
        if offline and not policy:
            if self._stands_for_stored_site(library):
                return library.cached_edition(self.site, self.asker, offline=True)
            raise ReadError(Status.NOT_CACHED, cause("ingest.not_stored"))
        return policy

    def load(self, library: Library[Store], *, offline: bool, topic: str | None = None) -> Policy:
        """People paste any page of a site. One that is plainly no policy stands for the site."""
        try:
            if not offline:
                return library.load_address(self.url)
        except ReadError as error:
            no_policy = error.status is Status.NO_POLICY and not is_policy_address(self.url)
            if not (no_policy or self._stands_for_stored_site(library)):
                raise
        return library.load_edition(self.site, self.asker, offline=offline, topic=topic)

    def _stands_for_stored_site(self, library: Library[Store]) -> bool:
        return not is_policy_address(self.url) and library.holds(self.site)


@dataclass
class File:
    """A policy given with --file."""

    path: Path
    site: str | None
    policy: Policy | None = None
    kind: ClassVar[str] = "file"

    @property
    def subject(self) -> str:
        return self.site or say("source.in_file", file=self.path.name)

    @property
    def label(self) -> str:
        return str(self.path)

    def cached(self, library: Library[Store], *, offline: bool) -> Policy | None:
        return None if self.policy and self.policy.unfinished else self.policy

    def load(self, library: Library[Store], *, offline: bool, topic: str | None = None) -> Policy:
        # A second question may be one of many, so it gets the whole analysis.
        self.policy = library.load_page(self._page, self.site, None if self.policy else topic)
        return self.policy

    @cached_property
    def _page(self) -> Page:
        return read_file(self.path)  # only once, since it may be a pipe


def target_of(mention: Mention) -> Site | Address | None:
    if not mention.site:
        return None
    if mention.url and path_of(mention.url).strip("/"):
        return Address(mention.site, mention.url)
    return Site(mention.site)


def loading_notice(targets: Sequence[Target]) -> str:
    named = [target for target in targets if target.label]
    if len(named) > 1:
        return say("reading.several", names=join_words([target.label for target in named]))
    target = (named or targets)[0]
    return say(f"reading.{target.kind}", name=target.label)


def imported_names(store: Store) -> dict[str, str]:
    """Return the name to show for each site that only stands for an imported service."""
    return {site: name for name, site in store.names().items() if site.endswith(NO_HOST)}


def with_name(target: Target, directory: Directory, store: Store) -> Target:
    """Return a site with its service's name. No page can supply one, as it could claim any."""
    if not isinstance(target, Site):
        return target
    names = imported_names(store) if target.site.endswith(NO_HOST) else directory.service_names
    return Site(target.site, names.get(target.site, ""))


def for_asker(target: Target, asker: Asker) -> Target:
    """Return a target that loads the edition for `asker`, if it is one that has editions."""
    return replace(target, asker=asker) if isinstance(target, Site | Address) else target


def readable(site: str) -> str:
    """Return a site as people know it. A stand-in for an imported service is no address."""
    return site.removesuffix(NO_HOST).replace("-", " ") if site.endswith(NO_HOST) else site


def subject_of(target: Target, policy: Policy) -> str:
    """Return whose policy it turned out to be, which may be the target's parent."""
    own = isinstance(target, Site) and policy.site == target.site
    return target.subject if own else policy.site or target.subject
