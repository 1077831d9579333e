"""A skill's draft, or a failure to read, as a whole reply: headline, quotes, risk and source."""

from datetime import UTC, datetime
from urllib.parse import unquote

from bot.messages import Line, Reply, Source
from bot.skills.draft import Draft, Part
from bot.targets import Site, Target
from bot.wording import say, spelt, table
from knowledge.acquire.links import same_owner
from knowledge.acquire.sites import site_of
from knowledge.errors import ReadError, Status
from knowledge.policy import Policy


def answered(intent: str, target: Target, policy: Policy, draft: Draft) -> Reply:
    """The source comes apart, from `source_lines`, as several answers may share one."""
    subject = policy.site or target.subject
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


def source_lines(target: Target, policy: Policy) -> list[Line]:
    """Whose policy was read, from where and when."""
    main, lines = policy.main, []
    name = f"“{main.analysis.name}”" if main.analysis.name else say("source.policy")
    if main.analysis.region:
        name = say("source.region", name=name, region=main.analysis.region)
    if main.analysis.effective_date:
        name = say("source.dated", name=name, day=spelt(main.analysis.effective_date))
    day = main.fetched_at.date()
    when = say("source.today" if day == datetime.now(UTC).date() else "source.on", day=spelt(day))
    if isinstance(target, Site) and policy.site != target.site:
        lines.append(Line(say("source.parent", site=target.site, parent=policy.site)))
    if target.site and main.base and not same_owner(main.base, target.site):
        lines.append(Line(say("source.elsewhere", site=target.site, host=site_of(main.base))))
    for number, document in enumerate(policy.documents):
        file = (
            unquote(document.url.removeprefix("file:")) if document.url.startswith("file:") else ""
        )
        key = ("also" if number else "main") + ("_file" if file else "")
        text = say(f"source.{key}", name=name, when=when, file=file)
        lines.append(Line(text, url="" if file else document.url))
    return lines


def failed(intent: str, target: Target, error: ReadError) -> Reply:
    if error.status is Status.NOT_CACHED:
        lines = [Line(say("failure.not_cached", what=target.what))]
    else:
        steps = table("failure.site") | table(f"failure.{target.kind}")
        lines = [
            Line(say("failure.says", what=target.what, cause=error.cause), strong=True),
            Line(f"{say('failure.no_verdict')} {steps.get('any') or steps[error.status]}"),
        ]
    return Reply(error.status, tuple(lines), intent, target.site)


def remark(key: str, intent: str, status: Status = Status.ANSWERED, **values: object) -> Reply:
    """A reply that reads no policy."""
    return Reply(status, (Line(say(key, **values)),), intent)
