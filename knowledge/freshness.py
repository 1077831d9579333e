"""When a stored policy is read again."""

from datetime import timedelta

from knowledge.acquire.page import now
from knowledge.policy import NO_HOST
from knowledge.store.holdings import Holding

FRESH_FOR = timedelta(days=7)
RETRY_AFTER = timedelta(hours=1)


def is_stale(holding: Holding) -> bool:
    """Never for files that an operator added."""
    return any(not x.dated or now() - x.fetched_at > FRESH_FOR for x in holding.from_the_web)


def is_due(holding: Holding) -> bool:
    """Whether a question should wait for a refresh."""
    somewhere = bool(holding.addresses) or not holding.site.endswith(NO_HOST)
    resting = holding.failed_at is not None and now() - holding.failed_at < RETRY_AFTER
    return somewhere and not resting and is_stale(holding)


def may_have_its_own(holding: Holding) -> bool:
    """Whether it is time to look again at a subdomain that fell back to its parent."""
    return holding.fell_back_at is not None and now() - holding.fell_back_at > FRESH_FOR
