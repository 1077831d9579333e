"""Does it sell my data? The answer, and why it carries the risk that it does."""

from dataclasses import dataclass, field

from knowledge.analysis.disclosures import OWN_USE, Recipient
from knowledge.analysis.findings import Finding
from knowledge.analysis.selling_roles import SELLING_WORD, TOPIC, Role
from knowledge.analysis.share_statement import POLARITY, SHARE_STATEMENT
from knowledge.languages.pack import page_pattern, text_pattern
from knowledge.policy import Passage, Policy
from knowledge.retrieval.index import in_categories, nearest
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.context import best_first, with_context
from knowledge.verdicts.partial import allowing_for_unread
from knowledge.verdicts.recipients import commercial_recipients, needs_consent
from knowledge.verdicts.selling_rule import (
    ADMISSIONS,
    DENIAL,
    Decision,
    Roles,
    SaleStatus,
    decide,
    dissent,
)
from knowledge.verdicts.verdict import SELL, Question, Verdict

FOR_MONEY = 0.6  # how sure the models must be for a headline to say "for money"
ANSWERS = {SaleStatus.DOES_NOT_SELL: Answer.NO, SaleStatus.NOT_STATED: Answer.NOT_STATED}
# Sun's class for each status. It stands in where a policy has no general statement on sharing, or
# one that its own admissions or denials belie.
IMPLIED_CLASS = {
    SaleStatus.SELLS: "sellshare",
    SaleStatus.LEGAL_SALE_ONLY: "nolimitshare",
    SaleStatus.WITH_CONSENT: "shareonlyconsent",
    SaleStatus.DOES_NOT_SELL: "notsell",
}
ANY_SALE = Question(SELL)


@dataclass(frozen=True, kw_only=True)
class SellingVerdict(Verdict):
    """Its `contrary` passages are the denials beside an admission, or else possible admissions."""

    status: SaleStatus
    statement: Passage | None  # the policy's general attitude to sharing
    share_statement: dict[str, str] | None  # that attitude's class and polarity
    denials: list[Passage]  # of selling in general, or for money
    partial_denials: list[Passage]  # for only some data, or only minors
    footer_links: list[Passage]  # "Do Not Sell", where the policy admits nothing
    third_parties: dict[Recipient, list[Passage]]  # who gets data for their own ends, worst first
    offers: list[Passage]  # of a way to opt out of sales
    unclear: bool = False  # the two models, each alone, come to different statuses
    dissent: list[Passage] = field(default_factory=list)  # what the outvoted one rests on
    own_use: list[Passage] = field(default_factory=list)  # on other recipients' own ends

    @property
    def admits_sale(self) -> bool:
        return self.status in ADMISSIONS

    @property
    def doubted(self) -> bool:
        """Whether it rests on a denial or on silence, though a passage may say otherwise."""
        return self.answer is not Answer.YES and (self.unclear or bool(self.contrary))


def judge_selling(policy: Policy, question: Question = ANY_SALE) -> SellingVerdict:
    found = policy.evidence(TOPIC)
    roles = Roles(
        [Finding(TOPIC, x.passage.number, x.label, x.probability, x.detail) for x in found]
    )
    decision = decide(roles)
    status = decision.status
    grounds = best_first(policy, decision.grounds)
    denials = best_first(policy, decision.money_denials or decision.denials)
    other = dissent(roles, status)
    claim = f"unclear_{status}" if other else _claim(policy, roles, decision, grounds, denials)
    own_use = best_first(
        policy, {x.passage.number: x.probability for x in policy.evidence(OWN_USE)}
    )
    footer_links = _footer_links(policy) if status in ANSWERS else []
    third_parties, unconsented = _third_parties(policy)
    risk, reason = _risk(status, claim, unconsented, footer_links, own_use)
    statement, share_statement = _share_statement(policy, status)
    partial = roles.having(Role.PARTIAL_DENIAL, Role.MINOR_DENIAL, at_least=DENIAL)
    verdict = SellingVerdict(
        question,
        ANSWERS.get(status, Answer.YES),
        claim,
        risk,
        reason,
        grounds,
        contrary=denials if status in ADMISSIONS else best_first(policy, decision.doubts),
        related=[] if grounds else _on_sharing(policy, question, statement),
        status=status,
        statement=statement,
        share_statement=share_statement,
        denials=best_first(policy, decision.denials),
        partial_denials=best_first(policy, partial),
        footer_links=footer_links,
        third_parties=third_parties,
        offers=best_first(policy, decision.offers),
        unclear=other is not None,
        dissent=best_first(policy, other.grounds) if other else [],
        own_use=own_use,
    )
    return allowing_for_unread(policy, verdict)


