"""Who gets my data?"""

import re

from bot.messages import Line
from bot.replies.draft import Draft
from bot.replies.quoting import best_first, quotes
from bot.skills.focus import focus_of
from bot.skills.question.opt_out import links_of
from bot.wording import join_words, say
from knowledge.analysis.disclosures import Recipient
from knowledge.policy import Evidence, Policy
from knowledge.retrieval.index import in_categories, nearest
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.selling import SURE_OF_MARKETERS, read_selling, recipients
from knowledge.verdicts.selling_rule import SaleStatus
from nlu.understanding import Question

MOST_NAMED = 3
OFTEN_MISTAKEN = (Recipient.MARKETERS, Recipient.PARTNERS, Recipient.AFFILIATES)
ASKED_ABOUT = {
    Recipient.MARKETERS: r"marketer|marketing|broker",
    Recipient.ADVERTISERS: r"advertis|\bads?\b",
    Recipient.AFFILIATES: r"affiliate|parent compan|subsidiar|sister compan",
    Recipient.PROVIDERS: r"provider|vendor|contractor|supplier|processor",
    Recipient.BUYERS: r"merge|acqui|bought|bankrupt|buyer",
}
RISKS = {  # the first that holds is the reason
    "sells": Risk.HIGH,
    Recipient.MARKETERS: Risk.HIGH,
    Recipient.ADVERTISERS: Risk.HIGH,
    Recipient.PARTNERS: Risk.HIGH,
    Recipient.AFFILIATES: Risk.HIGH,
    "others": Risk.HIGH,
    "silent": Risk.HIGH,
    "legal_sale": Risk.MEDIUM,
    Recipient.PROVIDERS: Risk.MEDIUM,
    "open": Risk.MEDIUM,  # few recipients found is no promise that there are no more
    "routine": Risk.LOW,
    "no": Risk.LOW,
}


def answer_sharing(question: Question, policy: Policy) -> Draft:
    selling, named = read_selling(policy), recipients(policy)
    verdict = selling.decision.verdict
    denials = quotes(policy, [x.passage for x in named.pop(Recipient.NOBODY, [])])
    admits = verdict in (SaleStatus.SELLS, SaleStatus.LEGAL_SALE_ONLY)
    sales = quotes(policy, best_first(policy, selling.decision.grounds)) if admits else []
    asked = next((k for k, v in ASKED_ABOUT.items() if re.search(v, question.text)), None)
    shown = sorted(named, key=lambda recipient: recipient is not asked)[:MOST_NAMED]
    answer = Answer.YES if named or sales else Answer.NO if denials else Answer.NOT_STATED
    holds: dict[str, object] = {
        "sells": verdict is SaleStatus.SELLS,
        "legal_sale": admits,
        **{reason_of(x): True for evidence in named.values() for x in evidence if not x.detail},
        "silent": answer is Answer.NOT_STATED,
        "open": not denials,
        "routine": named,
        "no": True,
    }
    reason = next(name for name in RISKS if holds.get(name))
    draft = Draft(
        _headline(answer, named, shown, asked),
        RISKS[reason],
        say(f"share.because.{reason}"),
        Answer.NOT_STATED if named and asked and asked not in named else answer,
        verdict,
        selling.share_statement,
        links=links_of(policy),
        cautious=answer is not Answer.YES,
    )
    draft.show(quotes(policy, [named[recipient][0].passage for recipient in shown]), MOST_NAMED)
    if reason in ("sells", "legal_sale") or not named:
        draft.show(sales)
    draft.show(denials, before=say("practice.contrary") if draft.body else "")
    _show_focus(draft, question, policy)
    draft.keep(quotes(policy, [evidence[0].passage for evidence in named.values()]))
    draft.keep([*quotes(policy, [selling.statement] if selling.statement else []), *sales[:1]])
    if not draft.body:
        draft.show(draft.quotes, before=say("practice.closest"))
    return draft


def reason_of(disclosure: Evidence) -> str:
    """Its key in RISKS, if it has one. A doubtful recipient isn't named as the reason."""
    doubtful = disclosure.label in OFTEN_MISTAKEN and disclosure.probability < SURE_OF_MARKETERS
    return "others" if doubtful else disclosure.label


def _headline(
    answer: Answer,
    named: dict[Recipient, list[Evidence]],
    shown: list[Recipient],
    asked: Recipient | None,
) -> str:
    if not named:
        return say({Answer.YES: "share.sold", Answer.NO: "share.no"}.get(answer, "share.silent"))
    names = [say(f"share.recipients.{recipient}") for recipient in shown]
    names = [
        say("share.consent", recipient=name) if named[recipient][0].detail else name
        for recipient, name in zip(shown, names, strict=True)
    ]
    if asked and asked not in named:
        return say(
            "share.not_that", asked=say(f"share.recipients.{asked}"), recipients=join_words(names)
        )
    key = "share.yes_and_others" if len(named) > len(shown) else "share.yes"
    return say(key, recipients=join_words(names))


def _show_focus(draft: Draft, question: Question, policy: Policy) -> None:
    """What the sharing segments say of the company, people or data that the question names."""
    focuses = [(name, re.compile(rf"(?i)\b{re.escape(name)}\b")) for name in question.recipients]
    for name, pattern in [*focuses, *filter(None, [focus_of(question.text)])][:2]:
        about = in_categories(policy, question.categories)
        about = [passage for passage in about if pattern.search(passage.sentence.text)]
        if found := nearest(policy, question.vector, about, 1):
            draft.show(quotes(policy, [found[0][0]]), before=say("share.named", name=name))
        else:
            draft.body.append(Line(say("share.not_named", name=name)))
