"""An answer that doesn't yet name its site or its source, and the reply that it becomes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from rapidfuzz import fuzz

from bot.conversation.targets import Target, subject_of
from bot.messages import Line, Part, Quote, Reply, plain, quotes_in
from bot.replies.sources import source_line, source_of
from bot.replies.unread import unread_fields, unread_lines
from bot.wording import because, risk_mark, say
from knowledge.api.verdicts import (
    CHILDREN,
    NEGATIONS,
    Answer,
    Policy,
    Risk,
    SellingVerdict,
    Verdict,
    tokens,
)
from knowledge.errors import Status

ALIKE = 96  # out of 100
MOST_QUOTES = 2
# "Is there an age limit?" and "is it for children?" share a verdict, but not a "no". And a policy's
# claim of safeguards is no "yes" to "is it secure?".
NO_PLAIN_ANSWER = (CHILDREN, "security")
SCREEN = 1150  # characters: one phone screen, with room for the terminal's hint on "more"


Headline = Callable[[str], str]


def headline_of(key: str, **values: object) -> Headline:
    """Return the wording under `key`, still open for its `{site}`."""
    return lambda site: say(key, site=site, **values)


@dataclass
class Draft:
    """An answer in the order of its reply: headline, `action`, `body`, `closing`, source.

    `headline` takes the name for its subject, and `opening` is a sentence to go before it. `more`
    waits until it is asked for. The first `essential` quotes are shown even if they overflow the
    screen.
    """

    headline: Headline
    risk: Risk | None = None
    reason: str = ""
    answer: Answer | None = None
    selling: SellingVerdict | None = None
    links: list[dict[str, str]] = field(default_factory=list)
    opening: str = ""
    action: list[Line] = field(default_factory=list)
    body: list[Part] = field(default_factory=list)
    more: list[Part] = field(default_factory=list)
    closing: list[Line] = field(default_factory=list)
    essential: int = 1
    most_quotes: int = MOST_QUOTES
    stand_ins: dict[Part, Line] = field(default_factory=dict)  # for a line whose quote must wait

    @classmethod
    def of(cls, verdict: Verdict, headline: Headline) -> "Draft":
        """Start the answer to a general question, with "Yes" or "No" where that can't mislead."""
        draft = cls(headline, verdict.risk, because(verdict), verdict.answer)
        question = verdict.question
        fits = question.form == "yes_no" and question.names_its_topic
        fits = fits and question.topic not in NO_PLAIN_ANSWER
        unsettled = verdict.partial and verdict.answer is Answer.NO
        if fits and verdict.answer is not Answer.NOT_STATED and not unsettled:
            draft.opening = say(f"answer.{verdict.answer}")
        return draft

    @property
    def quotes(self) -> list[Quote]:
        return list(quotes_in(self.body + self.more))

    def show(self, found: Iterable[Quote], most: int = 1, before: str = "") -> None:
        """Show the first `most` of `found`, passing over any that is shown already."""
        new = list(_unseen(found, self.body))[:most]
        self.more = [part for part in self.more if part not in new]
        self.body += [Line(before), *new] if before and new else new

    def keep(self, found: Iterable[Quote], most: int = 6, before: str = "") -> None:
        """Keep the first `most` of `found` for "more"."""
        new = list(_unseen(found, self.body + self.more))[:most]
        self.more += [Line(before), *new] if before and new else new

    def as_reply(
        self, intent: str, target: Target, policy: Policy, *, sourced: bool = True
    ) -> Reply:
        """Return the reply, moving to `more` what doesn't fit. Several may share one source."""
        headline = [risk_mark(self.risk), self.opening, self.headline(subject_of(target, policy))]
        top = [Line(" ".join(filter(None, headline)), strong=True)]
        top += [*unread_lines(policy), *self.action]
        bottom = list(self.closing)
        level = say(f"risk.level.{self.risk}") if self.risk else ""
        if sourced:
            source = source_line(target, policy)
            bottom.append(replace(source, text=f"{level} {source.text}".lstrip()))
        elif level:
            bottom.append(Line(level))
        self._fit(SCREEN - _length(top + bottom))
        return Reply(
            Status.ANSWERED,
            (*top, *self.body, *bottom),
            intent,
            target.site,
            answer=self.answer,
            sell=self.selling.status if self.selling else None,
            share_statement=self.selling.share_statement if self.selling else None,
            risk=self.risk,
            quotes=tuple(self.quotes),
            links=tuple(self.links),
            unread=unread_fields(policy),
            source=source_of(policy),
        )

    def _fit(self, room: int) -> None:
        """Move quotes from the end of the body to `more`, each with the line that introduces it.

        Of those that leave a stand-in, the longest go first.
        """
        while (shown := len(quotes_in(self.body))) > self.essential:
            if shown <= self.most_quotes and _length(self.body) <= room:
                return
            ends = [n for n, part in enumerate(self.body, 1) if isinstance(part, Quote)]
            replaceable = [n for n in ends[self.essential :] if self.body[n - 2] in self.stand_ins]
            end = max(replaceable, key=lambda n: len(plain(self.body[n - 1])), default=ends[-1])
            before = self.body[end - 2] if end > 1 else None
            introduced = isinstance(before, Line) and not before.url
            start = end - 2 if introduced else end - 1
            self.more[:0] = self.body[start:end]
            self.body[start:end] = filter(None, [self.stand_ins.get(self.body[start])])


def _length(parts: Iterable[Part]) -> int:
    return sum(len(plain(part)) + 2 for part in parts)


def _unseen(found: Iterable[Quote], known: list[Part]) -> Iterator[Quote]:
    """Policies repeat themselves, and a list's item may already stand in a longer quote."""
    seen = [f"{part.lead_in} {part.text}".casefold() for part in quotes_in(known)]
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
