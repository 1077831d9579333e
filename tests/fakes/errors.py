"""Checks on an error as a person would read it."""

import re
from contextlib import contextmanager

import pytest

from bot.wording import explain


@contextmanager
def raises_saying(kind, pattern):
    """Like `pytest.raises`, but match `pattern` against the wording of the error's cause."""
    with pytest.raises(kind) as raised:
        yield raised
    assert re.search(pattern, explain(raised.value.cause))
