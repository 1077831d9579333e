"""Answer a specific question: retrieve passages, then read them."""

from dataclasses import dataclass
from typing import Protocol

from knowledge.models.encoder import Encodes
from knowledge.policy import Passage, Policy
from knowledge.retrieval.search import search
from knowledge.taxonomy.practice import Answer

MOST_PASSAGES = 5


@dataclass(frozen=True)
class Reading:
    """What a policy says to one question.

    `answer` is to the question as typed. None is an open question that the first passage answers
    or, if not `sure`, no answer at all. `passages` are best first, and the first `supporting` of
    them answer the question. `related` says whether the first is at least on its subject.
    """

    answer: Answer | None
    sure: bool
    passages: list[Passage]
    supporting: int = 0
    related: bool = False


class Reader(Protocol):
    def read(self, policy: Policy, question: str) -> Reading:
        """Return the policy's answer. The question has "this site" in place of the site's name."""


class EmbeddedReader:
    def __init__(self, encoder: Encodes, threads: int | None = None) -> None:
        self._encoder, self._threads = encoder, threads

    def read(self, policy: Policy, question: str) -> Reading:
        passages = search(policy, question, self._encoder.encode([question])[0], MOST_PASSAGES)
        return Reading(None, sure=False, passages=passages)
