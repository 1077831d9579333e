"""The passages that best answer a question.

FAISS finds candidates by meaning and BM25 by exact words, and a small network orders them.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from knowledge.document.sentences import Kind
from knowledge.models.cross_encoder import FOLDER
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Floats, Places, arrays_in
from knowledge.policy import Passage, Policy
from knowledge.retrieval.features import FEWEST_WORDS, prepared
from knowledge.retrieval.index import nearest_rows

RANKER = FOLDER / "ranker.npz"
CANDIDATES = 50  # by meaning, and as many again by words


@dataclass(frozen=True)
class Ranker:
    """`question_map` moves a question's vector towards those of its answers.

    The rest is a network with one hidden layer, over a passage's features.
    """

    question_map: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats

    def scores(self, features: Floats) -> Floats:
        hidden = np.einsum("pf,fh->ph", features, self.hidden) + self.hidden_bias
        return np.asarray(np.einsum("ph,h->p", np.maximum(hidden, 0), self.output))


@dataclass(frozen=True)
class Hit:
    """`chance` is that of being the answer, if the policy has one: they add up to one."""

    passage: Passage
    chance: float
    similarity: float


def search(policy: Policy, question: str, vector: Vectors, limit: int) -> list[Passage]:
    """Return up to `limit` passages, best first, even if none is on the subject."""
    return [hit.passage for hit in hits(policy, question, vector, limit)]


def hits(
    policy: Policy, question: str, vector: Vectors, limit: int, ranker: Ranker | None = None
) -> list[Hit]:
    """Return what `search` does, with the ranker's figures."""
    if not policy.passages or not prepared(policy).quotable.size:
        return []
    ranker = ranker or shipped_ranker()
    numbers, features = candidates(policy, question, vector, ranker.question_map)
    scores = ranker.scores(features)
    chances = np.exp(scores - np.logaddexp.reduce(scores))
    found: list[Hit] = []
    for row in np.argsort(-scores, kind="stable"):
        passage = policy.passages[numbers[row]]
        if len(found) == limit:
            break
        if not any(_same_quote(passage, hit.passage) for hit in found):
            similarity = policy.vectors[passage.number] @ vector
            found.append(Hit(passage, float(chances[row]), float(similarity)))
    return found


def candidates(
    policy: Policy, question: str, vector: Vectors, question_map: Floats
) -> tuple[Places, Floats]:
    """Return the numbers of the passages that are worth ranking, and their features."""
    indexes = prepared(policy)
    tuned = vector + np.einsum("d,de->e", vector, question_map)
    tuned /= np.linalg.norm(tuned)
    features = indexes.features(question, vector, tuned)
    by_meaning = [number for number, _ in nearest_rows(policy, tuned, indexes.quotable, CANDIDATES)]
    matching = indexes.quotable[features[indexes.quotable, 0] > 0]
    by_words = matching[np.argsort(-features[matching, 0], kind="stable")[:CANDIDATES]]
    numbers = np.union1d(by_meaning, by_words)
    return numbers, features[numbers]


@cache
def shipped_ranker() -> Ranker:
    return Ranker(**{name: x.astype(np.float32) for name, x in arrays_in(RANKER).items()})


def _same_quote(one: Passage, other: Passage) -> bool:
    a, b = one.sentence, other.sentence
    stand_alone = a.kind is b.kind is Kind.PROSE and len(a.text.split()) >= FEWEST_WORDS
    return a.text == b.text and (stand_alone or (a.lead_in, a.row) == (b.lead_in, b.row))
