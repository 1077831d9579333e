"""What an address or a language tag says about the region and language of its page."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from knowledge.document.names import PRIVACY
from knowledge.editions import UNMARKED, Edition
from knowledge.regions import Region, countries
from knowledge.sites import brand, is_ip

LANGUAGES = (
    "ar", "cs", "da", "de", "el", "en", "es", "fi", "fr", "he", "hu", "it", "ja", "ko", "nb", "nl",
    "pl", "pt", "ro", "ru", "sv", "th", "tr", "vi", "zh",
)  # fmt: skip
# Most countries' codes are also languages or words, as "de", "my" and "id" are. These are not.
PLACES = {
    "at": "AT", "au": "AU", "australia": "AU", "be": "BE", "br": "BR", "ca": "CA", "canada": "CA",
    "ch": "CH", "eea": "EU", "eu": "EU", "europe": "EU", "gb": "GB", "ie": "IE", "jp": "JP",
    "kr": "KR", "mx": "MX", "nz": "NZ", "sg": "SG", "uk": "GB", "us": "US", "usa": "US", "za": "ZA",
}  # fmt: skip
IN_FILE_NAMES = ("eea", "eu", "europe", "uk", "us", "usa", "au", "australia", "canada")
PAIR = re.compile(r"([a-z]{2})[-_]([a-z]{2})")
COUNTRY_PARAMETERS = ("region", "country", "market", "gl")
LANGUAGE_PARAMETERS = ("locale", "lang", "language", "hl")


@dataclass(frozen=True)
class AddressMarks:
    """The edition that an address names, and the `stem` that it shares with the other editions.

    It is `sure` if the region stands alone. To most software, "en-US" only means English.
    """

    edition: Edition
    stem: str
    sure: bool


def marks_of(url: str) -> AddressMarks:
    """Return what the subdomain, the path and the query of `url` say about its edition."""
    parts = urlsplit(url.lower())
    host = parts.hostname or ""
    segments = [segment for segment in parts.path.split("/") if segment]
    marks = [_in_segment(host.partition(".")[0])] if host.count(".") > 1 else []
    kept = [parts.netloc if is_ip(host) else brand(host)]
    for number, segment in enumerate(segments):
        following = segments[number + 1] if number + 1 < len(segments) else ""
        if len(segment) == 2 and following in LANGUAGES and _country(segment):
            mark = Edition(_country(segment))  # as in /de/en/
        elif segment == "ca" and number and PRIVACY.search(segments[number - 1]):
            mark = UNMARKED  # /privacy/ca is as often California's
        else:
            mark = _in_segment(segment)
        if mark == UNMARKED:
            mark, segment = _in_file_name(segment)
            kept.append(segment)
        marks.append(mark)
    for name, value in parse_qsl(parts.query):
        if name in COUNTRY_PARAMETERS:
            marks.append(Edition(_country(value)))
        elif name in LANGUAGE_PARAMETERS:
            marks.append(edition_of_tag(value))
        else:
            kept.append(f"{name}={value}")
    regions = next((mark.regions for mark in marks if mark.regions), ())
    language = next((mark.language for mark in marks if mark.language), "")
    sure = any(mark.regions and not mark.language for mark in marks)
    return AddressMarks(Edition(regions, language), "/".join(kept), sure)


def regions_at(url: str) -> tuple[Region, ...]:
    """Return the regions that an address plainly names, as /uk/privacy does."""
    marks = marks_of(url)
    return marks.edition.regions if marks.sure else ()


def edition_of_tag(tag: str) -> Edition:
    """Return the edition of a language tag such as "en-GB". "x-default" is unmarked."""
    language, *rest = re.split(r"[-_]", tag.strip().lower())
    if not re.fullmatch(r"[a-z]{2}", language):
        return UNMARKED
    return Edition(_country(rest[-1]) if rest else (), language)


def _country(text: str) -> tuple[Region, ...]:
    code = PLACES.get(text, text.upper())
    return (Region(code),) if code in countries() else ()


def _in_segment(segment: str) -> Edition:
    if pair := PAIR.fullmatch(segment):
        for language, place in (pair.groups(), reversed(pair.groups())):
            if language in LANGUAGES and (regions := _country(place)):
                return Edition(regions, language)
    if segment in PLACES:
        return Edition(_country(segment))
    return Edition((), segment) if segment in LANGUAGES else UNMARKED


def _in_file_name(segment: str) -> tuple[Edition, str]:
    """Return the edition in a name such as "privacy-policy-uk.html", and the name without it."""
    words = re.split(r"[-_]", re.sub(r"\.\w{3,4}$", "", segment))
    if PRIVACY.search(segment) or len(words) == 1:
        for end in (-1, 0):
            if words[end] in IN_FILE_NAMES:
                return Edition(_country(words.pop(end))), "-".join(words)
    return UNMARKED, "-".join(words)


def is_another_edition(old: Edition, old_url: str, new: Edition) -> bool:
    """Return whether a policy is for other people than the stored one, and so no update of it."""
    return old.differs_from(new) or (bool(regions_at(old_url)) and not new.regions)
