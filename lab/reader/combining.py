"""Fit the small models of knowledge/verdicts/combiner.py."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from knowledge.models.linear import Example, LinearModel
from knowledge.taxonomy.practice import Answer
from knowledge.verdicts import combiner
from knowledge.verdicts.combiner import Scored
from lab import corpora
from lab.fitting import dense_model, fit_multi_label
from lab.reader.cases import OPEN, Asked

VERDICTS = {"yes": Answer.YES, "passage": Answer.YES, "no": Answer.NO}
RARE_FORM_COPIES = 4
INDIRECT_COUNT = 700  # of each kind
INDIRECT = (
    "can you tell me",
    "could you tell me",
    "can you explain",
    "could you check",
    "do you know",
    "tell me",
    "i want to know",
    "I'd like to know",
    "i wonder",
    "any idea",
    "does the policy say",
    "does it say",
    "please find out",
)
AUXILIARY = re.compile(r"(?i)^(do|does|will|can|is|are) ")
QUESTION_WORD = re.compile(r"(?i)(how|what|who|which|where|why) ")


def fit_kind(cases: Sequence[Asked]) -> LinearModel:
    """Return the model that tells open questions from yes-or-no ones."""
    asked = [(case.question, case.label in OPEN) for case in cases]
    draw = random.Random(0)
    direct_open = [text for text, is_open in asked if is_open and QUESTION_WORD.match(text)]
    direct_closed = [text for text, is_open in asked if not is_open and AUXILIARY.match(text)]
    for text in draw.sample(direct_open, INDIRECT_COUNT):
        asked.append((f"{draw.choice(INDIRECT)} {text}", True))
    for text in draw.sample(direct_closed, INDIRECT_COUNT):
        clause = AUXILIARY.sub(draw.choice(("if ", "whether ")), text)
        asked.append((f"{draw.choice(INDIRECT)} {clause}", False))
    rare = [(question, kind == "open") for kind, question in corpora.table("reader/kinds.tsv")]
    asked += rare * RARE_FORM_COPIES
    examples = [combiner.kind_example(question) for question, _ in asked]
    return fit_multi_label(examples, ["open"], np.array([[is_open] for _, is_open in asked]), c=30)


def fit_combiner(cases: Sequence[Asked], read: Sequence[Scored]) -> tuple[LinearModel, LinearModel]:
    """Return the passage and verdict models. The cross-encoder must not have learnt `cases`."""
    examples = [combiner.passage_examples(scored) for scored in read]
    answering = [
        hit.passage.number in case.answers
        for case, scored in zip(cases, read, strict=True)
        for hit in scored.hits
    ]
    passage = _fit([x for group in examples for x in group], answering)
    overall = [
        combiner.verdict_example(scored, passage.probabilities(group)[:, 0])
        for scored, group in zip(read, examples, strict=True)
    ]
    return passage, _fit(overall, [VERDICTS.get(x.label, Answer.NOT_STATED).value for x in cases])


def _fit(examples: Sequence[Example], labels: Sequence[object]) -> LinearModel:
    fitted = LogisticRegression(max_iter=2000).fit([x.dense for x in examples], labels)
    binary = len(fitted.coef_) == 1
    names = ["answers"] if binary else fitted.classes_.tolist()
    weights, bias = (x.astype(np.float32) for x in (fitted.coef_.T, fitted.intercept_))
    return replace(dense_model(names, weights, bias), multi_label=binary)
