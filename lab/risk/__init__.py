"""How often the product's risk levels agree with PrivacySpy's, beside other methods.

There is nothing to train: the levels come from the practices' and the disclosures' models.
"""

from lab.risk.evaluation import evaluate

__all__ = ["evaluate", "train"]


def train() -> None:
    print("Risk has no weights of its own. Train `practices`, `sharing` and `selling`.")
