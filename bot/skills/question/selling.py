"""Does it sell my data?"""

import re

from bot.messages import Line, Quote
from bot.replies.draft import Draft
from bot.replies.quoting import best_first, quotes
from bot.skills.focus import focus_of
from bot.skills.question.opt_out import links_of
from bot.wording import say
from knowledge.analysis.disclosures import Recipient
from knowledge.analysis.selling_roles import SELLING_WORD, Role
from knowledge.policy import Policy
from knowledge.retrieval.index import in_categories, nearest
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.selling import Selling, read_selling, recipients
from knowledge.verdicts.selling_rule import DENIAL, Decision, SaleStatus
from nlu.understanding import Question

LIMITED = re.compile(
    r"(?i)\b(except|unless|other than|without|however|nevada"
    r"|for (their|its|\w+ marketing|marketing))\b"
)
MONEY = re.compile(r"(?i)mone|pay|paid|compensat|profit|conventional|traditional|ordinar|common")
ANSWERS = {SaleStatus.DOES_NOT_SELL: Answer.NO, SaleStatus.NOT_STATED: Answer.NOT_STATED}
STATEMENTS = tuple(
    x for x in Role if x not in (Role.RIGHTS_RECITAL, Role.BUSINESS_SALE, Role.OTHER)
)


def answer_selling(question: Question, policy: Policy) -> Draft:
    selling = read_selling(policy)
    decision = selling.decision

    def cite(chances: dict[int, float]) -> list[Quote]:
        return quotes(policy, best_first(policy, chances))

    grounds = cite(decision.grounds)
    denials = cite(decision.money_denials or decision.denials)
    wording = _wording(decision, grounds, denials)
    draft = Draft(
        say(f"sell.says.{wording}"),
        answer=ANSWERS.get(decision.verdict, Answer.YES),
        sell=decision.verdict,
        share_statement=selling.share_statement,
        links=links_of(policy),
        cautious=decision.verdict in ANSWERS,
    )
    draft.show(grounds)
    if decision.verdict in (SaleStatus.SELLS, SaleStatus.LEGAL_SALE_ONLY):
        draft.show(denials, before=say("sell.before.denial"))
        if not denials:
            draft.show(grounds)
    else:
        draft.show(cite(decision.doubts), before=say("sell.before.doubt"))
    if decision.verdict is SaleStatus.NOT_STATED:
        narrower = selling.roles.having(Role.PARTIAL_DENIAL, Role.MINOR_DENIAL, at_least=DENIAL)
        draft.show(cite(narrower), before=say("sell.before.partial"))
    hint = _footer_hint(policy) if decision.verdict in ANSWERS else []
    draft.show(hint, before=say("sell.before.footer"))
    _show_focus(draft, question, policy, selling)
    draft.keep(grounds, 2)
    receiver = _show_marketing(draft, policy)
    draft.risk, reason = _risk(decision.verdict, wording, receiver, hint, policy)
    draft.reason = say(f"sell.because.{reason}")
    draft.keep([*grounds[:3], *cite(decision.offers)[:2], *cite(decision.denials), *grounds])
    if not draft.body:
        found = nearest(policy, question.vector, in_categories(policy, question.categories), 5)
        related = selling.statement or next(
            (x for x, _ in found if len(x.sentence.text) > 60), None
        )
        draft.show(quotes(policy, [related] if related else []), before=say("sell.before.sharing"))
    own = [x for x in draft.links if x["party"] == "first" and x["purpose"] in ("sharing", "ads")]
    if own and draft.risk is not Risk.LOW:
        best = min(own, key=lambda link: link["purpose"] != "sharing")
        draft.closing.append(Line(say("sell.before.opt_out"), url=best["url"]))
    return draft


