"""The selling verdict: its training data, its model and its figures."""

from lab.selling.evaluation import evaluate
from lab.selling.training import train

__all__ = ["evaluate", "train"]
