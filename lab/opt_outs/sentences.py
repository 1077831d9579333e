"""Train and measure the model of whether a sentence offers an opt-out, on OPP-115."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from nltk.stem import PorterStemmer
from numpy.typing import NDArray
from scipy import sparse
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from knowledge.analysis.opt_outs.candidates import CHOOSING, STOPPING
from knowledge.analysis.opt_outs.features import sentence_example
from knowledge.document.splitting import sentence_spans
from knowledge.models.linear import Example, LinearModel, shipped
from knowledge.models.tokens import ngrams, tokens
from lab.corpora import Record, rows, table, text_key
from lab.fitting import SEED, fit_multi_label
from lab.vectors import encode

OPT_OUTS = ("Opt-out link", "Opt-out via contacting company")
C = 10.0
LIKELY = 0.35
MODALS = frozenset({"may", "might", "can", "could", "would", "should", "must", "will"})
PHRASES = re.compile(r"(?i)opt.?out|unsubscribe|click here|do not (?:want|wish)|no longer")


@dataclass(frozen=True)
class VotedSentence:
    """A sentence of OPP-115. `votes` counts the annotators who marked an opt-out in it."""

    policy: str
    text: str
    segment: str
    votes: int

    @property
    def offers(self) -> bool:
        # The paper corrected stray marks by hand. The corpus lacks that, so two must agree.
        return self.votes >= 2


@cache
def annotated(*, test: bool) -> list[VotedSentence]:
    found = []
    for row in rows("opp115/segments.jsonl.gz"):
        if (row["split"] == "test") == test:
            text, marks = row["text"], _marks(row)
            for start, end in sentence_spans(text):
                voters = {who for who, first, last in marks if first < end - 1 and last > start + 1}
                found.append(VotedSentence(row["policy"], text[start:end], text, len(voters)))
    return found


def _marks(row: Record) -> list[tuple[str, int, int]]:
    """Return the annotator, start and end of each opt-out that is marked in a segment."""
    marks = []
    for practice in row["practices"]:
        choice = practice["attributes"].get("Choice Type", {})
        span = choice.get("span") if choice.get("value") in OPT_OUTS else None
        if span and (start := row["text"].find(span)) >= 0:
            marks.append((practice["annotator"], start, start + len(span)))
    return marks


def _plausible(sentence: VotedSentence) -> bool:
    return any(net.search(sentence.text.lower()) for net in (STOPPING, CHOOSING))


def _examples(sentences: Sequence[VotedSentence]) -> list[Example]:
    texts = [x.text for x in sentences]
    return list(map(sentence_example, texts, encode(texts)))


def probabilities(model: LinearModel, sentences: Sequence[VotedSentence]) -> NDArray[np.float64]:
    kept = [number for number, sentence in enumerate(sentences) if _plausible(sentence)]
    found = np.zeros(len(sentences))
    found[kept] = model.probabilities(_examples([sentences[number] for number in kept]))[:, 0]
    return found


def _fit(sentences: Sequence[VotedSentence], targets: Sequence[float]) -> LinearModel:
    kept = [number for number, sentence in enumerate(sentences) if _plausible(sentence)]
    examples = _examples([sentences[number] for number in kept])
    return fit_multi_label(examples, ["offer"], np.array(targets)[kept, None], C)


def train() -> None:
    known = annotated(test=False)
    _fit(known, [min(x.votes, 3) / 3 for x in known]).save("opt_out_sentence")


def _papers_features(
    known: Sequence[VotedSentence], unknown: Sequence[VotedSentence]
) -> sparse.csr_matrix:
    """Return the paper's features, but for its parse trees, which need the Stanford parser."""
    stem, both = cache(PorterStemmer().stem), [*known, *unknown]
    dropped = ENGLISH_STOP_WORDS - MODALS - {"out", "not", "no"}

    def terms(text: str) -> list[str]:
        return ngrams([stem(word) for word in tokens(text) if word not in dropped], 2)

    grams = CountVectorizer(analyzer=terms, binary=True).fit(x.text for x in known)
    segments = list(dict.fromkeys(x.segment for x in known))
    words = CountVectorizer(stop_words="english", min_df=5).fit(segments)
    every = {text: row for row, text in enumerate(dict.fromkeys(x.segment for x in both))}
    topics = np.hstack(
        [
            model.fit(words.transform(segments)).transform(words.transform(every))
            for model in (
                LatentDirichletAllocation(8, max_iter=5, random_state=SEED),
                NMF(10, max_iter=500, random_state=SEED),
            )
        ]
    )
    _, firsts, policy, sizes = np.unique(
        [x.policy for x in both], return_index=True, return_inverse=True, return_counts=True
    )
    numbers = np.column_stack(
        [
            topics[[every[x.segment] for x in both]],
            (np.arange(len(both)) - firsts[policy]) / sizes[policy],
            [not MODALS.isdisjoint(tokens(x.text)) for x in both],
            [bool(PHRASES.search(x.text)) for x in both],
        ]
    )
    return sparse.hstack([grams.transform(x.text for x in both), numbers], "csr")


def _baseline(features: sparse.csr_matrix, labels: Sequence[bool]) -> NDArray[np.bool_]:
    """Fit the paper's model to the first rows, which have `labels`, and predict the rest."""
    model = LogisticRegression(
        C=1.3, class_weight={True: 1.5, False: 1}, solver="liblinear", random_state=SEED
    )
    model.fit(features[: len(labels)], labels)
    return np.asarray(model.predict(features[len(labels) :]), bool)


def _corrected(sentences: Sequence[VotedSentence]) -> list[bool]:
    offers = {name for name, label in table("opt_outs/corrected.tsv") if label == "offer"}
    return [text_key(x.text) in offers for x in sentences]


def _agreement(sentences: Sequence[VotedSentence]) -> float:
    """Return the F1 of one of the three annotators against another, over all pairs."""
    votes = [min(x.votes, 3) for x in sentences]
    return sum(count * (count - 1) for count in votes) / (2 * sum(votes))


def evaluate() -> dict[str, float]:
    """Return both methods' F1 on the annotators' labels, and retrained on corrected ones."""
    known, test = annotated(test=False), annotated(test=True)
    features = _papers_features(known, test)
    voted, corrected, taught = [x.offers for x in test], _corrected(test), _corrected(known)
    pairs = {
        "f1": (voted, probabilities(shipped("opt_out_sentence"), test) >= LIKELY),
        "f1_baseline": (voted, _baseline(features, [x.offers for x in known])),
        "f1_corrected": (corrected, probabilities(_fit(known, taught), test) >= LIKELY),
        "f1_corrected_baseline": (corrected, _baseline(features, taught)),
    }
    figures = {f"opt_out_sentence_{name}": float(f1_score(*pair)) for name, pair in pairs.items()}
    return figures | {"opt_out_sentence_f1_annotators": _agreement(test)}
