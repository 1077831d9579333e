"""What `serve` counts for Prometheus. No label names a person, a chat or a site."""

from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import Counter, Gauge, Histogram, start_http_server

from bot.settings import Settings
from bot.storage import Store
from knowledge.errors import SetupError, cause

SECONDS = (0.01, 0.05, 0.25, 1, 5, 20, 60, 300)

ANSWERS = Histogram(
    "fineprint_answer_seconds", "Time to a reply", ["platform", "status"], buckets=SECONDS
)
ERRORS = Counter("fineprint_errors", "Messages that got an apology")
JOBS = Histogram(
    "fineprint_job_seconds", "Time for a fetch or an analysis", ["lane", "outcome"], buckets=SECONDS
)
CRASHES = Counter("fineprint_lease_lapses", "Jobs whose worker died")
PLATFORMS = Gauge("fineprint_platform_up", "1 while a platform is running", ["platform"])
PENDING = Gauge("fineprint_readings_waiting", "Questions that wait for a reading")
_SITES = Gauge("fineprint_sites", "Stored sites")
_OVERDUE = Gauge("fineprint_checks_overdue", "Watched sites whose check is due")
_ALERTS = Gauge("fineprint_alerts_waiting", "Unsent alerts, with those held for a digest")


@contextmanager
def published(settings: Settings, store: Store) -> Iterator[None]:
    """Serve the metrics during the block, on their own port so that the public can't see them."""
    if settings.metrics_port is None:
        yield
        return
    _SITES.set_function(lambda: len(store.sites()))
    _OVERDUE.set_function(store.watches.overdue)
    _ALERTS.set_function(store.outbox.waiting)
    try:
        server, _ = start_http_server(settings.metrics_port, settings.web_host)
    except OSError as error:
        port, why = settings.metrics_port, str(error.strerror)
        raise SetupError(cause("settings.metrics_port", port=port, why=why)) from None
    with server:
        try:
            yield
        finally:
            server.shutdown()
