"""A log that holds no token and nobody's words."""

import json
import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

OURS = ("adapters", "bot", "nlu", "knowledge")
# Below WARNING these log whole payloads, and addresses that contain a token.
TALKATIVE = ("telegram", "discord", "httpx", "httpcore", "aiohttp", "huey")
STANDARD = frozenset({*vars(logging.makeLogRecord({})), "message", "asctime"})


def describe(error: BaseException) -> str:
    """The error's type and frames. Its message is left out: that may quote a question or token."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{type(error).__name__}\n{frames}".rstrip()


class DiscreetFormatter(logging.Formatter):
    """Leaves out exception messages, and the values that libraries put into their lines."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.partition(".")[0] in OURS
        message = record.getMessage() if ours else _without_values(record)
        fields = {x: y for x, y in vars(record).items() if ours and x not in STANDARD}
        if record.exc_info and record.exc_info[1]:
            fields["error"] = describe(record.exc_info[1])
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        if self._as_json:
            line = {"time": time, "level": record.levelname, "logger": record.name}
            return json.dumps({**line, "message": message, **fields}, default=str)
        words = [time[:19], record.levelname, *[f"{record.name}:"] * (not ours), message]
        return " ".join([*words, *(f"{name}={value}" for name, value in fields.items())])


def _without_values(record: logging.LogRecord) -> str:
    text = str(record.msg)
    if record.args and isinstance(record.args, tuple):
        text %= tuple(value if isinstance(value, int | float) else "…" for value in record.args)
    # asyncio appends the failed task, with its exception's message, on further lines.
    return text.partition("\n")[0]


@contextmanager
def discreet_logging(form: str | None = None) -> Iterator[None]:
    """Log to standard error while the block runs: by default, as text only on a terminal."""
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter(form == "json" if form else not sys.stderr.isatty()))
    levels = dict.fromkeys(OURS, logging.INFO) | dict.fromkeys(TALKATIVE, logging.WARNING)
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
