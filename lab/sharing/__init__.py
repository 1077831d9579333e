"""Train and measure the share statement and the disclosures."""

from lab.sharing import disclosures, statements


def train() -> None:
    statements.train()
    disclosures.train()


def evaluate() -> dict[str, float]:
    return statements.evaluate() | disclosures.evaluate()
