"""The line that says whose policy an answer rests on, from where and of when."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from bot.conversation.copies import OwnCopy
from bot.conversation.regions import region_names
from bot.conversation.targets import Address, File, Site, Target, readable
from bot.messages import Line, Source
from bot.wording import (
    current_language,
    format_age,
    format_date,
    join_words,
    language_name,
    say,
    table,
)
from knowledge.api.verdicts import AnalysedDocument, Origin, Policy
from knowledge.clock import today
from knowledge.sites import NO_HOST, same_owner, site_of

GENERIC_TITLE = re.compile(
    r"(?i)(our |the )?(privacy|data( protection)?) (policy|notice|statement)"
)


def source_line(target: Target, policy: Policy) -> Line:
    """Return whose policy was read, of which date and when, after any caveat on that."""
    main, file = policy.main, file_name(policy.main.url)
    if isinstance(target, OwnCopy):
        key = "copy.pasted" if target.pasted else "copy.file"
        return Line(f"{say(key, document=_label(main, None), file=file)} {say('copy.private')}")
    document = _label(main, policy.site or (target.site if isinstance(target, File) else None))
    if others := len(policy.documents) - 1:
        document = say("source.with_others", document=document, count=others)
    key = "source.main_file" if file else "source.main"
    text = say(key, document=document, when=_when(main), file=file)
    return Line(" ".join([*_caveats(target, policy), text]), url="" if file else main.url)


def _label(document: AnalysedDocument, site: str | None) -> str:
    """Return what a document is called: by its site, title, date and region, where it has them."""
    analysis = document.analysis
    title, day = analysis.name, analysis.effective_date
    form = (
        "site" if site else "no_site",
        "titled" if title and not GENERIC_TITLE.fullmatch(title) else "untitled",
        "dated" if day else "undated",
    )
    label = say(
        f"source.documents.{'.'.join(form)}",
        site=site and readable(site),
        title=title,
        day=day and format_date(day),
    )
    if not analysis.region:
        return label
    regions = [table("source.regions").get(name, name) for name in analysis.region.split(", ")]
    return say("source.region", document=label, regions=join_words(regions))


def source_of(policy: Policy) -> Source:
    """Return what `source_line` says, for programs."""
    main, day, archived_at = policy.main, policy.main.analysis.effective_date, policy.archived_at
    return Source(
        main.url,
        main.fetched_at.isoformat(),
        day.isoformat() if day else None,
        policy.region_label,
        archived_at.isoformat() if archived_at else None,
        policy.language,
    )


def other_sources(policy: Policy) -> list[Line]:
    """Return a line for each document but the main one."""
    names = ((file_name(document.url), document.url) for document in policy.documents[1:])
    return [
        Line(say("source.also_file", file=file)) if file else Line(say("source.also"), url=url)
        for file, url in names
    ]


def archive_caveat(policy: Policy) -> list[str]:
    """Return the sentence that says that the Wayback Machine stood in for the site, or none."""
    if policy.main.origin is Origin.IMPORTED or not policy.archived_at:
        return []
    return [say("archive.copy", day=format_date(policy.archived_at.date()))]


def _caveats(target: Target, policy: Policy) -> Iterator[str]:
    main = policy.main
    if isinstance(target, Site) and policy.site != target.site:
        yield say("source.parent", site=target.site, parent=policy.site)
    if isinstance(target, Address):
        yield say("source.not_that_page" if policy.site else "copy.address", site=policy.site)
    if target.site and main.base and not same_owner(main.base, target.site):
        declared = main.origin is Origin.IMPORTED or target.site.endswith(NO_HOST)
        key = "source.hosted" if declared else "source.elsewhere"
        site = target.subject if isinstance(target, Site) else target.site
        yield say(key, site=site, host=site_of(main.base))
    if policy.failure:
        yield say("source.not_refreshed", cause=policy.failure)
    if main.origin is Origin.IMPORTED:
        yield say("source.credit")
    yield from archive_caveat(policy)
    if main.edition.regions and not main.analysis.region:
        key = "recorded" if main.origin is Origin.IMPORTED else "edition"
        yield say(f"region.source.{key}", regions=region_names(main.edition.regions))
    yield from _languages(policy)


def _languages(policy: Policy) -> Iterator[str]:
    """Yield which language was read, where the asker couldn't take that for granted."""
    read = list(dict.fromkeys(document.analysis.language for document in policy.documents))
    if others := policy.main.analysis.also_in:
        names, language = join_words(list(map(language_name, others))), language_name(read[0])
        yield say("policy_language.also_in", languages=names, language=language)
    if read != [current_language()]:
        yield say("policy_language.quotes", languages=join_words(list(map(language_name, read))))


def file_name(url: str) -> str:
    """Return the name in a file's address, or "" for a web address."""
    return unquote(url.removeprefix("file:")) if url.startswith("file:") else ""


def _when(document: AnalysedDocument) -> str:
    day = document.fetched_at.date()
    age = today() - day
    if not document.dated:
        return say("source.when.undated", day=format_date(day))
    imported = document.origin is Origin.IMPORTED
    if age.days <= 0 and not imported:
        return say("source.when.today")
    when = say("source.when.recorded" if imported else "source.when.read", day=format_date(day))
    return say("source.ago", when=when, age=format_age(age)) if age.days >= 2 else when
