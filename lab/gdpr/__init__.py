"""Train and measure the classifiers of GDPR concepts."""

from lab.gdpr.evaluation import evaluate
from lab.gdpr.training import train

__all__ = ["evaluate", "train"]
