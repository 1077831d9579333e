"""Words the verdict on selling."""

from bot.messages import Line
from bot.replies.draft import Draft
from bot.replies.quoting import quotes
from bot.wording import say, says
from knowledge.api.verdicts import (
    Answer,
    Policy,
    Recipient,
    Risk,
    SaleStatus,
    SellingVerdict,
    opt_out_links,
)


def word_selling(policy: Policy, verdict: SellingVerdict) -> Draft:
    draft = Draft.of(verdict, says(verdict))
    draft.selling, draft.links = verdict, opt_out_links(policy)
    draft.cautious = verdict.answer is not Answer.YES
    grounds = quotes(policy, verdict.passages)
    draft.show(grounds)
    before = say("sell.before.denial" if verdict.admits_sale else "sell.before.doubt")
    draft.show(quotes(policy, verdict.contrary), before=before)
    if verdict.admits_sale and not verdict.contrary:
        draft.show(grounds)
    draft.show(quotes(policy, verdict.partial_denials), before=say("sell.before.partial"))
    draft.show(quotes(policy, verdict.footer_links[:1]), before=say("sell.before.footer"))
    if focus := verdict.question.focus:
        before = say("sell.before.focus", focus=focus.name)
        draft.show(quotes(policy, verdict.on_focus[:1]), before=before)
        if not verdict.on_focus:
            draft.body.append(Line(say("sell.before.no_focus", focus=focus.name)))
    draft.keep(grounds, 2)
    _show_third_parties(draft, policy, verdict)
    draft.keep([*grounds[:3], *quotes(policy, verdict.further), *grounds])
    if not draft.body:
        draft.show(quotes(policy, verdict.related[:1]), before=say("sell.before.sharing"))
    own = [x for x in draft.links if x["party"] == "first" and x["purpose"] in ("sharing", "ads")]
    if own and verdict.risk is not Risk.LOW:
        best = min(own, key=lambda link: link["purpose"] != "sharing")
        draft.closing.append(Line(say("sell.before.opt_out"), url=best["url"]))
    return draft


def _show_third_parties(draft: Draft, policy: Policy, verdict: SellingVerdict) -> None:
    found = quotes(policy, [passages[0] for passages in verdict.third_parties.values()])
    if not found:
        return
    worst = next(iter(verdict.third_parties))
    named = verdict.status is SaleStatus.LEGAL_SALE_ONLY and "advertis" in draft.quotes[0].text
    if worst is Recipient.MARKETERS or not named:
        draft.show(found[:1], before=say(f"sell.before.{worst}"))
    draft.keep(found)
