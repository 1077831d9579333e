"""A site's policies for different regions and languages, and which of them suits an asker.

A site's default edition is stored under its name. Any other is stored under a *key*, which is the
name, "#" and the edition's tag.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from babel.languages import get_official_languages

from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import POLICY_LANGUAGES
from knowledge.regions import EU, US, Region

MOST_REGIONS = 4  # a policy for more countries than these is one for everybody


@dataclass(frozen=True)
class Edition:
    """Whom a policy is for. With no `regions` it is for anyone, and `language` may be unknown."""

    regions: tuple[Region, ...] = ()
    language: str = ""

    @classmethod
    def of(cls, regions: Iterable[Region], language: str = "") -> "Edition":
        """Return the edition for these regions, in the one form that equal editions share."""
        found = set(regions)
        if EU in found or sum(region.in_eea for region in found) > MOST_REGIONS:
            found = {EU, *(region for region in found if not region.in_eea)}
        return cls(tuple(sorted(found)) if len(found) <= MOST_REGIONS else (), language)

    @classmethod
    def from_tag(cls, tag: str) -> "Edition":
        language, _, codes = tag.partition("/")
        return cls(tuple(Region(code) for code in codes.split("+") if code), language)

    @property
    def tag(self) -> str:
        """As "en/EU+GB"."""
        return f"{self.language}/{'+'.join(region.code for region in self.regions)}"

    def covers(self, region: Region) -> bool:
        return any(own.covers(region) for own in self.regions)

    def differs_from(self, other: "Edition") -> bool:
        """Return whether the two are known to be for different people."""
        languages = {self.language, other.language} - {""}
        shared = any(map(self.covers, other.regions)) or any(map(other.covers, self.regions))
        return len(languages) > 1 or bool(self.regions and other.regions and not shared)


UNMARKED = Edition()


@dataclass(frozen=True)
class Offer:
    """An edition that a site links. `url` is its policy, or with `is_home` its home page."""

    edition: Edition
    url: str
    is_home: bool = False


@dataclass(frozen=True)
class Asker:
    """What picks an edition: where someone says they live, and the language that they write in."""

    region: Region | None = None
    language: str = ENGLISH


ANYONE = Asker()


class Fit(IntEnum):
    """How well an edition suits an asker, worst first."""

    UNREADABLE = 0
    ELSEWHERE = 1
    FALLBACK = 2  # for the US, or with no region known for anyone
    NEARBY = 3  # under the same law, or in the language of the asker's country
    GENERAL = 4
    OWN = 5


def suitability(edition: Edition, asker: Asker) -> tuple[Fit, bool, bool, bool]:
    """Return a key by which the edition that suits `asker` best sorts highest."""
    language = edition.language or ENGLISH
    is_exact = asker.region in edition.regions
    return _fit(edition, asker), language == asker.language, language == ENGLISH, is_exact


def best_offers(offers: Iterable[Offer], asker: Asker) -> list[Offer]:
    """Return the offers, the best for `asker` first. US notices say most about selling."""
    return sorted(
        offers,
        key=lambda offer: (suitability(offer.edition, asker), US in offer.edition.regions),
        reverse=True,
    )


def edition_key(site: str, edition: Edition) -> str:
    return f"{site}#{edition.tag}"


def site_in(key: str) -> str:
    """Return the site of an edition's key. A site's own name is its default edition's key."""
    return key.partition("#")[0]


def edition_in(key: str) -> Edition | None:
    """Return the edition that a key names, or None for a site's default."""
    return Edition.from_tag(key.partition("#")[2]) if "#" in key else None


def _fit(edition: Edition, asker: Asker) -> Fit:
    region, language = asker.region, edition.language or ENGLISH
    if language not in POLICY_LANGUAGES:
        return Fit.UNREADABLE
    if region and edition.covers(region):
        return Fit.OWN
    if language not in (asker.language, ENGLISH):
        is_local = region and language in get_official_languages(region.country, de_facto=True)
        return Fit.NEARBY if is_local and not edition.regions else Fit.ELSEWHERE
    if not edition.regions:
        return Fit.GENERAL if region else Fit.FALLBACK
    if region and _is_european(region) and any(map(_is_european, edition.regions)):
        return Fit.NEARBY
    return Fit.FALLBACK if US in edition.regions else Fit.ELSEWHERE


def _is_european(region: Region) -> bool:
    return region.in_eea or region.code in ("GB", "CH")
