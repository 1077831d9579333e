"""A skill's draft, or a failure to read, as a whole reply: headline, quotes, risk and source."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import unquote

from bot.messages import Line, Message, Reply, Source
from bot.skills.draft import Draft, Part
from bot.targets import Address, OwnCopy, Site, Target, subject_of
from bot.wording import say, spelt, table
from knowledge.acquire.leads.owners import same_owner
from knowledge.acquire.sites import site_of
from knowledge.errors import Busy, ReadError, Status
from knowledge.policy import NO_HOST, AnalysedDocument, Origin, Policy

AGES = {"years": 365.25, "months": 30.44, "days": 1}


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


def source_lines(target: Target, policy: Policy) -> list[Line]:
    """Whose policy was read, from where and when."""
    main, lines = policy.main, []
    name = f"“{main.analysis.name}”" if main.analysis.name else say("source.policy")
    if main.analysis.region:
        name = say("source.region", name=name, region=main.analysis.region)
    if main.analysis.effective_date:
        name = say("source.dated", name=name, day=spelt(main.analysis.effective_date))
    if isinstance(target, Site) and policy.site != target.site:
        lines.append(Line(say("source.parent", site=target.site, parent=policy.site)))
    if isinstance(target, Address) and policy.site:
        lines.append(Line(say("source.not_that_page", site=policy.site)))
    if isinstance(target, OwnCopy):
        origin = say("copy.pasted" if target.pasted else "copy.file", file=file_name(main.url))
        return [Line(say("copy.source", name=name, origin=origin)), Line(say("copy.caveat"))]
    if target.site and main.base and not same_owner(main.base, target.site):
        declared = main.origin is Origin.IMPORTED or target.site.endswith(NO_HOST)
        site = target.subject if isinstance(target, Site) else target.site
        key = "source.hosted" if declared else "source.elsewhere"
        lines.append(Line(say(key, site=site, host=site_of(main.base))))
    for number, document in enumerate(policy.documents):
        file = file_name(document.url)
        key = ("also" if number else "main") + ("_file" if file else "")
        text = say(f"source.{key}", name=name, when=_when(document), file=file)
        lines.append(Line(text, url="" if file else document.url))
    if isinstance(target, Address) and not policy.site:
        lines.append(Line(say("copy.address")))
    if policy.failure:
        lines.append(Line(say("source.not_refreshed", cause=policy.failure)))
    if main.origin is Origin.IMPORTED:
        lines.append(Line(say("source.credit")))
    return lines


def file_name(url: str) -> str:
    """Empty for a web address."""
    return unquote(url.removeprefix("file:")) if url.startswith("file:") else ""


def _when(document: AnalysedDocument) -> str:
    day = document.fetched_at.date()
    age = (datetime.now(UTC).date() - day).days
    if not document.dated:
        return say("source.undated", day=spelt(day))
    imported = document.origin is Origin.IMPORTED
    if age <= 0 and not imported:
        return say("source.today")
    when = say("source.recorded" if imported else "source.read", day=spelt(day))
    for unit, days in AGES.items():
        if age >= 2 * days:
            return say("source.ago", when=when, number=int(age / days), unit=unit)
    return when


def failed(intent: str, target: Target, error: ReadError, message: Message) -> Reply:
    """Only a person in the terminal is told of commands and settings."""
    in_terminal = message.in_terminal
    if error.status is Status.NOT_CACHED:
        key = "not_cached_address" if target.kind == "address" else "not_cached"
        lines = [Line(say(f"failure.{key}", what=target.what))]
    elif isinstance(error, Busy):
        lines = [Line(say("failure.busy", what=target.what), strong=True)]
        lines.append(Line(f"{say('failure.no_verdict')} {say('failure.later')}"))
    else:
        steps = table("failure.site") | table(f"failure.{target.kind}")
        words = [say("failure.no_verdict"), steps.get("any") or steps[error.status]]
        if target.kind in ("site", "address") and (in_terminal or message.chat):
            also = table("failure.terminal" if in_terminal else "failure.chat")
            words.append(also.get(error.status, ""))
        lines = [
            Line(say("failure.says", what=target.what, cause=error.cause), strong=True),
            Line(" ".join(filter(None, words))),
        ]
    return Reply(error.status, tuple(lines), intent, target.site)


def joined(replies: Sequence[Reply]) -> Reply:
    """Several replies as one, whose fields describe the first."""
    parts = tuple(part for reply in replies for part in reply.parts)
    files = tuple(file for reply in replies for file in reply.files)
    return replace(replies[0], parts=parts, files=files)


def remark(key: str, intent: str, status: Status = Status.ANSWERED, **values: object) -> Reply:
    """A reply that reads no policy."""
    return Reply(status, (Line(say(key, **values)),), intent)
