"""Where a person lives, or whom a policy is written for: a country, a US state or the EEA."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from babel import Locale
from rapidfuzz import fuzz, process

EEA = frozenset((
    "AT", "BE", "BG", "CY", "CZ", "DE", "DK", "EE", "ES", "FI", "FR", "GR", "HR", "HU", "IE", "IS",
    "IT", "LI", "LT", "LU", "LV", "MT", "NL", "NO", "PL", "PT", "RO", "SE", "SI", "SK",
))  # fmt: skip
US_STATES = {
    "AL": "Alabama", "AK": "Alaska", "AZ": "Arizona", "AR": "Arkansas", "CA": "California",
    "CO": "Colorado", "CT": "Connecticut", "DE": "Delaware", "DC": "District of Columbia",
    "FL": "Florida", "GA": "Georgia", "HI": "Hawaii", "ID": "Idaho", "IL": "Illinois",
    "IN": "Indiana", "IA": "Iowa", "KS": "Kansas", "KY": "Kentucky", "LA": "Louisiana",
    "ME": "Maine", "MD": "Maryland", "MA": "Massachusetts", "MI": "Michigan", "MN": "Minnesota",
    "MS": "Mississippi", "MO": "Missouri", "MT": "Montana", "NE": "Nebraska", "NV": "Nevada",
    "NH": "New Hampshire", "NJ": "New Jersey", "NM": "New Mexico", "NY": "New York",
    "NC": "North Carolina", "ND": "North Dakota", "OH": "Ohio", "OK": "Oklahoma", "OR": "Oregon",
    "PA": "Pennsylvania", "RI": "Rhode Island", "SC": "South Carolina", "SD": "South Dakota",
    "TN": "Tennessee", "TX": "Texas", "UT": "Utah", "VT": "Vermont", "VA": "Virginia",
    "WA": "Washington", "WV": "West Virginia", "WI": "Wisconsin", "WY": "Wyoming",
}  # fmt: skip
# What people and sites write, beside the names in Babel's tables.
OTHER_NAMES = {
    "US": ("USA", "America", "United States of America", "the States", "EEUU", "EUA"),
    "GB": ("UK", "Britain", "Great Britain", "England", "Scotland", "Wales", "Northern Ireland",
           "Großbritannien", "Angleterre", "Inglaterra", "Inghilterra"),
    "EU": ("EEA", "European Economic Area", "Europe", "Europa", "EWR", "UE", "EEE"),
    "AE": ("UAE",), "CD": ("DRC",), "CI": ("Ivory Coast",), "CZ": ("Czech Republic",),
    "HK": ("Hong Kong",), "IE": ("Republic of Ireland",), "KR": ("Korea", "Republic of Korea"),
    "MM": ("Myanmar", "Burma"), "MO": ("Macao", "Macau"), "NL": ("Holland",),
    "PS": ("Palestine",), "TR": ("Turkey",),
    "US-CA": ("Kalifornien", "Californie"), "US-DC": ("Washington DC",), "US-FL": ("Floride",),
    "US-NY": ("Nueva York",),
}  # fmt: skip
NOT_COUNTRIES = frozenset(("EZ", "QO", "UN", "XA", "XB", "ZZ"))  # in Babel's tables all the same
NAMING_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl")
ARTICLE = re.compile(r"^(?:the|der|die|den|le|la|les|l|el|los|il|lo|gli) ")
STATE = re.compile(r"(?:usa? |state of )(.+)|(.+) (?:usa?|united states|state)")
NOT_THE_US = ("latin america", "south america", "central america")
LONGEST_NAME = 4  # words
NEAR = 70  # of 100, by rapidfuzz
MOST_NEAR = 4


@dataclass(frozen=True, order=True)
class Region:
    """`code` is an ISO country, as "DE", a US state, as "US-CA", or "EU" for all of the EEA."""

    code: str

    def __str__(self) -> str:
        return self.code

    @property
    def country(self) -> str:
        return self.code[:2]

    @property
    def state(self) -> str | None:
        """The two letters of a US state."""
        return self.code[3:] or None

    @property
    def in_eea(self) -> bool:
        return self.code == "EU" or self.code in EEA

    @property
    def in_us(self) -> bool:
        return self.country == "US"

    def covers(self, other: "Region") -> bool:
        """Return whether `other` is this region or lies inside it."""
        return self.code in (other.code, other.country) or (self.code == "EU" and other.in_eea)

    def name(self, language: str = "en") -> str:
        if self.state:
            return US_STATES[self.state]
        return str(Locale(language).territories[self.code])


US, UK, EU = Region("US"), Region("GB"), Region("EU")


def parse_region(text: str) -> Region | None:
    """Return the one region that a code or name stands for, or None if there is none or several.

    Two letters are a country's code if they can be, so "CA" is Canada and "TX" is Texas.
    """
    found = regions_called(text)
    if len(found) == 1 or (found and len(_folded(text)) == 2):
        return found[0]
    return None


def regions_called(text: str) -> list[Region]:
    """Return every region that has this code or name, countries first."""
    folded = _folded(text)
    if coded := _codes().get(folded):  # spares most callers the loading of names
        return list(coded)
    names = _names()
    if named := names.get(folded) or names.get(ARTICLE.sub("", folded)):
        return list(named)
    if state := STATE.fullmatch(folded):
        return [region for region in regions_called(state[1] or state[2]) if region.state]
    if folded.endswith(" country"):
        return [x for x in regions_called(folded.removesuffix(" country")) if not x.state]
    return []


def near_regions(text: str) -> list[Region]:
    """Return the regions that `text` may be meant for, the likeliest first."""
    if exact := regions_called(text):
        return exact
    names = _names()
    folded = ARTICLE.sub("", _folded(text[:100]))
    close = process.extract(folded, list(names), scorer=fuzz.ratio, score_cutoff=NEAR, limit=20)
    parts = [name for name in names if len(folded) > 3 and f" {folded}" in f" {name}"]
    found = [region for name in [*(x[0] for x in close), *parts] for region in names[name]]
    return list(dict.fromkeys(found))[:MOST_NEAR]


def regions_in(text: str) -> list[Region]:
    """Return the regions that a heading or a link's text names, by their capitalised names."""
    words, names, found = re.findall(r"[^\W\d_][\w.]*", text), _names(), []
    start = 0
    while start < len(words):
        length = 1
        if words[start][0].isupper():
            for length in range(min(LONGEST_NAME, len(words) - start), 0, -1):
                name = _folded(" ".join(words[start : start + length]))
                if name in ("us", "eu") and words[start].isupper():
                    found += _codes()[name]
                elif name == "americas":
                    found.append(US)
                elif name in names and name != "us":
                    found += names[name]
                elif name not in NOT_THE_US:
                    continue
                break
        start += length
    return list(dict.fromkeys(found))


