"""Gives an answer something to do next, so that none is a dead end."""

from bot.messages import Line
from bot.replies.draft import Draft
from bot.replies.routes import link_name, route_quote, step_lines
from bot.wording import say
from knowledge.api.actions import ParentVerdict, asks_to_object, privacy_contact
from knowledge.api.languages import ENGLISH
from knowledge.api.verdicts import (
    FOR_GAIN,
    Answer,
    Policy,
    Question,
    Risk,
    SpecificVerdict,
    Verdict,
    link_in,
    opt_out_link,
)

RIGHTS = ("deletion", "access")
THINGS_TO_DO = (*RIGHTS, "contact")  # topics whose quote's link is the way to do it


def add_next_step(draft: Draft, policy: Policy, verdict: Verdict | SpecificVerdict) -> None:
    """Add the link to act on or, where the policy left the question open, whom to ask."""
    has_steps = isinstance(verdict, ParentVerdict) or (
        isinstance(verdict, Verdict) and verdict.steps
    )
    if _lacks_steps(policy, verdict):
        if verdict.question.form == "how_to":
            draft.closing.append(Line(say("policy_language.not_checked.steps")))
        contact = privacy_contact(policy)
        if contact.email:
            draft.action.append(Line(say("how_to.contact_email", email=contact.email.email)))
        elif contact.form:
            draft.action.append(Line(say("how_to.contact_form"), url=contact.form.url))
    if has_steps or any(isinstance(x, Line) and x.url for x in [*draft.action, *draft.body]):
        return
    question = verdict.question
    opt_out = opt_out_link(policy, question.topic) if _may_be_stopped(verdict) else None
    is_task = (
        question.topic in THINGS_TO_DO or question.form == "how_to" or question.intent == "opt_out"
    )
    link = link_in(policy, verdict.passages[:2]) if is_task and not draft.action else None
    wider = verdict.wider if isinstance(verdict, SpecificVerdict) else None
    if opt_out and verdict.risk is not Risk.LOW:
        lines = draft.closing if question.needs_reader else draft.action  # its quote comes first
        lines.append(Line(say("next_step.opt_out"), url=opt_out))
    elif link:
        words, url = link_name(link[0]), link[1]
        label = say("next_step.named_link", words=words) if words else say("next_step.link")
        draft.action.append(Line(label, url=url))
    elif is_task and wider and wider.steps and wider.steps.routes and not verdict.passages:
        route = wider.steps.routes[0]
        if route.address:
            draft.closing += [Line(say("how_to.in_general")), step_lines(wider.steps)[0]]
        draft.keep([route_quote(policy, route)])
    elif not verdict.passages and not draft.closing and verdict.claim != "dated":
        draft.closing.append(_whom_to_ask(policy, question))


def _may_be_stopped(verdict: Verdict | SpecificVerdict) -> bool:
    """Return whether the topic's opt-out bears on the one thing that was asked about."""
    question = verdict.question
    if not question.needs_reader:
        return True
    if question.topic == "share" and question.recipient not in FOR_GAIN:
        return False  # no opt-out keeps an address from a courier
    return verdict.answer is Answer.YES and bool(verdict.risk)


def _lacks_steps(policy: Policy, verdict: Verdict | SpecificVerdict) -> bool:
    """Return whether it is on using a right, in a language whose routes can't be worked out."""
    is_a_right = verdict.question.topic in RIGHTS and verdict.answer is Answer.YES
    return (is_a_right or asks_to_object(verdict.question)) and policy.language != ENGLISH


def _whom_to_ask(policy: Policy, question: Question) -> Line:
    contact = privacy_contact(policy, region=question.region)
    if contact.email:
        return Line(say("next_step.email", email=contact.email.email))
    if contact.form:
        return Line(say("how_to.ask_form"), url=contact.form.url)
    return Line(say("next_step.ask"))
