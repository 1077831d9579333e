"""Whether two texts that someone gave can stand as versions of a policy."""

from knowledge.changes.words import keys_of
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError, Status

ALIKE = 0.5  # the share of their words that two texts have in common
DOUBTFUL = (Status.NO_POLICY, Status.UNREADABLE)


def fault_in(found: PolicyPage, other: PolicyPage) -> ReadError | None:
    """A bot wall or an emptied page is no version. An excerpt is one, if the other is like it."""
    fault = found.fault()
    if not (fault and fault.status in DOUBTFUL):
        return fault
    own, others = ({key for x in y.sentences for key in keys_of(x.text)} for y in (found, other))
    return None if own and len(own & others) >= ALIKE * len(own | others) else fault
