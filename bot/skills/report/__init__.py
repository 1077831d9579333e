"""The report, GDPR coverage and comparison as replies, each with its page."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any
from urllib.parse import quote, urlencode

from bot.conversation.targets import Site, Target
from bot.messages import Line, Reply
from bot.replies.draft import Draft
from bot.replies.failures import failed
from bot.replies.html import as_file
from bot.replies.sources import source_lines
from bot.report import Report, Reporter, compare
from bot.skills.report.comparison import comparison_parts
from bot.skills.report.gdpr import answer_gdpr
from bot.skills.report.page import Column, comparison_page, report_page
from bot.skills.report.summary import answer_report
from bot.skills.skill import Job, TaskSkill, answer_each
from bot.wording import say
from knowledge.errors import ReadError, Status
from knowledge.policy import Policy

FEWEST_COMPARED, MOST_COMPARED = 2, 4
ANSWERS: dict[str, Callable[[Report], Draft]] = {"report": answer_report, "gdpr": answer_gdpr}


class Reporting:
    """`pages_url` is where the web pages are, if others can reach them."""

    def __init__(self, reporter: Reporter, pages_url: str = "") -> None:
        self._reporter, self._home = reporter, pages_url and f"{pages_url}/"

    def skills(self) -> dict[str, TaskSkill]:
        comparing = TaskSkill(self._compare, FEWEST_COMPARED, MOST_COMPARED, takes_list=True)
        return dict.fromkeys(ANSWERS, TaskSkill(self._report)) | {"compare": comparing}

    def _report(self, job: Job) -> Reply:
        report_on, home = cache(self._reporter.report), job.message.home or self._home
        reply = answer_each(job, lambda asked, policy: ANSWERS[asked.intent](report_on(policy)))
        for target, policy in zip(job.targets, job.found, strict=True):
            if isinstance(policy, ReadError):
                continue
            if len(job.targets) == 1:
                reply = replace(reply, report=_fields(report_on(policy)))
            if job.message.page == "link" and (link := _report_link(home, target)):
                reply = replace(reply, parts=(*reply.parts, Line(say("pages.report"), url=link)))
            elif job.message.page != "none":
                page = report_page(target, policy, report_on(policy), home)
                reply = replace(reply, files=(*reply.files, as_file(page, _name(target), "report")))
        return reply

    def _compare(self, job: Job) -> Reply:
        home = job.message.home or self._home
        columns = [self._column(job, home, *x) for x in zip(job.targets, job.found, strict=True)]
        comparison = compare([(column.name, column.report) for column in columns])
        parts = [*comparison_parts(comparison), *(part for x in columns for part in x.source)]
        errors = [x for x in job.found if isinstance(x, ReadError)]
        compared = len(columns) - len(errors) >= FEWEST_COMPARED
        status = Status.ANSWERED if compared else errors[0].status
        reply = Reply(status, tuple(parts), job.intent, job.targets[0].site)
        if job.message.page == "none" or not compared:
            return reply
        if job.message.page == "link" and (link := _comparison_link(home, job.targets)):
            return replace(reply, parts=(*parts, Line(say("pages.comparison"), url=link)))
        page = comparison_page(comparison, columns, home)
        return replace(reply, files=(as_file(page, "compare", *map(_name, job.targets)),))

    def _column(self, job: Job, home: str, target: Target, policy: Policy | ReadError) -> Column:
        if isinstance(policy, ReadError):
            why = failed(job.intent, target, policy, job.message).parts
            return Column(target.subject, None, [Line(part.text) for part in why], "")
        report, source = self._reporter.report(policy), source_lines(target, policy)
        return Column(target.subject, report, source, _report_link(home, target))


def _report_link(home: str, target: Target) -> str:
    """A file or an address is its giver's alone, so only a site's own policy has a link."""
    if not (home and isinstance(target, Site)):
        return ""
    return f"{home}report/{quote(target.site, safe=':')}"


def _comparison_link(home: str, targets: Sequence[Target]) -> str:
    if not all(_report_link(home, target) for target in targets):
        return ""
    return f"{home}compare?{urlencode([('site', x.site) for x in targets], safe=':')}"


def report_json(reply: Reply) -> dict[str, Any]:
    """The reply to /report as `fineprint report --json` prints it. Unread, it has no grade."""
    asked = reply.as_json()
    unread: dict[str, Any] = {
        "grade": None,
        "overall_risk": None,
        "topics": {},
        "risk": {},
        "gdpr": [],
    }
    shared = {name: asked[name] for name in ("status", "site", "sell", "links", "source", "text")}
    return unread | (reply.report or {}) | shared


def _fields(report: Report) -> dict[str, Any]:
    return {
        "grade": report.topics.grade,
        "overall_risk": report.risk,
        "topics": {name: bool(passages) for name, passages in report.topics.topics.items()},
        "risk": {category.category: category.risk for category in report.categories},
        "gdpr": [{"id": x.id, "name": x.name, "found": x.found} for x in report.gdpr],
    }


def _name(target: Target) -> str:
    return target.subject if isinstance(target, Site) else "policy"