def _wording(decision: Decision, grounds: list[Quote], denials: list[Quote]) -> str:
    """The headline that claims no more than the quotes under it."""
    first = f"{grounds[0].lead_in} {grounds[0].text}" if grounds else ""
    for_money = decision.money_denials and MONEY.search(denials[0].text)
    match decision.verdict:
        case SaleStatus.SELLS if decision.denials:
            return "sale_and_denial"
        case SaleStatus.SELLS if decision.role is Role.LISTED_SALE:
            return "listed_sale_or_share" if re.search(r"(?i)\bshar", first) else "listed_sale"
        case SaleStatus.SELLS:
            return "sale"
        case SaleStatus.LEGAL_SALE_ONLY:
            basis = "offer" if decision.role is Role.OPT_OUT_OFFER else "legal_sale"
            if for_money:
                return f"{basis}_and_money_denial"
            return f"{basis}_and_denial" if decision.denials else basis
        case SaleStatus.WITH_CONSENT:
            return "consent"
        case SaleStatus.NOT_STATED:
            return "doubted_silence" if decision.doubts else "silent"
    if decision.doubts:
        return "doubted_denial"
    if decision.role is Role.LISTED_DENIAL:
        return "table_denial"
    if for_money and decision.money_denials.keys() >= decision.denials.keys():
        return "money_denial"
    return "qualified_denial" if LIMITED.search(first) else "denial"


def _footer_hint(policy: Policy) -> list[Quote]:
    """A "Do Not Sell" link is no statement of the policy's, but it tells against a denial."""
    links = (x for x, _ in policy.footer_opt_outs if SELLING_WORD.search(x.sentence.text))
    return quotes(policy, links)[:1]


def _show_focus(draft: Draft, question: Question, policy: Policy, selling: Selling) -> None:
    if not (focus := focus_of(question.text)):
        return
    name, pattern = focus
    stated = selling.roles.having(*STATEMENTS, at_least=DENIAL)
    about = [x for x in best_first(policy, stated) if pattern.search(x.sentence.in_context)]
    if found := quotes(policy, about[:1]):
        draft.show(found, before=say("sell.before.focus", focus=name))
    else:
        draft.body.append(Line(say("sell.before.no_focus", focus=name)))


def _show_marketing(draft: Draft, policy: Policy) -> Recipient | None:
    """Quote who gets the data for their own ends. Returns the worst who needs no consent."""
    named = recipients(policy)
    found = [(x, named[x]) for x in (Recipient.MARKETERS, Recipient.ADVERTISERS) if x in named]
    if not found:
        return None
    receiver, evidence = min(found, key=lambda pair: bool(pair[1][0].detail))
    alike = {x.passage.number: x.probability for x in evidence if x.detail == evidence[0].detail}
    best = quotes(policy, best_first(policy, alike)[:1])
    named_already = draft.sell is SaleStatus.LEGAL_SALE_ONLY and "advertis" in draft.quotes[0].text
    if receiver is Recipient.MARKETERS or not named_already:
        draft.show(best, before=say(f"sell.before.{receiver}"))
    draft.keep([*best, *quotes(policy, [x[0].passage for _, x in found])])
    return None if evidence[0].detail else receiver


def _risk(
    verdict: SaleStatus, wording: str, receiver: Recipient | None, hint: list[Quote], policy: Policy
) -> tuple[Risk, str]:
    if verdict is SaleStatus.SELLS:
        return Risk.HIGH, verdict
    if receiver is Recipient.MARKETERS:
        return (Risk.MEDIUM if verdict is SaleStatus.DOES_NOT_SELL else Risk.HIGH), receiver
    if verdict is not SaleStatus.DOES_NOT_SELL:
        return Risk.MEDIUM, verdict
    worries = {
        "doubt": wording == "doubted_denial",
        "footer": bool(hint),
        "advertisers": receiver is Recipient.ADVERTISERS,
        "qualified": wording in ("qualified_denial", "money_denial"),
        "unread": bool(policy.unread_supplements),
    }
    return next(
        ((Risk.MEDIUM, name) for name, holds in worries.items() if holds), (Risk.LOW, verdict)
    )
