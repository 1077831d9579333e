"""Whether two texts that someone gave can stand as versions of a policy."""

from knowledge.changes.words import keys_of
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError, Status

ALIKE = 0.5  # the share of their words that two texts have in common
DOUBTFUL = (Status.NO_POLICY, Status.UNREADABLE)


def comparison_error(page: PolicyPage, other: PolicyPage) -> ReadError | None:
    """Return why `page` can't be compared with `other`, or None if it can.

    A bot wall or an emptied page is no version. An excerpt is one, if the other is like it.
    """
    fault = page.refusal()
    if not (fault and fault.status in DOUBTFUL):
        return fault
    own, others = (
        {key for sentence in version.sentences for key in keys_of(sentence.text)}
        for version in (page, other)
    )
    return None if own and len(own & others) >= ALIKE * len(own | others) else fault
