"""/report, GDPR coverage and /compare, each with its page.

The facts come from knowledge/verdicts/report.py and ranking.py.
"""

from dataclasses import replace
from functools import cache, partial
from typing import Any
from urllib.parse import urlencode

from bot.conversation.targets import Site, Target, readable
from bot.messages import Line, Reply
from bot.replies.failures import failed
from bot.replies.html import as_file
from bot.replies.quoting import quote as quote_of
from bot.replies.sources import source_line
from bot.skills.report.comparison import Column, comparison_parts
from bot.skills.report.gdpr import word_gdpr
from bot.skills.report.page import comparison_page, pages_of, policy_page, report_page
from bot.skills.report.summary import word_reasons, word_report
from bot.skills.skill import MOST_SITES, Services, Skill, Turn, answer_each
from bot.wording import say
from knowledge.api.verdicts import Policy, Report, build_report
from knowledge.errors import ReadError, Status

WORDINGS = {"report": word_report, "gdpr": word_gdpr}


def report_on(services: Services, policy: Policy) -> Report:
    questions = services.interpreter.questions.for_a_report
    return build_report(policy, services.judge, questions, services.grade_weights)


def report_json(reply: Reply) -> dict[str, Any]:
    """Return the reply to /report as `fineprint report --json` prints it."""
    fields = reply.as_json()
    names = ("status", "site", "sell", "links", "source", "unread", "text")
    shared = {name: fields[name] for name in names}
    empty: dict[str, Any] = {
        "grade": None,
        "overall_risk": None,
        "risk_score": None,
        "reasons": [],
        "topics": {},
        "risk": {},
        "gdpr": [],
        "not_checked": [],
    }
    return (reply.report or empty) | shared


def _report(turn: Turn) -> Reply:
    report = cache(partial(report_on, turn.services))
    wordings = WORDINGS | {"report": word_reasons} if turn.request.explain else WORDINGS
    reply = answer_each(turn, lambda policy, question: wordings[question.intent](report(policy)))
    for target, policy in turn.loaded:
        if isinstance(policy, ReadError):
            continue
        if len(turn.targets) == 1:
            reply = replace(reply, report=_fields(report(policy)))
        pages = pages_of(turn, target)
        if turn.message.page == "link" and pages:
            section = "#gdpr" if turn.request.intent == "gdpr" else ""
            reply = reply.followed_by(Line(say("pages.report"), url=pages.url("report") + section))
        elif turn.message.page != "none":
            page = policy_page if turn.message.page == "text" else report_page
            file = as_file(page(turn, target, report(policy)), _name(target), "report")
            reply = replace(reply, files=(*reply.files, file))
    return reply


def _compare(turn: Turn) -> Reply:
    columns = [_column(turn, target, policy) for target, policy in turn.loaded]
    parts = [
        *comparison_parts(columns, turn.request.about),
        *(line for column in columns for line in column.source),
    ]
    reply = Reply(Status.ANSWERED, tuple(parts), turn.request.intent, turn.targets[0].site)
    errors = [policy for policy in turn.policies if isinstance(policy, ReadError)]
    if len(columns) - len(errors) < COMPARE.fewest_sites:
        return replace(reply, status=errors[0].status)
    if turn.message.page == "none":
        return reply
    if turn.message.page == "link" and all(column.pages for column in columns):
        fields = [("site", target.site) for target in turn.targets]
        query = urlencode([*fields, ("region", turn.region)] if turn.region else fields, safe=":")
        return reply.followed_by(Line(say("pages.comparison"), url=f"{turn.home}compare?{query}"))
    page = comparison_page(turn, columns)
    return replace(reply, files=(as_file(page, "compare", *map(_name, turn.targets)),))


def _column(turn: Turn, target: Target, policy: Policy | ReadError) -> Column:
    if isinstance(policy, ReadError):
        why = failed(turn.request.intent, target, policy, turn.message).parts
        return Column(target.subject, None, [Line(part.text) for part in why])
    report = report_on(turn.services, policy)
    return Column(target.subject, report, [source_line(target, policy)], pages_of(turn, target))


def _fields(report: Report) -> dict[str, Any]:
    topics = report.coverage.topics if report.coverage else {}
    return {
        "grade": report.coverage.grade if report.coverage else None,
        "overall_risk": report.rating.risk,
        "risk_score": report.rating.score,
        "reasons": [
            {"factor": x.name, "points": x.points, "quote": quote_of(report.policy, x.passage).text}
            for x in report.rating.worries + report.rating.promises
        ],
        "topics": {name: bool(passages) for name, passages in topics.items()},
        "risk": {category.category: category.risk for category in report.categories},
        "gdpr": [
            {"id": x.concept.id, "name": x.concept.name, "found": x.found} for x in report.gdpr
        ],
        "not_checked": [] if report.coverage else ["grade", "topics", "gdpr"],
    }


def _name(target: Target) -> str:
    return readable(target.site) if isinstance(target, Site) else "policy"


REPORT = Skill(list(WORDINGS), _report, fewest_sites=1, most_sites=MOST_SITES)
COMPARE = Skill(["compare"], _compare, fewest_sites=2, most_sites=4)
