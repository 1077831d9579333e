"""The lines that say whose policy an answer rests on, from where and of when."""

from datetime import UTC, datetime
from urllib.parse import unquote

from bot.conversation.copies import OwnCopy
from bot.conversation.targets import Address, Site, Target
from bot.messages import Line
from bot.wording import format_date, say
from knowledge.api.verdicts import AnalysedDocument, Origin, Policy
from knowledge.sites import NO_HOST, same_owner, site_of

AGES = {"years": 365.25, "months": 30.44, "days": 1}


def source_lines(target: Target, policy: Policy) -> list[Line]:
    main, lines = policy.main, []
    name = f"“{main.analysis.name}”" if main.analysis.name else say("source.policy")
    if main.analysis.region:
        name = say("source.region", name=name, region=main.analysis.region)
    if main.analysis.effective_date:
        name = say("source.dated", name=name, day=format_date(main.analysis.effective_date))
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
    """Return the name in a file's address, or "" for a web address."""
    return unquote(url.removeprefix("file:")) if url.startswith("file:") else ""


def _when(document: AnalysedDocument) -> str:
    day = document.fetched_at.date()
    age = (datetime.now(UTC).date() - day).days
    if not document.dated:
        return say("source.undated", day=format_date(day))
    imported = document.origin is Origin.IMPORTED
    if age <= 0 and not imported:
        return say("source.today")
    when = say("source.recorded" if imported else "source.read", day=format_date(day))
    for unit, days in AGES.items():
        if age >= 2 * days:
            return say("source.ago", when=when, number=int(age / days), unit=unit)
    return when
