"""Train and measure the opt-out finder."""

from lab.opt_outs import links, sentences


def train() -> None:
    sentences.train()  # first, because its score is a feature of the other models
    links.train()


def evaluate() -> dict[str, float]:
    return sentences.evaluate() | links.evaluate()
