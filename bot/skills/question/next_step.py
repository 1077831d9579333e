"""Gives an answer something to do next, so that none is a dead end."""

from bot.messages import Line
from bot.replies.draft import Draft
from bot.wording import say
from knowledge.api.verdicts import (
    Answer,
    Policy,
    Risk,
    SpecificVerdict,
    Verdict,
    link_in,
    opt_out_link,
    privacy_email,
    route_to_a_right,
)

THINGS_TO_DO = ("deletion", "access", "contact")  # topics whose quote's link is the way to do it
LONGEST_LABEL = 60


def add_next_step(draft: Draft, policy: Policy, verdict: Verdict | SpecificVerdict) -> None:
    """Add the link to act on or, where the policy left the question open, whom to ask."""
    if any(isinstance(part, Line) and part.url for part in draft.body):
        return
    question = verdict.question
    # An opt-out from ads may not stop the one thing that was asked about, unless that has a risk.
    happens = not question.needs_reader or (verdict.answer is Answer.YES and verdict.risk)
    opt_out = opt_out_link(policy, question.topic) if happens else None
    is_task = (
        question.topic in THINGS_TO_DO or question.form == "how_to" or question.intent == "opt_out"
    )
    route = route_to_a_right(policy, verdict) if isinstance(verdict, Verdict) else None
    ways = [*verdict.passages[:1], route] if route else verdict.passages[:2]
    link = link_in(policy, ways) if is_task else None
    if opt_out and verdict.risk is not Risk.LOW:
        draft.action.append(Line(say("next_step.opt_out"), url=opt_out))
    elif link:
        words, url = link
        named = len(words) <= LONGEST_LABEL and " " in words  # not "here", nor the address itself
        label = say("next_step.named_link", words=words) if named else say("next_step.link")
        draft.action.append(Line(label, url=url))
    elif not verdict.passages and not draft.closing and verdict.claim != "dated":
        email = privacy_email(policy)
        draft.closing.append(
            Line(say("next_step.email" if email else "next_step.ask", email=email))
        )
