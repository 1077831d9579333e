"""An answer that doesn't yet name its site or its source, and the reply that it becomes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from rapidfuzz import fuzz

from bot.conversation.targets import Target, subject_of
from bot.messages import Line, Part, Quote, Reply, Source
from bot.wording import because, risk_mark, say
from knowledge.api.verdicts import NEGATIONS, Answer, Policy, Risk, SellingVerdict, Verdict, tokens
from knowledge.errors import Status

ALIKE = 96  # out of 100


@dataclass
class Draft:
    """`says` follows the site's name. `body` is shown, and `more` is kept until it is asked for."""

    says: str
    risk: Risk | None = None
    reason: str = ""
    answer: Answer | None = None
    selling: SellingVerdict | None = None
    links: list[dict[str, str]] = field(default_factory=list)
    cautious: bool = False  # a US notice that wasn't read could overturn this answer
    body: list[Part] = field(default_factory=list)
    more: list[Part] = field(default_factory=list)
    closing: list[Line] = field(default_factory=list)

    @classmethod
    def of(cls, verdict: Verdict, says: str) -> "Draft":
        return cls(says, verdict.risk, because(verdict), verdict.answer)

    @property
    def quotes(self) -> list[Quote]:
        return [part for part in self.body + self.more if isinstance(part, Quote)]

    def show(self, found: Iterable[Quote], most: int = 1, before: str = "") -> None:
        """Show the first `most` of `found`, passing over any that is shown already."""
        new = list(_unseen(found, self.body))[:most]
        self.more = [part for part in self.more if part not in new]
        self.body += [Line(before), *new] if before and new else new

    def keep(self, found: Iterable[Quote], most: int = 6) -> None:
        """Keep the first `most` of `found` for "more"."""
        self.more += list(_unseen(found, self.body + self.more))[:most]

    def as_reply(self, intent: str, target: Target, policy: Policy) -> Reply:
        """Return the reply without its lines on the source, which several answers may share."""
        headline = f"{subject_of(target, policy)} {self.says}"
        parts: list[Part] = [Line(headline, strong=True), *self.body]
        if self.risk:
            parts[0] = Line(f"{risk_mark(self.risk)} {headline}", strong=True)
            parts.append(Line(say("risk.line", level=self.risk, reason=self.reason)))
        parts += self.closing
        if self.cautious and policy.unread_supplements:
            parts.append(Line(say("source.unread"), url=policy.unread_supplements[0]))
        main, day = policy.main, policy.main.analysis.effective_date
        dated = day.isoformat() if day else None
        return Reply(
            Status.ANSWERED,
            tuple(parts),
            intent,
            target.site,
            answer=self.answer,
            sell=self.selling.status if self.selling else None,
            share_statement=self.selling.share_statement if self.selling else None,
            risk=self.risk,
            quotes=tuple(self.quotes),
            links=tuple(self.links),
            source=Source(main.url, main.fetched_at.isoformat(), dated, main.analysis.region),
        )


def _unseen(found: Iterable[Quote], known: list[Part]) -> Iterator[Quote]:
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
