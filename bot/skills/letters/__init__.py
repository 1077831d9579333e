"""Letters to a site: one with its address and deadline, or a checklist for several sites."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.conversation.regions import region_name
from bot.conversation.targets import Address, Site, Target, readable, subject_of
from bot.messages import Attachment, Line, Part, Reply, joined, quotes_in, remark
from bot.replies.failures import failed
from bot.replies.routes import route_quote
from bot.replies.sources import source_line, source_of
from bot.replies.unread import unread_fields, unread_lines
from bot.skills.letters.letter import Letter, draft_letter, eml_name
from bot.skills.skill import Skill, Turn
from bot.wording import format_date, say
from knowledge.api.actions import (
    LETTER,
    LETTER_INTENTS,
    Grounds,
    Law,
    LetterKind,
    grounds_for,
)
from knowledge.api.verdicts import Policy
from knowledge.clock import today
from knowledge.errors import ReadError, Status
from knowledge.regions import Region

MOST_LETTERS = 5


@dataclass(frozen=True)
class Addressee:
    target: Target
    policy: Policy
    grounds: Grounds
    letter: Letter


def letter_json(reply: Reply) -> dict[str, Any]:
    """Return what `fineprint letter --json` prints. Where there is no letter, `text` says why."""
    blank = dict.fromkeys(("to", "form", "subject", "body", "mailto", "law", "due"))
    return {
        **(reply.letter or blank),
        "status": reply.status,
        "site": reply.site,
        "text": reply.text,
    }


def _answer(turn: Turn) -> Reply:
    kind = LETTER_INTENTS.get(turn.request.intent)
    if not kind:
        return replace(remark("letter.which", LETTER), site=turn.targets[0].site)
    addressees, failures = [], []
    for target, policy in turn.loaded:
        if isinstance(policy, ReadError):
            failures.append(failed(LETTER, target, policy, turn.message))
            continue
        grounds = grounds_for(policy, kind, turn.region)
        letter = draft_letter(kind, _site(target, policy), turn.region, grounds)
        addressees.append(Addressee(target, policy, grounds, letter))
    if not addressees:
        return joined(failures)
    first, region = addressees[0], turn.region
    several = len(addressees) > 1
    parts = list(_checklist(kind, addressees, region) if several else _one(kind, first))
    parts += _law_lines(first.letter.law, region) if first.letter.law else [_no_law(region)]
    parts.append(Line(say("letter.caveat")))
    files = [Attachment(eml_name(kind, x.target.site), x.letter.eml) for x in addressees]
    reply = Reply(
        Status.ANSWERED,
        (*parts, *(source_line(addressee.target, addressee.policy) for addressee in addressees)),
        LETTER,
        first.target.site,
        quotes=quotes_in(parts),
        source=source_of(first.policy),
        unread=unread_fields(first.policy),
        files=() if turn.message.page == "none" else tuple(files),
        letter=None if several else _fields(first.letter),
    )
    return joined([reply, *failures])


def _site(target: Target, policy: Policy) -> str | None:
    """Return the site that the letter names. A page at an address may be anyone's."""
    site = policy.site if isinstance(target, Address) else target.site
    return readable(site) if site else None


def _one(kind: LetterKind, addressee: Addressee) -> Iterator[Part]:
    policy, letter, contact = addressee.policy, addressee.letter, addressee.grounds.contact
    target = addressee.target
    name = subject_of(target, policy) if isinstance(target, Site) else _site(target, policy)
    site = name or say("letter.blanks.site")
    yield Line(say(f"letter.{kind}.title", site=site), strong=True)
    yield from unread_lines(policy)
    if letter.to:
        yield Line(say("letter.send_to", email=letter.to))
    if letter.form:
        yield Line(say("letter.or_form" if letter.to else "letter.form"), url=letter.form)
    if contact.first:
        yield route_quote(policy, contact.first)
    else:
        yield Line(say("letter.no_address"))
    yield from _to_copy(letter)


def _checklist(
    kind: LetterKind, addressees: Sequence[Addressee], region: Region | None
) -> Iterator[Part]:
    yield Line(say(f"letter.{kind}.checklist", count=len(addressees)), strong=True)
    for addressee in addressees:
        site, letter = subject_of(addressee.target, addressee.policy), addressee.letter
        if letter.to:
            yield Line(say("letter.item.email", site=site, email=letter.to))
        elif letter.form:
            yield Line(say("letter.item.form", site=site), url=letter.form)
        else:
            yield Line(say("letter.item.none", site=site))
        yield from unread_lines(addressee.policy)
    yield from _to_copy(draft_letter(kind, None, region, None))


def _to_copy(letter: Letter) -> Iterator[Line]:
    yield Line(say("letter.subject_line", subject=letter.subject))
    yield Line(letter.body, copyable=True)


def _law_lines(law: Law, region: Region | None) -> list[Line]:
    assert region
    day = format_date(law.due(today()))
    notes = [say("letter.due_extendable" if law.extendable else "letter.due", day=day)]
    if law.thresholds:
        notes.append(say("letter.thresholds"))
    if not law.regulator:
        notes.append(say("letter.attorney_general", state=region_name(region)))
        return [Line(" ".join(notes))]
    key = "letter.regulator" if law.regulator.name else "letter.regulators"
    return [Line(" ".join([*notes, say(key, name=law.regulator.name)]), url=law.regulator.url)]


def _no_law(region: Region | None) -> Line:
    if region is None:
        return Line(say("letter.no_region"))
    if region.in_us and not region.state:
        return Line(say("letter.no_state"))
    return Line(say("letter.no_law", region=region_name(region)))


def _fields(letter: Letter) -> dict[str, Any]:
    law = letter.law
    return {
        "to": letter.to,
        "form": letter.form,
        "subject": letter.subject,
        "body": letter.body,
        "mailto": letter.mailto,
        "law": law.citation if law else None,
        "due": law.due(today()).isoformat() if law else None,
    }


LETTERS = Skill([LETTER, *LETTER_INTENTS], _answer, fewest_sites=1, most_sites=MOST_LETTERS)
