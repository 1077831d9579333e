"""Keeps each site's verdicts as rows, and says which sites a survey may list."""

import hashlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property

from bot.jobs.periodic import repeating
from bot.messages import Quote
from bot.replies.quoting import quote
from bot.storage import Store
from knowledge.api.store import OVERALL, Library, VerdictRow
from knowledge.api.verdicts import (
    Answer,
    Judge,
    Origin,
    Policy,
    SellingVerdict,
    Verdict,
    deciding_passage,
    rate,
    verdicts_version,
)
from knowledge.errors import Unwritable
from nlu.questions import QuestionParser
from nlu.sites.directory import Directory

AT_A_TIME, BUSY_PAUSE, IDLE_PAUSE = 5, 0.5, 30.0  # sites, and seconds between turns at them


@dataclass(frozen=True)
class Survey:
    """A row for each site covered. `waiting` counts the further ones that aren't judged yet."""

    rows: list[VerdictRow]
    waiting: int = 0


class Surveyor:
    """Safe to share between threads. It never fetches or parses a page.

    A `public` survey covers only imported and well-known sites, since any other is stored only
    because someone asked about it, or because the operator wanted it for themselves.
    """

    def __init__(
        self, library: Library[Store], judge: Judge, parser: QuestionParser, directory: Directory
    ) -> None:
        self._library, self._judge, self._parser = library, judge, parser
        self._directory, self._rows = directory, library.store.verdicts

    def survey(self, topic: str, *, public: bool) -> Survey:
        """Return the stored rows on a topic of the report, or on OVERALL for the ratings."""
        rows = self._rows.on(topic, self.stamp)
        if public:
            rows = [row for row in rows if row.imported or row.site in self._directory.sites]
        return Survey(rows, len(self.lacking(public=public)))

    def lacking(self, *, public: bool) -> list[str]:
        """Return the stored sites whose rows are missing or out of date."""
        return [
            site
            for site, imported in self._rows.lacking(self.stamp).items()
            if not public or imported or site in self._directory.sites
        ]

    def catch_up(self, *, public: bool, most: int) -> int:
        """Write the rows of up to `most` analysed sites that lack them, and return how many."""
        done = 0
        for site in self.lacking(public=public):
            try:
                done += self.update(site)
            except Unwritable:  # the rows that are stored can still be listed
                break
            if done == most:
                break
        return done

    def update(self, site: str) -> bool:
        """Write a site's rows. Return False if it awaits analysis, or changed meanwhile."""
        store = self._library.store
        stored = store.stored_site(site)
        policy = self._library.cached_site(site, offline=True)
        if not policy:
            return False
        rows = list(self._rows_of(policy))
        with store.transaction():
            if store.stored_site(site) != stored:
                return False
            self._rows.save(site, rows, self.stamp)
        return True

    def _rows_of(self, policy: Policy) -> Iterator[VerdictRow]:
        for question in self._parser.for_a_report.values():
            if self._judge.can_decide(policy, question):
                yield row_of(policy, self._judge.decide(policy, question))
        rating = rate(policy)
        best = next(iter(rating.worries + rating.promises), None)
        said = quote(policy, best.passage) if best else None
        yield _about(policy, OVERALL, rating.risk, said)._replace(
            score=rating.score, sure=not policy.unread
        )

    @cached_property
    def stamp(self) -> str:
        """Names the rules and practices in force. Rows with another stamp are out of date."""
        practices = "".join(x.model_dump_json() for x in self._parser.practices.values())
        return hashlib.sha256(f"{verdicts_version()}{practices}".encode()).hexdigest()[:12]


def keeping_up(surveyor: Surveyor) -> AbstractContextManager[None]:
    """Return a block during which the rows that a public survey needs are written in advance."""

    def step() -> float:
        return BUSY_PAUSE if surveyor.catch_up(public=True, most=AT_A_TIME) else IDLE_PAUSE

    return repeating("store verdicts for surveys", step, IDLE_PAUSE)


def row_of(policy: Policy, verdict: Verdict) -> VerdictRow:
    passage = deciding_passage(verdict)
    said = quote(policy, passage) if passage else None
    sure = verdict.answer is Answer.YES or not verdict.partial
    row = _about(policy, verdict.topic, verdict.risk, said)._replace(answer=verdict.answer)
    if isinstance(verdict, SellingVerdict):
        sure = sure and not (verdict.unclear or verdict.doubted)
        row = row._replace(sell=verdict.status)
    return row._replace(sure=sure)


def _about(policy: Policy, topic: str, risk: str, said: Quote | None) -> VerdictRow:
    assert policy.site
    return VerdictRow(
        policy.site,
        topic,
        answer=None,
        sell=None,
        risk=risk,
        score=None,
        sure=True,
        quote=f"{said.lead_in} {said.text}".strip() if said else None,
        url=said.url if said else policy.main.url,
        region=policy.region_label,
        fetched_at=(policy.main.archived_at or policy.main.fetched_at).isoformat(),
        recorded=policy.main.origin is Origin.IMPORTED,
    )
