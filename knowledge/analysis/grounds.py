"""What an answer in chat would quote. A report must not call its subject missing."""

import numpy as np

from knowledge.analysis.practices.answer import answer_from
from knowledge.policy import Passage, Policy
from knowledge.taxonomy.practice import Answer, shipped_practices


def grounds_of(policy: Policy, practice: str, only: Answer | None = None) -> list[Passage]:
    """The passages behind the answer on `practice`, best first; none if it is not `only`."""
    unranked = np.zeros(len(policy.passages), np.float32)
    found = answer_from(shipped_practices()[practice], policy.evidence(practice), unranked)
    return found.grounds if only in (None, found.answer) else []
