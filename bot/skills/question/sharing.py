"""Words the verdict on sharing."""

from dataclasses import replace
from functools import partial

from bot.replies.draft import Draft
from bot.replies.quoting import quotes
from bot.wording import join_words, say, says
from knowledge.api.verdicts import Policy, SharingVerdict, opt_out_links

MOST_NAMED = 3


def word_sharing(policy: Policy, verdict: SharingVerdict) -> Draft:
    draft, selling = Draft.of(verdict, partial(_headline, verdict)), verdict.selling
    draft.selling, draft.links = selling, opt_out_links(policy)
    sales = quotes(policy, selling.passages) if selling.admits_sale else []
    draft.show(quotes(policy, verdict.passages[:MOST_NAMED]), MOST_NAMED)
    if verdict.reason in ("sells", "legal_sale") or not verdict.recipients:
        draft.show(sales)
    before = say("practice.contrary") if draft.body else ""
    draft.show(quotes(policy, verdict.contrary), before=before)
    draft.keep(quotes(policy, verdict.passages))
    draft.keep([*quotes(policy, filter(None, [selling.statement])), *sales[:1]])
    if not draft.body:
        draft.show(draft.quotes, before=say("practice.closest"))
    return draft


def _headline(verdict: SharingVerdict, site: str) -> str:
    names = []
    for recipient in verdict.recipients[:MOST_NAMED]:
        name = say(f"share.recipients.{recipient}")
        with_consent = recipient in verdict.with_consent
        names.append(say("share.consent", recipient=name) if with_consent else name)
    if verdict.claim == "yes" and len(verdict.recipients) > MOST_NAMED:
        verdict = replace(verdict, claim="yes_and_others")
    if verdict.claim == "not_that":
        verdict = replace(verdict, claim=f"not_that.{verdict.question.recipient}")
    return says(verdict, site, recipients=join_words(names))
