"""Train and measure the models that find the share statement and classify it."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process, utils
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from knowledge.analysis.share_statement import (
    LEAST_PROBABILITY,
    POLARITY,
    class_example,
    classify,
    finder_example,
    is_candidate,
)
from knowledge.document.sentences import Sentence
from knowledge.models.linear import Example, LinearModel
from lab.corpora import CorpusPolicy, key, rows, table, trainable_policies
from lab.fitting import SEED, fit_exclusive, fit_multi_label, weighted_f1
from lab.sharing.labelled import FOLDS, LabelledSentence, fold_of, labelled
from lab.twins import unseen
from lab.vectors import encode

Statement = tuple[str, str]  # text and class

CORPORA = ["modern", "opp115"]
CLASS_C = 10
SUN_WEIGHT = 3  # Sun's own labels set the conventions where ours differ
FINDER_C = 10
STANDING = {"general": 1, "weak": 0.4, "none": 0}
NEAR_COPY = 90  # out of 100


def sun(split: str) -> list[Statement]:
    found = rows("sun2012/share_statements.jsonl")
    return [(row["text"], row["label"]) for row in found if row["split"] == split]


def written() -> list[Statement]:
    return [(text, label) for label, text in table("sharing/written_statements.tsv")]


def extras(found: Sequence[LabelledSentence]) -> list[Statement]:
    """Return the examples beyond Sun's own: the written ones, and the labelled corpus sentences."""
    return written() + [(x.sentence.text, x.columns[0]) for x in found if x.columns[0] in POLARITY]


def without_copies(statements: Sequence[Statement], held: Sequence[Statement]) -> list[Statement]:
    """Return the statements that are not near copies of a held-out one, by their letters."""
    texts, others = [text for text, _ in statements], [text for text, _ in held]
    whole = process.cdist(texts, others, scorer=fuzz.ratio, processor=utils.default_process)
    # A row of Sun's can run to three sentences, where ours are always one.
    part = process.cdist(texts, others, scorer=fuzz.partial_ratio, processor=utils.default_process)
    near = [row.any() for row in (whole >= NEAR_COPY) | (part >= 98)]
    return [statement for statement, copy in zip(statements, near, strict=True) if not copy]


def class_examples(statements: Sequence[Statement]) -> list[Example]:
    texts = [text for text, _ in statements]
    return list(map(class_example, map(Sentence, texts), encode(texts)))


def fit_class(own: Sequence[Statement], extra: Sequence[Statement]) -> LinearModel:
    statements = [*own, *extra]
    weights = [SUN_WEIGHT] * len(own) + [1] * len(extra)
    labels = [label for _, label in statements]
    return fit_exclusive(class_examples(statements), labels, CLASS_C, weights)


def fit_finder(found: Sequence[LabelledSentence]) -> LinearModel:
    vectors = encode([x.sentence.text for x in found])
    examples = [
        finder_example(row.policy.sentences, row.number, vector)
        for row, vector in zip(found, vectors, strict=True)
    ]
    # Written statements stand alone, as they do in a policy of a few lines.
    texts = [text for text, _ in written()]
    examples += [
        finder_example([Sentence(text)], 0, vector)
        for text, vector in zip(texts, encode(texts), strict=True)
    ]
    targets = [STANDING[x.columns[1]] for x in found]
    targets += [
        STANDING["weak" if label == "nolimitshare" else "general"] for _, label in written()
    ]
    return fit_multi_label(examples, ["statement"], np.array(targets)[:, None], FINDER_C)


def load() -> list[LabelledSentence]:
    return labelled("sharing/statements.tsv", CORPORA, is_candidate)


def train() -> None:
    found = load()
    fit_class(sun("train"), without_copies(extras(found), sun("test"))).save("share_class")
    fit_finder(found).save("share_finder")


def evaluate() -> dict[str, float]:
    """Score the classes on Sun's test rows, and cross-validate the finder on our own labels."""
    texts, truth = zip(*sun("test"), strict=True)
    ours = classify([Sentence(text) for text in texts], encode(texts))
    known, labels = zip(*sun("train"), strict=True)
    svm = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LinearSVC(random_state=SEED))
    baseline8 = svm.fit(known, labels).predict(texts)
    baseline3 = svm.fit(known, _polarities(labels)).predict(texts)
    kept = unseen(texts, known)
    unseen_truth, unseen_ours = [truth[n] for n in kept], [ours[n] for n in kept]
    return {
        "share3_no_twins_f1": weighted_f1(_polarities(unseen_truth), _polarities(unseen_ours)),
        "share8_no_twins_f1": weighted_f1(unseen_truth, unseen_ours),
        "share3_f1": weighted_f1(_polarities(truth), _polarities(ours)),
        "share8_f1": weighted_f1(truth, ours),
        "share3_f1_baseline": weighted_f1(_polarities(truth), baseline3),
        "share8_f1_baseline": weighted_f1(truth, baseline8),
        **finder_figures(load()),
    }


def finder_figures(found: Sequence[LabelledSentence]) -> dict[str, float]:
    """Return the share of policies with a general statement in which one is picked.

    A pick that has no label counts as a miss.
    """
    standing = {key(x.sentence): x.columns[1] for x in found}
    models = [fit_finder([x for x in found if fold_of(x.policy) != fold]) for fold in range(FOLDS)]
    hits = []
    for policy in trainable_policies(*CORPORA):
        candidates = filter(is_candidate, policy.sentences)
        if any(standing.get(key(sentence)) == "general" for sentence in candidates):
            best = _pick(policy, models[fold_of(policy)])
            hits.append(best is not None and standing.get(key(best)) == "general")
    return {"share_statement_found": float(np.mean(hits))}


def _pick(policy: CorpusPolicy, finder: LinearModel) -> Sentence | None:
    sentences = policy.sentences
    found = [at for at, sentence in enumerate(sentences) if is_candidate(sentence)]
    vectors = encode([sentences[at].text for at in found])
    examples = [finder_example(sentences, *pair) for pair in zip(found, vectors, strict=True)]
    probabilities = finder.probabilities(examples)[:, 0]
    return (
        sentences[found[probabilities.argmax()]]
        if probabilities.max() >= LEAST_PROBABILITY
        else None
    )


def _polarities(labels: Sequence[str]) -> list[str]:
    return [POLARITY[label] for label in labels]