def _risk(
    status: SaleStatus,
    claim: str,
    unconsented: Recipient | None,
    footer_links: list[Passage],
    own_use: list[Passage],
) -> tuple[Risk, str]:
    """Return the risk and its reason. Only a denial with nothing against it is low."""
    if status is SaleStatus.SELLS:
        return Risk.HIGH, status
    if unconsented is Recipient.MARKETERS:
        return (Risk.MEDIUM if status is SaleStatus.DOES_NOT_SELL else Risk.HIGH), "marketers"
    if status is not SaleStatus.DOES_NOT_SELL:
        return Risk.MEDIUM, status
    if claim == "doubted_denial":
        return Risk.MEDIUM, "doubt"
    if claim == f"unclear_{status}":
        return Risk.MEDIUM, "unclear"
    if footer_links:
        return Risk.MEDIUM, "footer"
    if unconsented is Recipient.ADVERTISERS:
        return Risk.MEDIUM, "advertisers"
    if own_use:
        return Risk.MEDIUM, "own_use"
    if claim in ("qualified_denial", "money_denial"):
        return Risk.MEDIUM, "qualified"
    return Risk.LOW, status


def _claim(
    policy: Policy, roles: Roles, decision: Decision, grounds: list[Passage], denials: list[Passage]
) -> str:
    """Return the code for a headline that claims no more than the quotes under it."""
    first = " ".join(with_context(policy, grounds[0])) if grounds else ""
    for_money = denials and decision.money_denials.get(denials[0].number, 0) >= FOR_MONEY
    match decision.status:
        case SaleStatus.SELLS if decision.denials:
            return "sale_and_denial"
        case SaleStatus.SELLS if decision.role is Role.LISTED_SALE:
            or_shares = text_pattern(policy.language, "sharing").search(first)
            return "listed_sale_or_share" if or_shares else "listed_sale"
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
    limited = roles.having(Role.QUALIFIED_DENIAL, Role.MONEY_DENIAL, at_least=DENIAL)
    return "qualified_denial" if grounds[0].number in limited else "denial"


def _footer_links(policy: Policy) -> list[Passage]:
    """A "Do Not Sell" link is no statement of the policy's, but it tells against a denial."""
    words = SELLING_WORD, page_pattern("selling_word")
    links = (link for link, _ in policy.footer_opt_outs)
    return [link for link in links if any(word.search(link.sentence.text) for word in words)]


def _third_parties(policy: Policy) -> tuple[dict[Recipient, list[Passage]], Recipient | None]:
    """Return the passages on marketers and advertisers, and the worst who needs no consent."""
    named = commercial_recipients(policy)
    found = sorted(named, key=lambda recipient: needs_consent(named[recipient][0]))
    passages: dict[Recipient, list[Passage]] = {}
    for recipient in found:
        first = named[recipient][0]
        alike = [x for x in named[recipient] if needs_consent(x) == needs_consent(first)]
        passages[recipient] = best_first(policy, {x.passage.number: x.probability for x in alike})
    return passages, next((x for x in found if not needs_consent(named[x][0])), None)


def _share_statement(
    policy: Policy, status: SaleStatus
) -> tuple[Passage | None, dict[str, str] | None]:
    agreeing = (x for x in policy.evidence(SHARE_STATEMENT)[:1] if _agrees(x.label, status))
    found = next(agreeing, None)
    label = found.label if found else IMPLIED_CLASS.get(status)
    described = {"class": label, "polarity": POLARITY[label]} if label else None
    return found.passage if found else None, described


def _agrees(label: str, status: SaleStatus) -> bool:
    if status is SaleStatus.SELLS or label == IMPLIED_CLASS[SaleStatus.SELLS]:
        return label == IMPLIED_CLASS.get(status)
    return POLARITY[label] != "positive" or status is not SaleStatus.LEGAL_SALE_ONLY


def _on_sharing(policy: Policy, question: Question, statement: Passage | None) -> list[Passage]:
    """Return the share statement, or else the passages that are nearest to the question."""
    if statement:
        return [statement]
    if question.vector is None:
        return []
    found = nearest(policy, question.vector, in_categories(policy, question.categories), 5)
    return [passage for passage, _ in found if len(passage.sentence.text) > 60]
