"""The rule that turns the roles of a policy's sentences into its status on selling."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from knowledge.analysis.findings import Finding
from knowledge.analysis.selling_roles import ADMITTING, Role

# How probable a role must be to count, chosen by cross-validation. Any admission outranks every
# denial, and a doubtful one is still shown, because a wrong "does not sell" is the worst error.
ADMISSION = 0.5
CONTRADICTION = 0.7  # for a mere list of data sold to outrank a denial
LIMIT = 0.8  # to confine a list of data sold to the legal sense
OFFER = 0.65
DENIAL = 0.4
CONSENT = 0.3
DOUBT = 0.25


class SaleStatus(StrEnum):
    SELLS = "sells"
    LEGAL_SALE_ONLY = "legal_sale_only"
    WITH_CONSENT = "with_consent"
    DOES_NOT_SELL = "does_not_sell"
    NOT_STATED = "not_stated"


ADMISSIONS = (SaleStatus.SELLS, SaleStatus.LEGAL_SALE_ONLY)


class Roles:
    """The probability of each role for each sentence: the mean of the models that found them."""

    def __init__(self, found: Sequence[Finding]) -> None:
        self._findings = found
        self._models = sorted({finding.detail for finding in found})
        self._found: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for finding in found:
            self._found[finding.sentence][finding.label] += finding.probability / len(self._models)

    def by_model(self) -> list["Roles"]:
        return [Roles([x for x in self._findings if x.detail == name]) for name in self._models]

    def having(self, *roles: Role, at_least: float) -> dict[int, float]:
        """Return the sentences that probably have one of `roles`, and how probably."""
        sums = {
            sentence: sum(chances.get(role, 0) for role in roles)
            for sentence, chances in self._found.items()
        }
        return {sentence: total for sentence, total in sums.items() if total >= at_least}


@dataclass(frozen=True)
class Decision:
    """Each mapping is from a sentence's number to its probability.

    `grounds` decided the status, and `role` is theirs. `doubts` may be admissions, though none is
    sure enough to decide.
    """

    status: SaleStatus
    role: Role | None
    grounds: dict[int, float]
    denials: dict[int, float]
    money_denials: dict[int, float]
    offers: dict[int, float]
    doubts: dict[int, float]


def decide(roles: Roles) -> Decision:
    """Return the first line of the rule that some sentence supports."""
    denials = roles.having(Role.DENIAL, Role.QUALIFIED_DENIAL, Role.MONEY_DENIAL, at_least=DENIAL)
    sale = roles.having(Role.SALE, at_least=ADMISSION)
    listed = roles.having(
        Role.SALE, Role.LISTED_SALE, at_least=CONTRADICTION if denials else ADMISSION
    )
    legal = roles.having(Role.LEGAL_SALE, at_least=ADMISSION)
    limited = roles.having(Role.LEGAL_SALE, at_least=LIMIT)
    any_sale = roles.having(Role.SALE, Role.LISTED_SALE, Role.LEGAL_SALE, at_least=ADMISSION)
    offers = roles.having(Role.OPT_OUT_OFFER, Role.LEGAL_SALE, at_least=OFFER)
    consent = roles.having(Role.CONSENT_ONLY, at_least=CONSENT)
    money = roles.having(Role.MONEY_DENIAL, at_least=DENIAL)
    table = roles.having(Role.LISTED_DENIAL, at_least=DENIAL)
    doubts = roles.having(*ADMITTING, at_least=DOUBT)
    rule = (
        (SaleStatus.SELLS, Role.SALE, sale),
        (SaleStatus.SELLS, Role.LISTED_SALE, {} if limited or money else listed),
        (SaleStatus.LEGAL_SALE_ONLY, Role.LEGAL_SALE, legal),
        (SaleStatus.LEGAL_SALE_ONLY, Role.LISTED_SALE, any_sale),
        (SaleStatus.LEGAL_SALE_ONLY, Role.OPT_OUT_OFFER, offers),
        (SaleStatus.WITH_CONSENT, Role.CONSENT_ONLY, {} if denials else consent),
        (SaleStatus.DOES_NOT_SELL, Role.DENIAL, denials),
        (SaleStatus.DOES_NOT_SELL, Role.LISTED_DENIAL, table),
    )
    silent: tuple[SaleStatus, None, dict[int, float]] = (SaleStatus.NOT_STATED, None, {})
    status, role, grounds = next((line for line in rule if line[2]), silent)
    return Decision(status, role, grounds, denials, money, offers, doubts)


def dissent(roles: Roles, status: SaleStatus) -> Decision | None:
    """Return what one model alone decides, if that isn't the `status` of the two together."""
    alone = (decide(opinion) for opinion in roles.by_model())
    return next((decision for decision in alone if decision.status is not status), None)
