"""The passages closest to a question, where the question or the policy is not in English."""

from collections.abc import Sequence

import numpy as np

from knowledge.analysis.multilingual.features import lexicon
from knowledge.document.sentences import Kind
from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import POLICY_LANGUAGES
from knowledge.models.encoder import Encodes, Vectors
from knowledge.models.linear import Example, Floats, shipped
from knowledge.policy import Passage, Policy
from knowledge.retrieval.index import nearest

BRIDGE = "multilingual_bridge"  # weights that turn a multilingual vector into an English one
CANDIDATES = 50
SHORTEST = 20  # characters, with the lead-in
KINDS_WORTH = 0.4  # of having all the question's kinds of word, beside the cosine
FRAMING = frozenset({"WE", "YOU", "MAY", "IF", "DATA", "USE", "negations"})


def closest(
    policy: Policy, question: str, language: str, multilingual: Encodes, limit: int
) -> list[Passage]:
    """Return up to `limit` passages, best first, even if none is on the subject.

    An English policy has only English vectors. Those pick the candidates, so that the
    multilingual encoder need not read it all.
    """
    vector = multilingual.encode([question])[0]
    in_its_space = _in_english(vector) if policy.language == ENGLISH else vector
    found = nearest(policy, in_its_space, _quotable(policy), CANDIDATES)
    passages, scores = [x for x, _ in found], np.array([score for _, score in found])
    if policy.language == ENGLISH:
        scores = (scores + multilingual.encode([x.sentence.text for x in passages]) @ vector) / 2
    if language in POLICY_LANGUAGES:
        scores += KINDS_WORTH * _shared_kinds(_kinds(question, language), passages, policy.language)
    return [passages[row] for row in np.argsort(-scores, kind="stable")[:limit]]


def _quotable(policy: Policy) -> list[Passage]:
    by_text = {
        passage.sentence.in_context: passage
        for passage in reversed(policy.passages)
        if passage.sentence.kind is not Kind.HEADING
        and len(passage.sentence.in_context) >= SHORTEST
        and not passage.sentence.text.endswith("?")
    }
    return list(by_text.values())


def _in_english(vector: Vectors) -> Vectors:
    mapped: Vectors = shipped(BRIDGE).scores([Example((), vector)])[0]
    return mapped / np.linalg.norm(mapped)


def _kinds(text: str, language: str) -> set[str]:
    return {kind for token in lexicon(language).tokens(text) for kind in token.kinds} - FRAMING


def _shared_kinds(asked: set[str], passages: Sequence[Passage], language: str) -> Floats:
    """Return the share of the question's kinds of word that each passage has."""
    shared = [len(asked & _kinds(passage.sentence.in_context, language)) for passage in passages]
    return np.array(shared, np.float32) / np.float32(len(asked) + 1)
