"""Train and measure the classifier of Sun's topics and sub-topics.

The features and constants were chosen by cross-validation on `train`.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from knowledge.analysis import topics as finding
from knowledge.analysis.blocks import Blocks, blocks_of
from knowledge.models.linear import Example, shipped
from knowledge.taxonomy.topics import topics
from lab.corpora import Record, rows, split_paragraphs
from lab.fitting import SEED, DesignMatrix, stacked, weighted_f1
from lab.gdpr import corpus
from lab.twins import unseen
from lab.vectors import encode

C = 0.7
FOLDS = 10  # as in Sun's table 3.4
UNRELATED, UNRELATED_WEIGHT = 400, 0.3
STEP = 256  # weights are rounded to such fractions, so that they compress


def train() -> None:
    known, unrelated = _split("train"), _unrelated()
    design = DesignMatrix([*finding.examples(_blocks(known))[0], *unrelated])
    topic, label = (np.array([row[key] for row in known]) for key in ("topic", "label"))
    every = np.r_[topic, [""] * len(unrelated)]
    weights = np.where(every == "", UNRELATED_WEIGHT, 1)
    fitted = {name: _svm().fit(design.matrix, every == name, weights) for name in topics()}
    for name, declared in topics().items():
        inside = np.flatnonzero(topic == name)
        for sub in declared.sub_topics:
            fitted[f"{name}/{sub}"] = _sub_topic_svm().fit(
                design.matrix[inside], label[inside] == sub
            )
    coefficients, bias = stacked(fitted.values())
    coefficients = np.round(STEP * coefficients) / STEP
    design.model(list(fitted), coefficients, bias, multi_label=True).save(finding.MODEL)


def evaluate() -> dict[str, float]:
    """Return weighted F1, as in the paper, beside its linear SVM on TF-IDF."""
    known, test = _split("train"), _split("test")
    blocks, truth, names = _blocks(test), [row["topic"] for row in test], list(topics())
    margins = shipped(finding.MODEL).scores(finding.examples(blocks)[0])
    baseline = make_pipeline(TfidfVectorizer(stop_words="english"), LinearSVC(random_state=SEED))
    baseline.fit([row["text"] for row in known], [row["topic"] for row in known])
    found: list[list[str]] = [[] for _ in test]
    for hit in finding.find_topics(blocks):
        found[blocks.block_numbers[hit.sentence]].append(hit.label)
    marks = MultiLabelBinarizer(classes=names).fit_transform
    best = np.array(names)[margins[:, : len(names)].argmax(axis=1)]
    kept = unseen([row["text"] for row in test], (row["text"] for row in known))
    return {
        "sun_topics_f1": weighted_f1(truth, best),
        "sun_topics_no_twins_f1": weighted_f1(np.array(truth)[kept], best[kept]),
        "sun_topics_baseline_f1": weighted_f1(
            truth, baseline.predict([row["text"] for row in test])
        ),
        "sun_topics_multi_label_f1": weighted_f1(marks([[x] for x in truth]), marks(found)),
        **{
            f"sun_sub_{name.lower()}_f1": _sub_topic_f1(known, name)
            for name, topic in topics().items()
            if topic.sub_topics
        },
    }


def _sub_topic_f1(known: Sequence[Record], topic: str) -> float:
    """Cross-validate the sub-topics among the topic's own training paragraphs, as in table 3.4."""
    inside = [row for row in known if row["topic"] == topic]
    matrix = DesignMatrix(finding.examples(_blocks(inside))[0]).matrix
    truth = np.array([row["label"] for row in inside])
    found = np.empty_like(truth)
    for kept, out in StratifiedKFold(FOLDS, shuffle=True, random_state=SEED).split(matrix, truth):
        found[out] = _sub_topic_svm().fit(matrix[kept], truth[kept]).predict(matrix[out])
    return weighted_f1(truth, found)


def _unrelated() -> list[Example]:
    """Return paragraphs on no topic, which Sun's corpus lacks: purposes and legal bases."""
    found = []
    for policy in corpus.policies():
        blocks = policy.blocks
        named = blocks.cue_marks([topics()[x].cues for x in ("Advertising", "Cookies", "Location")])
        plain = ~blocks.means(named).any(axis=1) & ~blocks.titles
        for example, votes, fits in zip(
            finding.examples(blocks)[0], policy.votes, plain, strict=True
        ):
            roots = {concept.partition(".")[0] for listed in votes for concept in listed}
            if fits and roots and roots <= {"10", "11"}:
                found.append(example)
    return [found[x] for x in np.random.default_rng(SEED).permutation(len(found))[:UNRELATED]]


def _svm() -> LinearSVC:
    return LinearSVC(C=C, dual=True, tol=0.01, random_state=SEED)


def _sub_topic_svm() -> LinearSVC:
    return _svm().set_params(class_weight="balanced")


def _split(name: str) -> list[Record]:
    return [row for row in rows("sun2012/topics.jsonl") if row["split"] == name]


def _blocks(paragraphs: Sequence[Record]) -> Blocks:
    sentences = split_paragraphs(paragraphs)
    return blocks_of(sentences, encode([x.text for x in sentences]))
