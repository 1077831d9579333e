"""Counts a survey's sites by their answers, and picks those that were asked for."""

from collections.abc import Callable, Sequence

from bot.messages import Line
from bot.wording import say
from knowledge.api.store import VerdictRow
from knowledge.api.verdicts import SEVERITY, Answer, Risk, SaleStatus

UNSURE = "unsure"
YES = (SaleStatus.SELLS, SaleStatus.LEGAL_SALE_ONLY, SaleStatus.WITH_CONSENT, Answer.YES)
NO = (SaleStatus.DOES_NOT_SELL, Answer.NO)
OUTCOMES = (*YES, *NO, Answer.NOT_STATED, UNSURE)
MOST_NAMED = 10  # on one line


def outcome_of(row: VerdictRow) -> str:
    """Return which of OUTCOMES a site counts under. A doubtful denial never counts as one."""
    return str(row.sell or row.answer) if row.sure else UNSURE


def asked_for(rows: Sequence[VerdictRow], *, negated: bool) -> list[VerdictRow]:
    """Return the sites that do it, the riskiest first, or those that deny it, the safest first."""
    wanted, sign = (NO, 1) if negated else (YES, -1)
    return sorted(
        (row for row in rows if outcome_of(row) in wanted),
        key=lambda row: (wanted.index(outcome_of(row)), sign * SEVERITY[Risk(row.risk)]),
    )


def counts(rows: Sequence[VerdictRow], name_of: Callable[[str], str], *, negated: bool) -> Line:
    """Return a line for each outcome. It names the sites asked for, or all if there are few."""
    wanted = NO if negated else YES
    sites: dict[str, list[str]] = {outcome: [] for outcome in (*wanted, *OUTCOMES)}
    for row in rows:
        sites[outcome_of(row)].append(row.site)
    lines = []
    for outcome, found in sites.items():
        label = say(f"survey.outcomes.{outcome}")
        names = ", ".join(map(name_of, found[:MOST_NAMED]))
        if outcome not in wanted and len(rows) > MOST_NAMED:
            key = "count"
        else:
            key = "some_named" if len(found) > MOST_NAMED else "all_named"
        if found:
            lines.append(say(f"survey.{key}", label=label, count=len(found), sites=names))
    return Line("\n".join(lines))
