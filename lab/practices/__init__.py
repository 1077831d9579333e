"""The practices: their training data, their models and their figures."""

from lab.practices.evaluation import evaluate
from lab.practices.training import train

__all__ = ["evaluate", "train"]
