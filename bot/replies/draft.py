"""What a skill returns: an answer that doesn't yet name its site or its source."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rapidfuzz import fuzz

from bot.conversation.targets import Target, subject_of
from bot.messages import Line, Part, Quote, Reply, Source
from bot.wording import say
from knowledge.errors import Status
from knowledge.models.tokens import NEGATIONS, tokens
from knowledge.policy import Policy
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk

ALIKE = 96  # out of 100


@dataclass
class Draft:
    """`says` follows the site's name. `body` is shown, and `more` is kept until it is asked for."""

    says: str
    risk: Risk | None = None
    reason: str = ""
    answer: Answer | None = None
    sell: str | None = None
    share_statement: dict[str, str] | None = None
    body: list[Part] = field(default_factory=list)
    more: list[Part] = field(default_factory=list)
    closing: list[Line] = field(default_factory=list)
    links: list[dict[str, str]] = field(default_factory=list)
    cautious: bool = False  # a US notice that wasn't read could overturn this answer

    @property
    def quotes(self) -> list[Quote]:
        return [part for part in self.body + self.more if isinstance(part, Quote)]

    def show(self, found: Iterable[Quote], most: int = 1, before: str = "") -> None:
        """Show the first `most` of `found`, passing over any that is shown already."""
        new = list(_new(found, self.body))[:most]
        self.more = [part for part in self.more if part not in new]
        self.body += [Line(before), *new] if before and new else new

    def keep(self, found: Iterable[Quote], most: int = 6) -> None:
        self.more += list(_new(found, self.body + self.more))[:most]


def _new(found: Iterable[Quote], known: list[Part]) -> Iterable[Quote]:
    """Policies repeat themselves, and a list's item may already stand in a longer quote."""
    seen = [f"{part.lead_in} {part.text}".casefold() for part in known if isinstance(part, Quote)]
    for quote in found:
        lead_in, text = quote.lead_in.casefold(), quote.text.casefold()
        whole = f"{lead_in} {text}"
        within = any(text in words and (lead_in in words or len(text) > 60) for words in seen)
        if not within and not any(_alike(whole, words) for words in seen):
            seen.append(whole)
            yield quote


def _alike(one: str, other: str) -> bool:
    """Whether they differ in a word or two, none of which could change the answer."""
    if not fuzz.ratio(one, other, score_cutoff=ALIKE):
        return False
    return not any(x in NEGATIONS or x.isdigit() for x in set(tokens(one)) ^ set(tokens(other)))


def answered(intent: str, target: Target, policy: Policy, draft: Draft) -> Reply:
    """The source comes apart, from `source_lines`, as several answers may share one."""
    subject = subject_of(target, policy)
    mark = f"{say(f'risk.marks.{draft.risk}')} " if draft.risk else ""
    parts: list[Part] = [Line(f"{mark}{subject} {draft.says}", strong=True), *draft.body]
    if draft.risk:
        parts.append(Line(say("risk.line", level=draft.risk, reason=draft.reason)))
    parts += draft.closing
    if draft.cautious and policy.unread_supplements:
        parts.append(Line(say("source.unread"), url=policy.unread_supplements[0]))
    main, day = policy.main, policy.main.analysis.effective_date
    return Reply(
        Status.ANSWERED,
        tuple(parts),
        intent,
        target.site,
        draft.answer,
        draft.sell,
        draft.share_statement,
        draft.risk,
        tuple(draft.quotes),
        tuple(draft.links),
        Source(
            main.url,
            main.fetched_at.isoformat(),
            day.isoformat() if day else None,
            main.analysis.region,
        ),
    )
