"""Words the verdict on a practice."""

import re
from functools import partial

from bot.messages import Line, Quote
from bot.replies.draft import Draft
from bot.replies.quoting import quotes
from bot.replies.routes import route_quote
from bot.skills.question.how_to import add_steps
from bot.wording import join_words, say, says, table
from knowledge.api.actions import privacy_contact
from knowledge.api.verdicts import Policy, Practice, Verdict, details_of, worth_showing

CONTACT = "contact"
OFFICER = re.compile(r"(?i)officer|\bDPO\b")


def word_practice(policy: Policy, verdict: Verdict) -> Draft:
    assert verdict.question.practice
    draft = Draft.of(verdict, partial(says, verdict))
    grounds, contrary = quotes(policy, verdict.passages[:8]), quotes(policy, verdict.contrary[:3])
    related = quotes(policy, verdict.related[:3])
    shown = worth_showing(policy, verdict)
    if verdict.steps and verdict.steps.routes and verdict.steps.routes[0].passage != shown[0]:
        shown = [shown[0], verdict.steps.routes[0].passage]
    draft.show(quotes(policy, shown), 2)
    draft.show(contrary, before=say("practice.contrary" if grounds else "practice.closest"))
    if not draft.body:
        draft.show(related, before=say("practice.closest"))
    if verdict.steps:
        add_steps(draft, policy, verdict.steps)
    if verdict.topic == CONTACT and verdict.passages:
        _add_contact(draft, policy, verdict)
    draft.keep([*grounds, *related], 2)
    for specific in verdict.question.practice.specifics:
        details = details_of(specific, verdict.passages)
        line = _details_line(verdict.question.practice, specific.label, list(details))
        if details and not specific.behind_more:
            draft.action.append(Line(line))
        draft.keep(quotes(policy, details.values()), before=line if specific.behind_more else "")
    draft.keep([*grounds, *contrary], 4)
    return draft


def _details_line(practice: Practice, label: str, details: list[str]) -> str:
    """An operator's own words, and details quoted from the policy, stay as they are."""
    words = {} if practice.subject else table(f"specifics.{practice.name}")
    listed = join_words([words.get(detail, detail) for detail in details])
    return say("practice.specific", label=words.get(label, label), details=listed)


def _add_contact(draft: Draft, policy: Policy, verdict: Verdict) -> None:
    """Lead with the privacy contact, and with the words that give it."""
    contact = privacy_contact(policy, region=verdict.question.region)
    if contact.email:
        draft.action.append(Line(say("how_to.contact_email", email=contact.email.email)))
    if contact.form:
        draft.action.append(Line(say("how_to.contact_form"), url=contact.form.url))
    if contact.first:
        officer = [x for x in draft.body if isinstance(x, Quote) and OFFICER.search(x.text)]
        draft.body = []
        draft.show([route_quote(policy, contact.first)])
        if verdict.claim == "officer":
            draft.show(officer)
