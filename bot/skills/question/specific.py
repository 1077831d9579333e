"""Words the answer to a specific question, with the practice's verdict as the wider answer."""

from dataclasses import replace

from bot.messages import Line, Quote
from bot.replies.draft import Draft, headline_of
from bot.replies.quoting import quotes
from bot.wording import because, format_date, language_name, say, table
from knowledge.api.languages import ENGLISH
from knowledge.api.verdicts import SELL, UNJUDGED, UNREAD, Answer, Policy, SpecificVerdict


def word_specific(policy: Policy, verdict: SpecificVerdict, wider: Draft | None) -> Draft:
    """Return the answer. `wider` is the wording of `verdict.wider`."""
    if verdict.claim == UNJUDGED:
        return _unjudged(policy, verdict, wider)
    claim = "unsure_of_all" if verdict.claim == "unsure" and not verdict.related else verdict.claim
    day = policy.main.analysis.effective_date
    values = {"age": verdict.question.age, "minimum": verdict.minimum_age}
    draft = Draft(
        headline_of(f"specific.says.{claim}", day=day and format_date(day), **values),
        verdict.risk,
        _reason(verdict),
        verdict.answer,
    )
    unsettled = verdict.partial and (claim == "no" or verdict.reason == UNREAD)
    if claim in table("specific.opening") and not unsettled:
        draft.opening = say(f"specific.opening.{claim}", **values)
    if verdict.partial and (verdict.answer is Answer.NOT_STATED or claim == "unsure_of_all"):
        draft.headline = headline_of("unread.says.any")
    # Behind a yes or a no, the reader's second passage is right only half of the time.
    draft.show(quotes(policy, verdict.passages), 1 if claim in ("yes", "no") else 2)
    related = quotes(policy, verdict.related)
    if verdict.answer is Answer.NOT_STATED:
        draft.show(related, before=say("specific.closest"))
    else:
        draft.show(related, 2)
    draft.essential = 2 if claim in ("conflict", "age_varies", "for_children") else 1
    draft.keep([*quotes(policy, verdict.passages), *related, *quotes(policy, verdict.further)])
    if claim == "no_age":
        draft.closing.append(Line(say("specific.see_terms")))
    if wider and verdict.wider:
        _add_wider(draft, verdict, wider)
    return draft


def _unjudged(policy: Policy, verdict: SpecificVerdict, wider: Draft | None) -> Draft:
    """Return the closest passages, with no answer and no risk, and say why."""
    draft = Draft(headline_of("policy_language.unjudged.headline"))
    cause = "question" if policy.language == ENGLISH else "policy"
    why = say(f"policy_language.unjudged.{cause}", language=language_name(policy.language))
    draft.action.append(Line(why))
    draft.show(quotes(policy, verdict.related), 2)
    draft.keep(quotes(policy, verdict.related))
    if wider and verdict.wider:
        _add_wider(draft, verdict, wider)
    return draft


def _reason(verdict: SpecificVerdict) -> str:
    if not verdict.risk:
        return ""
    if verdict.wider:
        return because(replace(verdict.wider, reason=verdict.reason))
    return say(f"specific.because.{verdict.reason}")


def _add_wider(draft: Draft, verdict: SpecificVerdict, wider: Draft) -> None:
    """Show it where it admits a sale, or the question got no answer. Else it waits for "more"."""
    draft.selling, draft.links = wider.selling, wider.links
    if wider.answer is Answer.NOT_STATED or verdict.claim == "conflict":
        return
    label = say("specific.wider", sentence=wider.headline(say("subject.after_colon")))
    on_selling = verdict.question.topic == SELL
    admits_sale = on_selling and wider.answer is Answer.YES and verdict.answer is not Answer.YES
    if admits_sale or (not verdict.passages and verdict.question.names_its_topic):
        is_full = len(draft.body) > 1 and all(isinstance(part, Quote) for part in draft.body)
        if is_full and any(quote not in draft.body for quote in wider.quotes[:1]):
            draft.more.insert(0, draft.body.pop())  # the wider answer takes its place
        draft.show(wider.quotes[:1], before=label)
        draft.essential = 2 if admits_sale else 1
    else:
        draft.keep(wider.quotes[:1], before=label)
