"""OPP-115's ten categories for each segment of a policy.

Two models read the text: one takes a segment whole, and one takes each sentence alone, which finds
a practice that gets one line of a long paragraph. A third weighs their scores with those of the
neighbouring segments, and decides.
"""

from collections.abc import Sequence
from itertools import chain, groupby, islice

import numpy as np

from knowledge.document.sentences import Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, Floats, shipped
from knowledge.models.tokens import tokens

SEGMENT_MODEL = "categories_segment"
SENTENCE_MODEL = "categories_sentence"
DECIDING_MODEL = "categories"

STEM = 5  # letters kept of each word
REACH = 3  # a word is paired with each of this many after it
OPENING = 6  # a segment's first words are often its heading
VECTOR_WEIGHT = 0.5  # beside a bag of terms, whose length is 1


def categorise(sentences: Sequence[Sentence], vectors: Vectors) -> list[tuple[str, ...]]:
    """One or more categories for each segment, best first. `vectors` are the sentences' own."""
    if not sentences:
        return []
    segments, singles = examples(sentences, vectors)
    by_segment = shipped(SEGMENT_MODEL).scores(segments)
    by_sentence = shipped(SENTENCE_MODEL).scores(singles)
    model = shipped(DECIDING_MODEL)
    scores = model.scores([Example((), x) for x in evidence(sentences, by_segment, by_sentence)])
    return [
        tuple(model.labels[i] for i in np.argsort(-row)[: max(1, int((row > 0).sum()))])
        for row in scores
    ]


def examples(
    sentences: Sequence[Sentence], vectors: Vectors
) -> tuple[list[Example], list[Example]]:
    """What the first two models see: an example for each segment, and one for each sentence."""
    stems = [_stems(sentence.text) for sentence in sentences]
    terms = [_terms(words) for words in stems]
    segments = []
    for part in _parts(sentences):
        # A long list item or a table row is a segment of its own, cut off from what it completes.
        lead_in = _stems(sentences[part.start].lead_in)
        whole = list(chain(_terms(lead_in), *terms[part]))
        opening = list(islice(chain(lead_in, *stems[part]), OPENING))
        total = vectors[part].sum(axis=0)
        segments.append(Example((whole, opening), VECTOR_WEIGHT * total / np.linalg.norm(total)))
    singles = [Example((bag,), x) for bag, x in zip(terms, VECTOR_WEIGHT * vectors, strict=True)]
    return segments, singles


def evidence(sentences: Sequence[Sentence], by_segment: Floats, by_sentence: Floats) -> Floats:
    """What the deciding model sees of one policy, with a row for each segment.

    Each block but the last has a column for each category: the segment's log-odds, its best
    sentence's, the chances of the segments before and after, and its own chances.
    """
    parts = _parts(sentences)
    best = np.array([by_sentence[part].max(axis=0) for part in parts])
    chances = np.exp(-np.logaddexp(0, -by_segment))
    around = np.pad(chances, ((1, 1), (0, 0)))
    sizes = [(sum(len(x.text) for x in sentences[p]), len(sentences[p])) for p in parts]
    blocks = [by_segment, best, around[:-2], around[2:], chances, np.log1p(sizes)]
    return np.hstack(blocks, dtype=np.float32)


def _parts(sentences: Sequence[Sentence]) -> list[slice]:
    parts, start = [], 0
    for _, members in groupby(sentences, lambda sentence: sentence.segment):
        parts.append(slice(start, start := start + len(list(members))))
    return parts


def _stems(text: str) -> list[str]:
    return [word[:STEM] for word in tokens(text)]


def _terms(words: list[str]) -> list[str]:
    """Words and nearby pairs, so that "share it with" and "share data with" have a term alike."""
    gaps = range(1, REACH + 1)
    return words + [f"{a} {b}" for gap in gaps for a, b in zip(words, words[gap:], strict=False)]
