"""Agreement on the test answers: the product's, the paper's method's and a direct model's."""

from collections.abc import Sequence
from statistics import mean

import numpy as np
from sklearn.linear_model import LogisticRegression

from knowledge.models.encoder import Encoder
from knowledge.models.linear import Example
from knowledge.models.tokens import negated, ngrams, tokens
from knowledge.policy import Policy
from knowledge.taxonomy.practice import Answer, shipped_practices
from knowledge.taxonomy.risk import SEVERITY, Risk
from knowledge.verdicts.judge import Judge
from knowledge.verdicts.reader import EmbeddedReader
from knowledge.verdicts.verdict import Verdict
from lab import corpora, vectors
from lab.documents import analysed
from lab.fitting import DesignMatrix
from lab.risk.cases import PRACTICES, Case, cases
from lab.risk.flexgrams import Flexgrams, written_bags
from nlu.questions import QuestionParser

STEM = 6
C = 10  # by cross-validation on the training answers


def evaluate() -> dict[str, float]:
    train, test = cases("train"), cases("test")
    lines = _product(test)
    agrees = [line.risk is case.risk for line, case in zip(lines, test, strict=True)]
    silent = [line.answer is Answer.NOT_STATED for line in lines]
    direct = _direct(train, test)

    def agreement(levels: Sequence[str]) -> float:
        return mean(level == case.risk for level, case in zip(levels, test, strict=True))

    return {
        "risk_agreement": mean(agrees),
        **{
            f"risk_agreement_{name}": mean(
                agreed for agreed, case in zip(agrees, test, strict=True) if case.practice == name
            )
            for name in PRACTICES.values()
        },
        "risk_low_for_high": mean(
            line.risk is Risk.LOW
            for line, case in zip(lines, test, strict=True)
            if case.risk is Risk.HIGH
        ),
        "risk_silent_but_rated_low": mean(
            unsaid and case.risk is Risk.LOW for unsaid, case in zip(silent, test, strict=True)
        ),
        "risk_agreement_paper": agreement(_paper(test)),
        "risk_agreement_direct": agreement([ranked[0] for ranked in direct]),
        "risk_agreement_direct_silence_not_low": agreement(
            [
                next(x for x in ranked if x != Risk.LOW or not unsaid)
                for ranked, unsaid in zip(direct, silent, strict=True)
            ]
        ),
    }


def _product(test: Sequence[Case]) -> list[Verdict]:
    """Return the verdict on each case's practice, as chat and the report give it."""
    encoder = Encoder.load()
    questions = QuestionParser(encoder, shipped_practices()).for_a_report
    judge = Judge(shipped_practices(), encoder, EmbeddedReader(encoder))
    return [
        judge.decide(Policy(None, [analysed(case.sentences)]), questions[case.practice])
        for case in test
    ]


def _paper(test: Sequence[Case]) -> list[Risk]:
    """Return each case's level by the paper's method. Its worst sentence did best on `train`."""
    texts = (row["text"] for row in corpora.rows("opp115/segments.jsonl.gz"))
    method = Flexgrams(written_bags(), texts)
    return [
        max((method.rate(x.text) for x in case.sentences), key=SEVERITY.__getitem__)
        for case in test
    ]


def _direct(train: Sequence[Case], test: Sequence[Case]) -> list[list[str]]:
    """Return each case's levels, likeliest first, by a model that sees all of its text at once."""
    ranked: dict[int, list[str]] = {}
    for name in PRACTICES.values():
        known = [case for case in train if case.practice == name]
        asked = [at for at, case in enumerate(test) if case.practice == name]
        design = DesignMatrix([_example(case) for case in known])
        fitted = LogisticRegression(C=C, solver="newton-cg")
        fitted.fit(design.matrix, [case.risk.value for case in known])
        weights, bias = fitted.coef_, fitted.intercept_
        if len(fitted.classes_) == 2:  # scikit-learn gives only the second label's row
            weights, bias = np.vstack([-weights, weights]), np.r_[-bias, bias]
        model = design.model(fitted.classes_, weights, bias, multi_label=False)
        for at, row in zip(asked, model.scores([_example(test[at]) for at in asked]), strict=True):
            ranked[at] = [model.labels[column] for column in np.argsort(-row)]
    return [ranked[at] for at in range(len(test))]


def _example(case: Case) -> Example:
    texts = [x.text for x in case.sentences]
    total = vectors.encode(texts).sum(axis=0)
    stems = [word[:STEM] for word in negated(tokens(" ".join(texts)))]
    return Example([ngrams(stems, 2)], total / np.linalg.norm(total))
