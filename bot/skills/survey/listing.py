"""The sites that anyone may browse, each with its rating."""

from dataclasses import dataclass

from bot.conversation.targets import imported_names, readable
from bot.skills.report.summary import topic_title
from bot.skills.skill import Services
from bot.skills.survey.summary import UNSURE, outcome_of
from bot.wording import table
from knowledge.api.store import OVERALL, VerdictRow
from knowledge.api.verdicts import SELL, Answer, SaleStatus
from knowledge.cache import ExpiringCache
from knowledge.sites import NO_HOST

MOST_CAUGHT_UP = 20  # sites judged while someone waits
FRESH_SECONDS, TOPICS_KEPT = 5, 4  # so that reloading a page can't keep the database busy


@dataclass(frozen=True)
class ListedSite:
    """`selling` is one of the survey's OUTCOMES."""

    name: str
    rating: VerdictRow
    selling: str

    @property
    def address(self) -> str:
        """The site, unless it only stands for an imported service."""
        return "" if self.rating.site.endswith(NO_HOST) else self.rating.site

    @property
    def regions(self) -> list[str]:
        """Whom its policy was written for. Empty for anyone."""
        names = self.rating.region.split(", ") if self.rating.region else []
        return [table("source.regions").get(name, name) for name in names]


class PublicSites:
    """Lists what a public survey covers, and so never what only someone's question stored."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._rows = ExpiringCache[str, list[VerdictRow]](TOPICS_KEPT, FRESH_SECONDS)

    def sites(self, topic: str = "", outcome: str = "") -> list[ListedSite]:
        """Return every site, or those with one outcome on a topic."""
        services = self._services
        ratings, selling = self._on(OVERALL), {x.site: outcome_of(x) for x in self._on(SELL)}
        if topic:
            wanted = {row.site for row in self._on(topic) if outcome_of(row) == outcome}
            ratings = [row for row in ratings if row.site in wanted]
        names = {**services.directory.service_names, **imported_names(services.library.store)}
        return [
            ListedSite(names.get(row.site) or readable(row.site), row, selling[row.site])
            for row in ratings
            if row.site in selling
        ]

    def verdicts(self) -> dict[str, tuple[str, list[str]]]:
        """Return each topic with its title and the outcomes that it can have."""
        questions = self._services.interpreter.questions.for_a_report
        return {
            topic: (topic_title(question), [*(SaleStatus if topic == SELL else Answer), UNSURE])
            for topic, question in questions.items()
        }

    def _on(self, topic: str) -> list[VerdictRow]:
        rows, surveyor = self._rows.get(topic), self._services.surveyor
        if rows is None:
            if topic == OVERALL:
                surveyor.catch_up(public=True, most=MOST_CAUGHT_UP)
            rows = self._rows[topic] = surveyor.survey(topic, public=True).rows
        return rows
