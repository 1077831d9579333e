"""Finds where someone says that they live. Nothing else is ever taken for their region."""

import re
from dataclasses import dataclass

from knowledge.regions import Region, near_regions, parse_region, regions_called

AM = r"(?:i\W?m|i am|we\W?re|we are)"
LIVES = (
    rf"(?:i|we) (?:now |currently )?(?:live|reside) in|{AM} (?:living|based|resident|located) in"
    rf"|(?:{AM}|as) a resident of|(?:i|we)(?:\W?ve| have)? moved to|my (?:region|country) is"
    r"|(?:set|change) my (?:region|country) to"
    r"|(?:ich (?:wohne|lebe)|wir (?:wohnen|leben)) in"
    r"|(?:j\W?habite|je (?:vis|réside)|nous (?:habitons|vivons)) (?:en|aux?|à)"
    r"|(?:yo |io )?(?:vivo|vivimos|resido|abito|viviamo) (?:en|in|negli|nei|nel)"
)
STATEMENT = re.compile(rf"(?i)\b(?:(?P<lives>{LIVES})|{AM} (?:in|from)) (?P<rest>[^!?;:\n]+)")
RESIDENT = re.compile(rf"(?i)\b(?:{AM}|as) an? (?P<place>[\w. ]{{2,30}}?) resident\b")
# What may follow a place. Otherwise "Jersey City" would pass for Jersey.
AFTER_A_PLACE = re.compile(
    r"(?i)\s*$|\s*[,.!?;:)\n–—]|\s+(-|(and|but|so|now|btw|too|und|et|y|e|do|does|did|is|are|can"
    r"|could|will|would|should|how|what|who|which|where|when|why)\b)"
)
# Inside another clause it is supposed or asked about: "does it know that I live in France?"
CLAUSE_START = re.compile(
    r"(?i)(^|[,.!?;:(\n–—-]|\b(and|but|so|because|since|hi|hey|hello|ok|btw|fyi|the way))\s*$"
)
JOINT = re.compile(r"(?i)^(\W|\b(and|but|so|now|btw|too|hi|hey|hello|ok|by the way|und|et|y|e)\b)*")
NOWHERE = re.compile(r"(?i)off|none|clear|reset|remove|unset|delete|default|forget")
LONGEST_PLACE = 6  # words


@dataclass(frozen=True)
class Residence:
    """A place as it was `typed`, with its `region`, or else the regions `near` to that name.

    Unless it is `lasting`, it holds for one question, as in "if I live in Texas, can I…?".
    """

    typed: str
    region: Region | None
    near: tuple[Region, ...] = ()
    lasting: bool = True


def chosen_region(words: str) -> Residence | None:
    """Return what the words after /region ask for. With an empty `typed`, that is no region."""
    place = words.strip(" .!?\"'“”")
    if not place:
        return None
    if NOWHERE.fullmatch(place):
        return Residence("", None)
    region = parse_region(place) or _plainly_named(place)
    others = regions_called(place) if region else near_regions(place)
    return Residence(place, region, tuple(other for other in others if other != region))


def split_residence(text: str) -> tuple[str, Residence | None]:
    """Return `text` without a statement such as "I live in Germany", and what that says."""
    if (match := RESIDENT.search(text)) and (region := _plainly_named(match["place"])):
        lasting = bool(CLAUSE_START.search(text, 0, match.start()))
        rest = _without(text, match.start(), match.end()) if lasting else text
        return rest, Residence(match["place"], region, lasting=lasting)
    if not (match := STATEMENT.search(text)):
        return text, None
    start = match.start("rest")
    ends = [start + word.end() for word in re.finditer(r"[^\s,.)]+", match["rest"])]
    ends = [end for end in ends[:LONGEST_PLACE] if AFTER_A_PLACE.match(text, end)]
    if not ends:
        return text, None
    named = ((end, _plainly_named(text[start:end])) for end in reversed(ends))
    end, region = next((pair for pair in named if pair[1]), (ends[0], None))
    place, rest = text[start:end], _without(text, match.start(), end)
    stands_alone = CLAUSE_START.search(text, 0, match.start())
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


def _without(text: str, start: int, end: int) -> str:
    before = text[:start].rstrip(" ,;(–—-")
    before = "" if JOINT.fullmatch(before) else before
    return f"{before} {JOINT.sub('', text[end:], 1)}".strip()
