"""Stances on a practice that has no trained model, from the examples in its declaration."""

import numpy as np

from knowledge.analysis.stances import Stance, candidates
from knowledge.models.encoder import Encoder
from knowledge.models.tokens import negated, tokens
from knowledge.policy import Evidence, Policy
from knowledge.taxonomy.practice import Practice

ALIKE = 0.45  # cosine similarity


class Resemblance:
    """A sentence with a cue counts if it is like an example, and liker than to any `other` one.

    Vectors hardly tell a statement from its denial, so the words decide between yes and no.
    """

    def __init__(self, practice: Practice, encoder: Encoder) -> None:
        self._practice = practice
        self._about = encoder.encode(practice.examples.yes + practice.examples.no)
        self._other = encoder.encode(practice.examples.other)

    def evidence(self, policy: Policy) -> list[Evidence]:
        found = []
        for number in candidates(self._practice, [x.sentence for x in policy.passages]):
            passage, vector = policy.passages[number], policy.vectors[number]
            likeness = float(np.max(self._about @ vector))
            if likeness > np.max(self._other @ vector, initial=ALIKE):
                stance = Stance.NO if self._denies(passage.sentence.in_context) else Stance.YES
                found.append(Evidence(passage, stance, (1 + likeness) / 2))
        return found

    def _denies(self, text: str) -> bool:
        affirmed = " ".join(word for word in negated(tokens(text)) if not word.startswith("¬"))
        return not self._practice.cue.search(affirmed)
