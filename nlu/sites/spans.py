"""Which of a message's possible names count, and which of those it asks about."""

import re
from dataclasses import KW_ONLY, dataclass
from itertools import groupby, pairwise

from nlu.languages.en.grammar import ParsedMessage, SiteRole
from nlu.languages.en.vocabulary import vocabulary

UNKNOWN_WORDS = 3  # the most in a name that we don't know
COUNTS = re.compile(r"(under|over)?\d")  # "under-13s"
_NEW_CLAUSE = ("i", "im", "if", "and")


@dataclass(slots=True)
class Span:
    """`words[first:end]`, which is a mention if `accepted`, or if listed beside one."""

    first: int
    end: int
    _: KW_ONLY
    accepted: bool
    site: str | None = None
    url: str | None = None
    suggestions: tuple[str, ...] = ()
    weak: bool = False  # gives way to any surer mention


def accepted_spans(message: ParsedMessage, spans: list[Span]) -> list[Span]:
    """Return the accepted spans, and doubtful ones listed with them: "telegram or signal"."""
    lists = vocabulary()
    if any(span.accepted and not span.weak for span in spans):
        for span in spans:
            span.accepted &= not span.weak
    pairs = [
        (left, right) for left, right in pairwise(spans) if message.joined(left.end, right.first)
    ]
    for left, right in pairs:
        both_known = left.site and right.site and message.before(left.first) not in lists.subject
        if (left.accepted or both_known) and message.ends_item(right.end):
            right.accepted = True
    for left, right in reversed(pairs):
        if right.accepted and message.before(left.first) not in lists.determiner - {"both"}:
            left.accepted = True
    return [span for span in spans if span.accepted]


def with_unknown_items(message: ParsedMessage, spans: list[Span]) -> list[Span]:
    """Return the spans, and one for each other item of their list: "compare X and acme tools"."""
    lists = vocabulary()
    taken = {index for span in spans for index in range(span.first, span.end)}
    runs: list[Span] = []
    for index, word in enumerate(message.words):
        if index in taken or (word.key in lists.never_a_name and word.key not in lists.business):
            continue
        if runs and runs[-1].end == index and word.gap == " ":
            runs[-1].end += 1
        elif word.key not in lists.never_a_name and not COUNTS.match(word.key):
            runs.append(Span(index, index + 1, accepted=False))
    items = sorted([*spans, *runs], key=lambda span: span.first)
    if message.is_list:
        return [span for span in items if span.accepted or message.is_item(span.first, span.end)]
    pairs = [
        (left, right) for left, right in pairwise(items) if message.joined(left.end, right.first)
    ]
    for known, other in [*pairs, *((right, left) for left, right in reversed(pairs))]:
        opens_list = message.starts_list(min(known.first, other.first))
        if other.first == known.end and message.before(known.first) in lists.conjunction:
            opens_list = False  # the list has ended in "X and Y, curious"
        elif other.first < known.first:
            opens_list = message.before(other.first) in lists.before_a_name | {""} and opens_list
        if known.accepted and not other.accepted and opens_list:
            short = other.end - other.first <= UNKNOWN_WORDS
            other.accepted = short and message.is_item(other.first, other.end)
    return [span for span in items if span.accepted]


def with_roles(message: ParsedMessage, spans: list[Span]) -> list[tuple[Span, SiteRole]]:
    """Return the subjects and the recipients after them. Other companies stay in the text."""
    roles: list[SiteRole] = []
    for index, span in enumerate(spans):
        listed = index > 0 and message.joined(spans[index - 1].end, span.first)
        starts_clause = message.at(span.end) in vocabulary().finite
        own = message.role(span.first, span.end)
        roles.append(roles[-1] if listed and not starts_clause else own)
    parts = list(zip(spans, roles, strict=True))
    # Each sentence has its own subject, but an aside stands in only where no sentence has one.
    subjects: list[Span] = []
    for _, sentence in groupby(parts, lambda part: message.sentences[part[0].first]):
        subjects += _subjects(message, list(sentence))
    stand_ins = _stand_ins(message, parts)
    # In "I host on X. What can I see about attendees?", the unknown word is no site.
    are_guesses = not any(
        span.site or span.suggestions or message.follows_auxiliary(span.first) for span in subjects
    ) and all(message.typed(span.first, span.end).islower() for span in subjects)
    if not subjects or (are_guesses and any(span.site for span in stand_ins)):
        subjects = stand_ins
    start = subjects[0].first if subjects else 0
    chosen = {span.first for span in subjects}
    return [
        (span, SiteRole.SUBJECT if span.first in chosen else role)
        for span, role in parts
        if span.first in chosen
        or (span.first >= start and role is SiteRole.RECIPIENT)
        or (span.first >= start and span.url and role is not SiteRole.MEANS)
    ]


def _subjects(message: ParsedMessage, parts: list[tuple[Span, SiteRole]]) -> list[Span]:
    """Return the sites that one sentence asks about."""

    def playing(*roles: SiteRole) -> list[Span]:
        return [span for span, role in parts if role in roles]

    named = playing(SiteRole.SUBJECT, SiteRole.TOPIC)
    if any(message.follows_auxiliary(span.first) for span in playing(SiteRole.SUBJECT)):
        # "is X part of Y" asks about X alone, but "does X or maybe Y" about both.
        named = [
            span
            for span, role in parts
            if role is SiteRole.SUBJECT or (role is SiteRole.TOPIC and message.is_added(span.first))
        ]
    if not named or any(message.is_address(span.first) for span in named):
        return named
    # An address outranks a name, and "can X see my card on Y" is for Y's policy to answer.
    addresses, places = [], []
    for span, role in parts:
        between = message.words_between(named[0].first, span.first)
        if between is None or role in (SiteRole.RECIPIENT, SiteRole.MEANS) or span.url:
            continue
        sees = not between.isdisjoint(vocabulary().seeing) and between.isdisjoint(_NEW_CLAUSE)
        if message.is_address(span.first):
            addresses.append(span)
        elif role is SiteRole.PLACE and span.site and span.first > named[-1].first and sees:
            places.append(span)
    return addresses or places or named


def _stand_ins(message: ParsedMessage, parts: list[tuple[Span, SiteRole]]) -> list[Span]:
    """Return the sites named in passing that stand in for a subject: each clause's first."""
    asides = [span for span, role in parts if role in (SiteRole.PLACE, SiteRole.ASIDE)]
    asides = [span for span in asides if message.is_address(span.first)] or asides
    kept = asides[:1]
    for earlier, span in pairwise(asides):
        between = message.words_between(earlier.end - 1, span.first)
        if not between or not between.isdisjoint(vocabulary().conjunction):
            kept.append(span)
    return kept
