"""Which new texts must be fetched a second time before they count as a site's policy.

A faulty fetch loses text, or brings some other page, but it invents no admission. So a text that
only adds or worsens counts at once. Any other is a *candidate* until a later fetch shows it too.
"""

import hashlib
from dataclasses import dataclass

from knowledge.changes.results import Effect
from knowledge.changes.revisions import Revision
from knowledge.document.unread import PartKind, UnreadPart
from knowledge.verdicts.selling import judge_selling


@dataclass(frozen=True)
class Doubt:
    """Why a text must wait. Texts that differ from the policy in the same ways share a `digest`.

    A `warning` is given with every answer meanwhile, if the text is worse.
    """

    digest: str
    warning: UnreadPart | None


def doubt_about(revision: Revision, *, shrunken: bool) -> Doubt | None:
    """Return why the revision's new text needs confirming, or None if it doesn't."""
    if not (shrunken or revision.switch or _loses_or_improves(revision)):
        return None
    return Doubt(_digest(revision), _warning(revision))


def _loses_or_improves(revision: Revision) -> bool:
    if revision.selling_shift < 0 or Effect.BETTER in _effects(revision):
        return True
    lost = {x.old.text for x in revision.changes if x.old and not x.new}
    if _newly_sells(revision):  # an admission explains why the denials have gone
        lost -= {passage.sentence.text for passage in judge_selling(revision.old).denials}
    return bool(lost)


def _newly_sells(revision: Revision) -> bool:
    return revision.selling_shift > 0 and judge_selling(revision.new).admits_sale


def _warning(revision: Revision) -> UnreadPart | None:
    url = revision.new.main.url
    if _newly_sells(revision):
        return UnreadPart(PartKind.NEW_SALE, url)
    # A change whose direction is unknown may be for the worse.
    new_words = any(x.new and x.effect is not Effect.BETTER for x in revision.changes)
    if revision.selling_shift > 0 or new_words or Effect.WORSE in _effects(revision):
        return UnreadPart(PartKind.NEW_TEXT, url)
    return None


def _effects(revision: Revision) -> set[Effect]:
    shifts = [shift for comparison in revision.comparisons for shift in comparison.shifts]
    return {change.effect for change in revision.changes} | {shift.effect for shift in shifts}


def _digest(revision: Revision) -> str:
    """Return a digest of what matters, since a page's date or address may differ at each fetch."""
    changes = sorted(
        (change.old.text if change.old else "", change.new.text if change.new else "")
        for change in revision.changes
    )
    region = revision.new.main.analysis.region if revision.switch else None
    return hashlib.sha256(ascii([changes, revision.selling_shift, region]).encode()).hexdigest()
