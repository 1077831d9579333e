"""One question across sites: all that are stored, or those that the asker names."""

from collections.abc import Sequence
from dataclasses import replace

from bot.conversation.regions import region_names
from bot.conversation.targets import Site, Target, with_name
from bot.messages import Attachment, Line, Message, Part, Reply, quotes_in, remark
from bot.replies.failures import failed
from bot.replies.quoting import quote
from bot.replies.sources import archive_caveat
from bot.replies.unread import unread_briefly
from bot.skills.question import word
from bot.skills.report.summary import topic_title
from bot.skills.skill import Services, Skill, Turn
from bot.skills.survey.summary import asked_for, counts
from bot.skills.survey.table import as_spreadsheet
from bot.surveyor import row_of
from bot.wording import say
from knowledge.api.store import VerdictRow
from knowledge.api.verdicts import Policy, Question, deciding_passage
from knowledge.errors import ReadError, Status
from nlu.request import Request

INTENT = "survey"
MOST_NAMED = 10
SHOWN, KEPT = 2, 9  # sites whose quotes are on the first screen, and behind "more"
MOST_CAUGHT_UP = 100  # sites judged while someone waits; `serve` does the rest in the background


def _all_sites(turn: Turn) -> Reply:
    services, public = turn.services, not turn.message.in_terminal
    question = _question(turn)
    if not question:
        return remark("survey.which_topic", INTENT)
    if not turn.message.preview:
        services.surveyor.catch_up(public=public, most=MOST_CAUGHT_UP)
    survey = services.surveyor.survey(question.topic, public=public)
    notes = [say("survey.waiting", count=survey.waiting)] if survey.waiting else []
    notes.append(say("survey.public" if public else "survey.stored"))
    if not survey.rows:
        return Reply(Status.ANSWERED, (Line(" ".join([say("survey.none"), *notes])),), INTENT)
    negated = "negated" in turn.request.options
    entries = [
        _entry(turn, _site(turn, row.site), policy, question)
        for row in asked_for(survey.rows, negated=negated)[: SHOWN + KEPT]
        if (policy := services.library.cached_site(row.site, offline=True))
    ]
    # A follow-up such as "and example.com?" then asks the same about that site.
    turn.conversation.request, turn.conversation.targets = Request([question]), []
    turn.conversation.pages_shown = 0
    return _reply(turn, question, survey.rows, entries, [Line(" ".join(notes))])


def _these_sites(turn: Turn) -> Reply:
    question = _question(turn)
    if not question:
        return remark("survey.which_topic", INTENT)
    read: dict[str, tuple[Target, Policy]] = {}
    rows, notes = [], list[Part]()
    for target, policy in turn.loaded:
        if isinstance(policy, ReadError):
            notes.append(failed(INTENT, target, policy, turn.message).parts[0])
        elif not (policy.site and target.site):
            notes.append(Line(say("survey.own_copy")))
        elif not turn.services.judge.can_decide(policy, question):
            notes.append(Line(say("policy_language.not_checked.site", site=target.subject)))
        else:
            read[target.site] = target, policy
            row = row_of(policy, turn.services.judge.decide(policy, question))
            rows.append(row._replace(site=target.site))
    if not rows:
        errors = [x.status for x in turn.policies if isinstance(x, ReadError)]
        unchecked = any(
            isinstance(policy, Policy) and policy.site and target.site
            for target, policy in turn.loaded
        )
        otherwise = Status.UNSUPPORTED_LANGUAGE if unchecked else Status.NEEDS_SITE
        return Reply(errors[0] if errors else otherwise, tuple(notes), INTENT)
    first = asked_for(rows, negated="negated" in turn.request.options)
    ordered = dict.fromkeys(row.site for row in [*first, *rows])
    entries = [_entry(turn, *read[site], question) for site in ordered]
    return _reply(turn, question, rows, entries, list(dict.fromkeys(notes)))


def _question(turn: Turn) -> Question | None:
    return turn.services.interpreter.questions.for_a_report.get(turn.request.about)


def _site(turn: Turn, site: str) -> Target:
    return with_name(Site(site), turn.services.directory, turn.store)


def _entry(turn: Turn, target: Target, policy: Policy, question: Question) -> list[Part]:
    """Return the headline that the site's own answer has, with its caveats and best quote."""
    verdict = turn.services.judge.decide(policy, question)
    reply = replace(word(policy, verdict), opening="").as_reply(INTENT, target, policy)
    sentences = [reply.parts[0].text, unread_briefly(policy), *archive_caveat(policy)]
    if policy.regions:
        sentences.append(say("region.source.edition", regions=region_names(policy.regions)))
    headline = Line(" ".join(filter(None, sentences)))
    if passage := deciding_passage(verdict):
        return [headline, quote(policy, passage)]
    return [replace(headline, url=policy.main.base)]


def _reply(
    turn: Turn,
    question: Question,
    rows: Sequence[VerdictRow],
    entries: Sequence[list[Part]],
    notes: Sequence[Part],
) -> Reply:
    options = turn.request.options
    title = say("survey.title", title=topic_title(question), count=len(rows))
    parts: list[Part] = [Line(say("survey.wider"))] if "narrower" in options else []
    parts += [
        Line(title, strong=True),
        counts(rows, lambda site: _site(turn, site).subject, negated="negated" in options),
        *(part for entry in entries[:SHOWN] for part in entry),
        *notes,
    ]
    turn.conversation.more = [part for entry in entries[SHOWN:] for part in entry]
    if any(row.recorded for row in rows):
        parts.append(Line(say("survey.credit")))
    files = []
    if "csv" in options:
        files.append(Attachment(f"survey-{question.topic}.csv", as_spreadsheet(rows)))
    elif len(rows) > len(entries):
        parts.append(Line(say("survey.csv", topic=question.topic)))
    return Reply(Status.ANSWERED, tuple(parts), INTENT, quotes=quotes_in(parts), files=tuple(files))


def _must_catch_up(services: Services, message: Message, request: Request) -> bool:
    return not message.preview and bool(services.surveyor.lacking(public=not message.in_terminal))


SURVEYS = (
    Skill([INTENT], _all_sites, slow=_must_catch_up),
    Skill(["survey_these"], _these_sites, fewest_sites=2, most_sites=MOST_NAMED),
)
