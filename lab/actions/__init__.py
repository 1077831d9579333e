"""Train and measure the rankers of deletion routes and privacy contacts."""

from lab.actions.evaluation import evaluate
from lab.actions.training import train

__all__ = ["evaluate", "train"]
