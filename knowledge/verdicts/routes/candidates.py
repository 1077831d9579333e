"""Every link, address and instruction in a policy that might be a route, with its surroundings."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from knowledge.analysis.opt_outs.addresses import addresses_in, link_target
from knowledge.analysis.stances import Stance
from knowledge.document.formats.html.markup import SCRAMBLED_LINK
from knowledge.document.sentences import Kind
from knowledge.policy import Passage
from knowledge.sites import brand, site_of, without_fragment
from knowledge.verdicts.routes.cues import CUES, RIGHTS, cues_in
from knowledge.verdicts.routes.emails import disguised_emails, usable

SCRIPT = re.compile(r"[{}]|\\u00|%20.*%20.*%20")  # some pages leak their code into their text
TERMS = re.compile(r"(?i)\bterms\b|\bagreement\b|\bcookie")  # such a link is never a route
SCRAP, REACH = 70, 8  # a passage of fewer characters leans on a longer one, so many passages up
WORTH: dict[str, float] = {Stance.YES: 1.0, Stance.ASIDE: 0.6}
LIKELY = 0.4
SECTIONS = 3  # a page that is linked by this many anchors is the policy itself

Grants = Mapping[str, Mapping[int, float]]


@dataclass(frozen=True)
class Route:
    """A way to act that a passage gives: a `url`, an `email`, or with neither its instructions.

    `label` is the link's or the address's own words in the passage.
    """

    passage: Passage
    url: str = ""
    email: str = ""
    label: str = ""

    @property
    def address(self) -> str:
        return self.url or self.email

    @property
    def owner(self) -> str:
        """The name in its address's domain: "shop" for privacy@mail.shop.example."""
        host = self.email.partition("@")[2] or site_of(self.url) or ""
        return brand(host) if host else ""


@dataclass(frozen=True)
class PossibleRoutes:
    """A policy's possible routes.

    `before` has the words that lead up to each passage, by its number. `uses` counts how often
    each address is given, and `mentions` how many passages name each address's owner. `grants`
    has, for each right, the chance that a passage grants it. `cues` remembers its answers.
    """

    routes: list[Route]
    passages: Sequence[Passage]
    before: Mapping[int, str]
    uses: Counter[str]
    mentions: Counter[str]
    grants: Grants
    cues: Callable[[str], frozenset[str]] = field(default_factory=lambda: cache(cues_in))

    @cached_property
    def addressed(self) -> frozenset[int]:
        """The numbers of the passages that give an address."""
        return frozenset(route.passage.number for route in self.routes if route.address)

    @cached_property
    def emails(self) -> int:
        """How many different email addresses there are."""
        return len({route.email.casefold() for route in self.routes if route.email})

    @cached_property
    def most_mentions(self) -> int:
        return max(self.mentions.values(), default=0)

    def granting(self, right: str) -> list[int]:
        """Return the numbers of the passages that probably grant a right, in order."""
        return sorted(number for number, chance in self.grants[right].items() if chance >= LIKELY)


def candidates_in(
    passages: Sequence[Passage], bases: Mapping[str, str], grants: Grants
) -> PossibleRoutes:
    """Return the possible routes. `bases` says where each document's links start from."""
    routes, before = [], {}
    for passage in passages:
        text = passage.sentence.text
        if SCRIPT.search(text):
            continue
        found = routes_in(passage, bases[passage.url])
        on_a_right = _on_a_right(text)
        if not (found or on_a_right):
            continue
        lead = before[passage.number] = _leading_up(passages, passage)
        asks = on_a_right or _on_a_right(lead) or _invites(f"{lead} {text}")
        found = [
            route for route in found if route.email or (asks and not TERMS.search(route.label))
        ]
        routes += found
        if (
            on_a_right
            and passage.sentence.kind is not Kind.HEADING
            and _instructs(f"{passage.sentence.lead_in} {text}")
        ):
            routes.append(Route(passage))
    routes = _leading_elsewhere(routes)
    owners = {route.owner for route in routes if route.address}
    texts = [passage.sentence.text.casefold().replace(" ", "") for passage in passages]
    mentions = Counter({owner: sum(owner in text for text in texts) for owner in owners})
    uses = Counter(route.address.casefold() for route in routes if route.address)
    return PossibleRoutes(routes, passages, before, uses, mentions, grants)


def granted(stances: Iterable[tuple[int, str, float]]) -> dict[int, float]:
    """Return the chance that each passage grants a right, from its stances on that practice."""
    chances: dict[int, float] = defaultdict(float)
    for number, stance, probability in stances:
        chances[number] += WORTH.get(stance, 0) * probability
    return dict(chances)


def routes_in(passage: Passage, base: str) -> list[Route]:
    """Return the links and email addresses that a passage gives."""
    return list(dict.fromkeys(_addressed(passage, base)))


def _leading_elsewhere(routes: list[Route]) -> list[Route]:
    """Leave out links to the policy's own sections, which a saved copy has as whole addresses."""
    anchors = Counter(map(without_fragment, {route.url for route in routes if "#" in route.url}))
    return [x for x in routes if "#" not in x.url or anchors[without_fragment(x.url)] < SECTIONS]


def _on_a_right(text: str) -> bool:
    lower = text.lower()
    return any(cue.search(lower) for cue in (*RIGHTS.values(), CUES["all_rights"]))


def _instructs(text: str) -> bool:
    named = cues_in(text)
    return "offer" in named and not named.isdisjoint(("setting", "post", "contact", "account"))


def _invites(text: str) -> bool:
    return any(CUES[name].search(text.lower()) for name in ("contact", "questions", "form"))


def _addressed(passage: Passage, base: str) -> Iterator[Route]:
    for span in addresses_in(passage.sentence):
        url = link_target(span.href, base) or ""
        # What the reader sees comes first: the link behind it is often stale, or lacks "mailto:".
        target = (url or span.href).removeprefix("mailto:").partition("?")[0]
        if email := usable(span.label.strip(".,()")) or usable(target):
            yield Route(passage, email=email, label=span.label)
        elif url.startswith("http") and SCRAMBLED_LINK not in url:
            yield Route(passage, url=url, label=span.label)
    for written, email in disguised_emails(passage.sentence.text):
        yield Route(passage, email=email, label=written)


def _leading_up(passages: Sequence[Passage], passage: Passage) -> str:
    """Return the words that say what a passage is for: "To do so…" or an address needs them."""
    sentence = passage.sentence
    if sentence.lead_in and len(sentence.lead_in) > SCRAP / 2:
        return sentence.lead_in
    earlier = [x.sentence.text for x in passages[max(passage.number - REACH, 0) : passage.number]]
    if len(sentence.text) < SCRAP:
        start = max((n for n, text in enumerate(earlier) if len(text) >= SCRAP), default=0)
        return " ".join(earlier[start:])
    return " ".join(earlier[-1:])
