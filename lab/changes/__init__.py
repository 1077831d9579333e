"""The comparison of versions: its two trained models, and its measures."""

from lab.changes import edits, matching, materiality, substance


def train() -> None:
    substance.train()
    materiality.train()  # which weighs what the first model says


def evaluate() -> dict[str, float]:
    return matching.evaluate() | edits.evaluate() | substance.evaluate() | materiality.evaluate()
