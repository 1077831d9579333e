"""Logging that never records a token or anything that a person wrote."""

import json
import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

OUR_PACKAGES = ("adapters", "bot", "nlu", "knowledge")
# Below WARNING these log whole payloads, and addresses that contain a token.
VERBOSE_LIBRARIES = ("telegram", "discord", "httpx", "httpcore", "aiohttp", "dramatiq")
STANDARD_FIELDS = frozenset({*vars(logging.makeLogRecord({})), "message", "asctime"})


def describe(error: BaseException) -> str:
    """Return the error's type and frames, but not its message, which may quote a secret."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{type(error).__name__}\n{frames}".rstrip()


class DiscreetFormatter(logging.Formatter):
    """Leaves out exception messages, and the values that libraries put into their lines."""

    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.partition(".")[0] in OUR_PACKAGES
        message = record.getMessage() if ours else _without_values(record)
        extras = vars(record).items() if ours else ()
        fields = {name: value for name, value in extras if name not in STANDARD_FIELDS}
        if record.exc_info and record.exc_info[1]:
            fields["error"] = describe(record.exc_info[1])
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        if self._as_json:
            line = {"time": time, "level": record.levelname, "logger": record.name}
            return json.dumps({**line, "message": message, **fields}, default=str)
        words = [time[:19], record.levelname, message if ours else f"{record.name}: {message}"]
        return " ".join([*words, *(f"{name}={value}" for name, value in fields.items())])


def _without_values(record: logging.LogRecord) -> str:
    text = str(record.msg)
    if record.args and isinstance(record.args, tuple):
        text %= tuple(value if isinstance(value, int | float) else "…" for value in record.args)
    # asyncio appends the failed task, with its exception's message, on further lines.
    return text.partition("\n")[0]


@contextmanager
def discreet_logging(log_format: str | None = None) -> Iterator[None]:
    """Log to standard error while the block runs: by default, as text only on a terminal."""
    handler = logging.StreamHandler()
    as_json = log_format == "json" if log_format else not sys.stderr.isatty()
    handler.setFormatter(DiscreetFormatter(as_json=as_json))
    levels = dict.fromkeys(OUR_PACKAGES, logging.INFO) | dict.fromkeys(
        VERBOSE_LIBRARIES, logging.WARNING
    )
    before = {name: logging.getLogger(name).level for name in levels}
    for name, level in levels.items():
        logging.getLogger(name).setLevel(level)
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
        for name, level in before.items():
            logging.getLogger(name).setLevel(level)
