"""Words and quotes a route: a link, an address or a setting that a policy gives."""

import re
from dataclasses import replace

from bot.messages import Line, Quote
from bot.replies.quoting import quote
from bot.wording import say
from knowledge.api.actions import Route, Steps
from knowledge.api.verdicts import Policy

LONGEST_LABEL = 60
# A link's words that say nothing without their sentence, or only spell its address.
NO_NAME = re.compile(r"(?i)\W*((click|see|this|the|following|here|link|page)\b\W*)+|\S*[./@]\S+")
POINTS_BACK = re.compile(r"(?i)\b(here|to do (so|this))\b.*\.$")
SCRAP, REACH = 50, 8  # a passage of fewer characters needs an introduction, so many passages up


def step_lines(steps: Steps) -> list[Line]:
    """Return a line for each route, in the order in which to try them."""
    places = zip(("first", "second"), steps.routes, strict=False)
    return [_line(place, route) for place, route in places] or [Line(say("how_to.no_route"))]


def link_name(words: str) -> str:
    """Return a link's own words if they can be its label, and otherwise an empty string."""
    name = words.strip(" .,:;“”‘’\"'")
    return "" if len(name) > LONGEST_LABEL or NO_NAME.fullmatch(name) else name


def route_quote(policy: Policy, route: Route) -> Quote:
    """Return the words that give a route. A bare address brings the line that introduces it."""
    found, number = quote(policy, route.passage), route.passage.number
    if len(found.text) >= SCRAP or not 0 < number < len(policy.passages):
        return found
    earlier = [passage.sentence for passage in policy.passages[max(number - REACH, 0) : number]]
    is_beside = earlier[-1].segment == route.passage.sentence.segment
    if POINTS_BACK.search(found.text) and is_beside and earlier[-1].text != found.section:
        return replace(found, lead_in=earlier[-1].text)
    openings = (x.text for x in reversed(earlier) if x.text[-1] == ":" and len(x.text) >= SCRAP / 2)
    return replace(found, lead_in=found.lead_in or next(openings, ""))


def _line(place: str, route: Route) -> Line:
    if route.email:
        return Line(say(f"how_to.{place}.email", email=route.email))
    if not route.url:
        return Line(say(f"how_to.{place}.instructions"))
    label = link_name(route.label)
    key = f"how_to.{place}.named_link" if label else f"how_to.{place}.link"
    return Line(say(key, label=label), url=route.url)