def _folded(text: str) -> str:
    """Return text in lower case, without accents or marks. A flag becomes its country's code."""
    letters = "".join(
        chr(ord(letter) - ord("🇦") + ord("a")) if "🇦" <= letter <= "🇿" else letter
        for letter in unicodedata.normalize("NFKD", text.casefold())
        if not unicodedata.combining(letter) and letter != "."
    )
    return " ".join(re.findall(r"[^\W_]+", letters.replace("&", " and ")))


@cache
def countries() -> list[str]:
    """Return the code of every country, and "EU"."""
    codes = map(str, Locale("en").territories)
    return [x for x in codes if x.isalpha() and x not in NOT_COUNTRIES]


@cache
def _codes() -> dict[str, list[Region]]:
    codes = {code.lower(): [Region(code)] for code in countries()}
    for state in US_STATES:
        codes.setdefault(state.lower(), []).append(Region(f"US-{state}"))
        codes[f"us {state.lower()}"] = [Region(f"US-{state}")]
    return codes


@cache
def _names() -> dict[str, list[Region]]:
    pairs = [
        (Locale(language).territories.get(code, ""), code)
        for language in NAMING_LANGUAGES
        for code in countries()
    ]
    pairs += [(name, f"US-{state}") for state, name in US_STATES.items()]
    pairs += [(name, code) for code, names in OTHER_NAMES.items() for name in names]
    names: dict[str, list[Region]] = {}
    for name, code in pairs:
        called = names.setdefault(_folded(name), [])
        if Region(code) not in called:
            called.append(Region(code))
    names.pop("", None)
    return names
