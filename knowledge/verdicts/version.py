"""The stamp on stored verdicts. They are cheap to make again, so any edit of a rule changes it."""

import hashlib
from functools import cache
from pathlib import Path

from knowledge.models.version import models_version
from knowledge.verdicts.rating import POINTS_FILE


@cache
def verdicts_version() -> str:
    rules = [*sorted(Path(__file__).parent.rglob("*.py")), POINTS_FILE]
    content = b"".join(path.read_bytes() for path in rules)
    return hashlib.sha256(models_version().encode() + content).hexdigest()
