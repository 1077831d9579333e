"""What changed between two copies of a whole policy, whose documents may come, go or move."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from knowledge.changes.comparing import compare
from knowledge.changes.results import Change, Comparison, Excerpt
from knowledge.document.sentences import Sentence
from knowledge.editions import Edition
from knowledge.policy import AnalysedDocument, Policy
from knowledge.verdicts.ranking import severity
from knowledge.verdicts.selling import judge_selling


@dataclass(frozen=True)
class Revision:
    """It is false if nothing changed that matters. `comparisons` are the material ones.

    After a `switch`, the copies are for different regions or languages, and only their verdicts on
    selling are compared.
    """

    old: Policy
    new: Policy
    comparisons: Sequence[Comparison] = ()
    switch: bool = False

    def __bool__(self) -> bool:
        return bool(self.comparisons or self.selling_shift)

    @cached_property
    def selling_shift(self) -> int:
        """Above 0 if the verdict on selling got worse, and below 0 if it got better."""
        old, new = (Edition(policy.main.edition.regions) for policy in (self.old, self.new))
        if old.differs_from(new):
            return 0  # the site itself sets them apart, so neither is a later version of the other
        return severity(judge_selling(self.new)) - severity(judge_selling(self.old))

    @property
    def changes(self) -> list[Change]:
        return [x for comparison in self.comparisons for x in comparison.changes if x.material]


def revision_between(old: Sequence[AnalysedDocument], new: Sequence[AnalysedDocument]) -> Revision:
    """Compare two copies, each with its main document first."""
    before, after = Policy(None, old), Policy(None, new)
    if _sentences(before) == _sentences(after):
        return Revision(before, after)
    if old[0].edition.differs_from(new[0].edition) or (main := compare(old[0], new[0])).switch:
        return Revision(before, after, switch=True)
    earlier = {document.url: document for document in old[1:]}
    if earlier.keys() == {document.url for document in new[1:]}:
        comparisons = [main, *(compare(earlier[document.url], document) for document in new[1:])]
    else:
        comparisons = [_compare_whole(before, after)]
    return Revision(before, after, [x for x in comparisons if x.material])


def _compare_whole(old: Policy, new: Policy) -> Comparison:
    """Compare all documents as one text, since a sentence may have passed from one to another.

    A further notice may only be one that wasn't found before, so it matters if it shifts a verdict.
    """
    comparison = compare(_as_one(old), _as_one(new))
    changes = [change for change in comparison.changes if change.material]
    places = {_url_of(change.new, new) for change in changes if change.new}
    gained = {document.url for document in new.documents[1:]} - {x.url for x in old.documents}
    only_gained = places <= gained and not any(change.old for change in changes)
    if only_gained and len(new.documents) > len(old.documents) and not comparison.shifts:
        return Comparison()
    # A comparison has one address for all of its quotes to link to.
    return replace(comparison, url=places.pop() if len(places) == 1 else "")


def _as_one(policy: Policy) -> AnalysedDocument:
    sentences: list[Sentence] = []
    for document in policy.documents:
        first = sentences[-1].segment + 1 if sentences else 0
        sentences += [replace(x, segment=first + x.segment) for x in document.analysis.sentences]
    analysis = replace(policy.main.analysis, sentences=sentences)
    return replace(policy.main, analysis=analysis, vectors=policy.vectors)


def _url_of(excerpt: Excerpt, policy: Policy) -> str:
    return policy.passages[excerpt.number].url


def _sentences(policy: Policy) -> list[str]:
    return [passage.sentence.in_context for passage in policy.passages]
