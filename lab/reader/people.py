"""Free-form questions: how often the first passage, or one of the first three, answers them.

PolicyQA's test policies are rebuilt from their paragraphs, and a sentence answers a question if it
overlaps an answer's span. PrivacyQA's pairs are a sample, so each app's policy is the sentences
that occur in them, without order or headings, and a sentence that wasn't judged for a question
counts as wrong. Every question with an answer is asked, with no categories; silence is a miss,
which the plain baseline, having no cut-off, never pays for.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from knowledge.analysis.findings import Analysis
from knowledge.document.sentences import Sentence
from knowledge.document.splitting import sentence_spans
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Floats, LinearModel
from knowledge.policy import AnalysedDocument, Passage, Policy
from knowledge.retrieval.index import nearest
from knowledge.retrieval.search import MODEL, candidates, search
from lab.corpora import rows
from lab.vectors import encode

PENALTY = 1e-4


@dataclass(frozen=True)
class Case:
    policy: Policy
    question: str
    vector: Vectors
    answers: set[int]


def train() -> None:
    """Fit the ranker on PolicyQA's dev policies. Nothing is drawn at random.

    The loss is the chance that a softmax over a question's candidates picks any of its answers.
    """
    cases = list(policyqa("dev"))
    lists = [candidates(x.policy, x.question, x.vector) for x in cases]
    width = len(lists[0][0].features)
    features = np.zeros((len(cases), max(map(len, lists)), width))
    present, right = np.zeros((2, *features.shape[:2]), bool)
    for row, (case, found) in enumerate(zip(cases, lists, strict=True)):
        for column, candidate in enumerate(found):
            features[row, column], present[row, column] = candidate.features, True
            right[row, column] = candidate.passage.number in case.answers
    features, present, right = (x[right.any(axis=1)] for x in (features, present, right))

    def loss(weights: Floats) -> float:
        scores = features @ weights
        missed = logsumexp(scores, axis=1, b=present) - logsumexp(scores, axis=1, b=right)
        return float(missed.mean() + PENALTY * weights @ weights)

    weights = minimize(loss, np.zeros(width), method="L-BFGS-B").x.astype(np.float32)
    none = np.zeros((0, 1), np.float32)
    terms, bias = np.zeros(0, np.uint32), np.zeros(1, np.float32)
    LinearModel(("answers",), True, terms, none[:, 0], none, weights[:, None], bias).save(MODEL)


def evaluate() -> dict[str, float]:
    figures = {}
    for corpus, cases in (("privacyqa", list(privacyqa())), ("policyqa", list(policyqa("test")))):
        for suffix, method in (("", _product), ("_similarity", _similarity)):
            hits = [[found.number in x.answers for found in method(x)] for x in cases]
            for depth in (1, 3):
                right = sum(any(row[:depth]) for row in hits)
                figures[f"{corpus}_top{depth}{suffix}"] = right / len(cases)
    return figures


def _product(case: Case) -> list[Passage]:
    return search(case.policy, case.question, case.vector, ())


def _similarity(case: Case) -> list[Passage]:
    return [x for x, _ in nearest(case.policy, case.vector, case.policy.passages, 3)]


def privacyqa() -> Iterator[Case]:
    pairs = rows("privacyqa/relevance.jsonl.gz")
    for app in sorted({pair["app"] for pair in pairs}):
        own = [pair for pair in pairs if pair["app"] == app]
        numbers = {text: n for n, text in enumerate(sorted({pair["text"] for pair in own}))}
        answers = defaultdict(set)
        for pair in own:
            if pair["relevant"]:
                answers[pair["question"].lower()].add(numbers[pair["text"]])
        yield from _cases([Sentence(text, segment=n) for text, n in numbers.items()], answers)


def policyqa(split: str) -> Iterator[Case]:
    paragraphs = [x for x in rows("policyqa/paragraphs.jsonl.gz") if x["split"] == split]
    for name in sorted({paragraph["policy"] for paragraph in paragraphs}):
        sentences: list[Sentence] = []
        answers = defaultdict(set)
        for segment, paragraph in enumerate(x for x in paragraphs if x["policy"] == name):
            text = paragraph["text"]
            spans = [
                (asked["question"].lower(), at, at + len(answer))
                for asked in paragraph["questions"]
                for answer in asked["answers"]
                if (at := text.find(answer)) >= 0
            ]
            for start, end in sentence_spans(text):
                for question, first, last in spans:
                    if first < end and last > start:
                        answers[question].add(len(sentences))
                sentences.append(Sentence(text[start:end], segment=segment))
        yield from _cases(sentences, answers)


def _cases(sentences: list[Sentence], answers: dict[str, set[int]]) -> Iterator[Case]:
    policy = policy_of(sentences)
    for question, vector in zip(answers, encode(list(answers)), strict=True):
        yield Case(policy, question, vector, answers[question])


def policy_of(sentences: list[Sentence]) -> Policy:
    segments = 1 + max(sentence.segment for sentence in sentences)
    analysis = Analysis("", None, None, sentences, [()] * segments, [], [])
    vectors = encode([sentence.text for sentence in sentences])
    return Policy(None, [AnalysedDocument("file:", "", datetime.now(UTC), analysis, vectors)])
