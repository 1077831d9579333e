"""Finds where someone says that they live. Nothing else is ever taken for their region."""

import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from knowledge.languages.detect import ENGLISH
from knowledge.regions import Region, near_regions, parse_region, regions_called
from nlu.languages.phrases import MESSAGE_LANGUAGES, patterns, unaccented

RESIDENT = re.compile(
    r"(?i)\b(?:i\W?m|i am|we\W?re|we are|as) an? (?P<place>[\w. ]{2,30}?) resident\b"
)
LONGEST_PLACE = 6  # words


class ResidencePatterns(NamedTuple):
    """How a language says where one lives."""

    statement: re.Pattern[str]
    # What may follow a place. Otherwise "Jersey City" would pass for Jersey.
    after_a_place: re.Pattern[str]
    # Inside another clause it is supposed or asked about: "does it know that I live in France?"
    clause_start: re.Pattern[str]
    joint: re.Pattern[str]


@cache
def _patterns_of(language: str) -> ResidencePatterns:
    own = {name: x.pattern for name, x in patterns("residence", language).items()}
    return ResidencePatterns(
        re.compile(rf"(?i)\b(?:(?P<lives>{own['lives']})|{own['is_in']}) (?P<rest>[^!?;:\n]+)"),
        re.compile(rf"(?i)\s*$|\s*[,.!?¿;:)\n–—]|\s+(-|({own['next_word']})\b)"),
        re.compile(rf"(?i)(^|[,.!?;:(\n–—-]|\b({own['joint']}))\s*$"),
        re.compile(rf"(?i)^([^\w¿]|\b({own['joint']}|now|too)\b)*"),
    )


@dataclass(frozen=True)
class Residence:
    """A place as it was `typed`, with its `region`, or else the regions `near` to that name.

    Unless it is `lasting`, it holds for one question, as in "if I live in Texas, can I…?".
    """

    typed: str
    region: Region | None
    near: tuple[Region, ...] = ()
    lasting: bool = True


def is_nothing(word: str) -> bool:
    """Return whether it is a word such as "off", which clears a setting, in any language."""
    plain = unaccented(word)
    return any(patterns("other", code)["nothing"].fullmatch(plain) for code in MESSAGE_LANGUAGES)


def chosen_region(words: str) -> Residence | None:
    """Return what the words after /region ask for. With an empty `typed`, that is no region."""
    place = words.strip(" .!?\"'“”")
    if not place:
        return None
    region = parse_region(place) or _plainly_named(place)
    if not region and is_nothing(place):
        return Residence("", None)
    others = regions_called(place) if region else near_regions(place)
    return Residence(place, region, tuple(other for other in others if other != region))


def split_residence(text: str, language: str = ENGLISH) -> tuple[str, Residence | None]:
    """Return `text` without a statement such as "I live in Germany", and what that says."""
    known, plain = _patterns_of(language), unaccented(text)
    if (match := RESIDENT.search(text)) and (region := _plainly_named(match["place"])):
        lasting = bool(known.clause_start.search(plain, 0, match.start()))
        rest = _without(text, match.start(), match.end(), known) if lasting else text
        return rest, Residence(match["place"], region, lasting=lasting)
    if not (match := known.statement.search(plain)):
        return text, None
    start = match.start("rest")
    ends = [start + word.end() for word in re.finditer(r"[^\s,.)]+", match["rest"])]
    ends = [end for end in ends[:LONGEST_PLACE] if known.after_a_place.match(plain, end)]
    if not ends:
        return text, None
    named = ((end, _plainly_named(text[start:end])) for end in reversed(ends))
    end, region = next((pair for pair in named if pair[1]), (ends[0], None))
    place, rest = text[start:end], _without(text, match.start(), end, known)
    stands_alone = known.clause_start.search(plain, 0, match.start())
    if not (stands_alone and (match["lives"] or (region and not rest))):
        return text, Residence(place, region, lasting=False) if region else None
    near = () if region else tuple(near_regions(place))
    if region or near or not rest:
        return rest, Residence(place, region, near)
    return text, None


def _plainly_named(place: str) -> Region | None:
    """Return the region of a place in running text, where "CA" and "my" are no sure codes.

    In "Austin, Texas" and "Georgia, USA", the part that says most counts.
    """
    short = re.sub(r"(?i)^the |\W", "", place)
    if len(short) == 2 and not short.isupper() and short.lower() not in ("us", "uk", "eu"):
        return None
    if len(called := regions_called(short if len(short) == 2 else place)) == 1:
        return called[0]
    town, comma, area = place.rpartition(",")
    return _plainly_named(area.strip()) if comma and not regions_called(town) else None


def _without(text: str, start: int, end: int, known: ResidencePatterns) -> str:
    before = text[:start].rstrip(" ,;(–—-")
    before = "" if known.joint.fullmatch(before) else before
    return f"{before} {known.joint.sub('', text[end:], 1)}".strip()
