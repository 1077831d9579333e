"""A log that holds no token and nobody's words."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

OURS = ("adapters", "bot", "nlu", "knowledge")
# Below WARNING these log whole payloads, and addresses that contain a token.
TALKATIVE = ("telegram", "discord", "httpx", "httpcore", "aiohttp")


def describe(error: BaseException) -> str:
    """The error's type and frames. Its message is left out: that may quote a question or token."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{type(error).__name__}\n{frames}".rstrip()


class DiscreetFormatter(logging.Formatter):
    """Leaves out exception messages, and the values that libraries put into their lines."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.partition(".")[0] in OURS
        text = record.getMessage() if ours else f"{record.name}: {_without_values(record)}"
        if record.exc_info and record.exc_info[1]:
            text += f" {describe(record.exc_info[1])}"
        return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname} {text}"


def _without_values(record: logging.LogRecord) -> str:
    text = str(record.msg)
    if record.args and isinstance(record.args, tuple):
        text %= tuple(value if isinstance(value, int | float) else "…" for value in record.args)
    # asyncio appends the failed task, with its exception's message, on further lines.
    return text.partition("\n")[0]


@contextmanager
def discreet_logging() -> Iterator[None]:
    """Log to standard error while the block runs."""
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter())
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
