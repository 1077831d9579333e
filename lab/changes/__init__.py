"""The comparison of versions: its one trained model, and its measures."""

from lab.changes import edits, matching, substance
from lab.changes.substance import train

__all__ = ["evaluate", "train"]


def evaluate() -> dict[str, float]:
    return matching.evaluate() | edits.evaluate() | substance.evaluate()
