"""Words the verdict on selling."""

from bot.replies.draft import Draft
from bot.replies.quoting import quotes
from bot.wording import say, says, table
from knowledge.api.verdicts import (
    Policy,
    SellingVerdict,
    opt_out_links,
)

# A bare yes or no is true of these.
PLAIN_CLAIMS = ("sale", "listed_sale", "denial", "table_denial")


def word_selling(policy: Policy, verdict: SellingVerdict) -> Draft:
    but = table("sell.but").get(verdict.reason, "")
    draft = Draft.of(verdict, lambda site: f"{says(verdict, site)} {but}".rstrip())
    if verdict.claim not in PLAIN_CLAIMS:
        draft.opening = ""
    draft.selling, draft.links = verdict, opt_out_links(policy)
    grounds = quotes(policy, verdict.passages)
    draft.show(grounds)
    draft.show(quotes(policy, verdict.dissent), before=say("sell.before.dissent"))
    before = say("sell.before.denial" if verdict.admits_sale else "sell.before.doubt")
    draft.show(quotes(policy, verdict.contrary), before=before)
    draft.keep(grounds, 2)
    if verdict.reason == "footer":
        draft.show(quotes(policy, verdict.footer_links), before=say("sell.before.footer"))
    if verdict.reason == "own_use":
        draft.show(quotes(policy, verdict.own_use), before=say("sell.before.own_use"))
    for recipient, passages in verdict.third_parties.items():
        # Beside an admission, advertisers are no news.
        add = draft.keep if verdict.admits_sale and verdict.reason != recipient else draft.show
        add(quotes(policy, passages[:1]), before=say(f"sell.before.{recipient}"))
    draft.essential = 2 if verdict.contrary or verdict.dissent or but else 1
    draft.show(quotes(policy, verdict.footer_links[:1]), before=say("sell.before.footer"))
    if not grounds:
        draft.show(quotes(policy, verdict.partial_denials), before=say("sell.before.partial"))
    if not draft.body:
        draft.show(quotes(policy, verdict.related[:1]), before=say("sell.before.sharing"))
    further = quotes(policy, [*verdict.offers[:2], *verdict.denials])
    draft.keep([*further, *grounds])
    return draft
