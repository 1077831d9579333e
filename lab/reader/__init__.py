"""The reader: its ranker, its cross-encoder and their combiner."""

from lab.reader.evaluation import evaluate

__all__ = ["evaluate", "train"]


def train() -> None:
    """Rebuild all of the reader's weights, which takes about an hour on one core."""
    from lab.reader import training  # only this needs torch

    training.train()
