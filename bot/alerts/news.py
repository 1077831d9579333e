"""What changed between two readings of a whole policy, which may have several documents."""

from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.api.changes import Comparison, compare
from knowledge.api.store import FetchedDocument
from knowledge.api.verdicts import Policy, judge_selling


@dataclass(frozen=True)
class News:
    """`comparisons` are the material ones. It is false if there is nothing to tell.

    `rearranged` says that documents came, went, moved or changed form, and that the selling
    verdict changed with them.
    """

    old: Policy
    new: Policy
    comparisons: list[Comparison]
    rearranged: bool

    def __bool__(self) -> bool:
        return bool(self.comparisons) or self.rearranged


def news_between(old: Sequence[FetchedDocument], new: Sequence[FetchedDocument]) -> News | None:
    """Compare two copies, each main document first. Return None for other regions or languages."""
    if old[0].document.edition.differs_from(new[0].document.edition):
        return None
    main = compare(old[0].document, new[0].document)
    if main.switch:
        return None
    earlier = {(x.document.url, x.format): x for x in old}
    pairs = [(was, x) for x in new if (was := earlier.get((x.document.url, x.format)))]
    comparisons = [
        main if was is old[0] and now is new[0] else compare(was.document, now.document)
        for was, now in pairs
    ]
    before, after = (Policy(None, [x.document for x in copies]) for copies in (old, new))
    unpaired = len(pairs) < max(len(old), len(new))
    rearranged = unpaired and judge_selling(before).status != judge_selling(after).status
    return News(before, after, [x for x in comparisons if x.material], rearranged)
