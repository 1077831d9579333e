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
from knowledge.models.linear import Example, Floats, LinearModel, shipped
from knowledge.models.tokens import stems

SEGMENT_MODEL = "categories_segment"
SENTENCE_MODEL = "categories_sentence"
DECIDING_MODEL = "categories"

STEM = 5  # letters kept of each word
REACH = 3  # a word is paired with each of this many after it
OPENING = 6  # a segment's first words are often its heading
VECTOR_WEIGHT = 0.5  # beside a bag of words, whose length is 1


def categorise(sentences: Sequence[Sentence], vectors: Vectors) -> list[tuple[str, ...]]:
    """Return one or more categories for each segment, best first."""
    if not sentences:
        return []
    of_segments, of_sentences = examples(sentences, vectors)
    by_segment = shipped(SEGMENT_MODEL).scores(of_segments)
    by_sentence = shipped(SENTENCE_MODEL).scores(of_sentences)
    model = shipped(DECIDING_MODEL)
    rows = evidence(sentences, by_segment, by_sentence)
    return best_labels(model, [Example((), row) for row in rows])


def best_labels(model: LinearModel, segments: Sequence[Example]) -> list[tuple[str, ...]]:
    """Return each segment's likely labels, best first, or else its one likeliest."""
    return [
        tuple(model.labels[column] for column in np.argsort(-row)[: max(1, int((row > 0).sum()))])
        for row in model.scores(segments)
    ]


def examples(
    sentences: Sequence[Sentence], vectors: Vectors
) -> tuple[list[Example], list[Example]]:
    """Return what the first two models see: the segments' examples, and the sentences'."""
    words = [stems(sentence.text, STEM) for sentence in sentences]
    bags = [_words_and_pairs(own) for own in words]
    of_segments = []
    for segment in _segments(sentences):
        # A long list item or a table row is a segment of its own, cut off from what it completes.
        lead_in = stems(sentences[segment.start].lead_in, STEM)
        whole = list(chain(_words_and_pairs(lead_in), *bags[segment]))
        opening = list(islice(chain(lead_in, *words[segment]), OPENING))
        total = vectors[segment].sum(axis=0)
        of_segments.append(Example((whole, opening), VECTOR_WEIGHT * total / np.linalg.norm(total)))
    of_sentences = [
        Example((bag,), vector) for bag, vector in zip(bags, VECTOR_WEIGHT * vectors, strict=True)
    ]
    return of_segments, of_sentences


def evidence(sentences: Sequence[Sentence], by_segment: Floats, by_sentence: Floats) -> Floats:
    """Return what the deciding model sees of one policy, with a row for each segment.

    A row has five values for each category: the segment's log-odds, its best sentence's, the
    chances of the segments before and after, and its own chance. It ends with the segment's size.
    """
    parts = _segments(sentences)
    best = np.array([by_sentence[part].max(axis=0) for part in parts])
    chances = np.exp(-np.logaddexp(0, -by_segment))
    around = np.pad(chances, ((1, 1), (0, 0)))
    sizes = [(sum(len(x.text) for x in sentences[part]), len(sentences[part])) for part in parts]
    columns = [by_segment, best, around[:-2], around[2:], chances, np.log1p(sizes)]
    return np.hstack(columns, dtype=np.float32)


def _segments(sentences: Sequence[Sentence]) -> list[slice]:
    segments, start = [], 0
    for _, members in groupby(sentences, lambda sentence: sentence.segment):
        end = start + len(list(members))
        segments.append(slice(start, end))
        start = end
    return segments


def _words_and_pairs(words: list[str]) -> list[str]:
    """Return the words and nearby pairs, so "share it with" and "share data with" overlap."""
    gaps = range(1, REACH + 1)
    return words + [f"{a} {b}" for gap in gaps for a, b in zip(words, words[gap:], strict=False)]
