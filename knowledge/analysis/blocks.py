"""A policy's titles and paragraphs, as examples for the topic and GDPR classifiers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray

from knowledge.analysis.cues import Cues
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, Floats
from knowledge.models.tokens import ngrams, stems

STEM = 6  # letters kept of each word
FEWEST_WORDS = 3
BY_LENGTH = (FEWEST_WORDS, 10), (0.7, 1)  # lengths in words, and the quotability of each


@dataclass(frozen=True)
class Blocks:
    """A policy cut into blocks. A block is a title, or the rest of a segment.

    `spans` holds each block's sentence numbers. An example has the text's n-grams and its vector,
    and a block's also has the n-grams of its section's title.
    """

    sentences: Sequence[Sentence]
    spans: list[range]
    block_examples: list[Example]
    sentence_examples: list[Example]
    cues: Cues

    @cached_property
    def titles(self) -> NDArray[np.bool_]:
        """For each block, whether it is a title."""
        return np.array([self.sentences[span.start].kind is Kind.HEADING for span in self.spans])

    @cached_property
    def block_numbers(self) -> NDArray[np.intp]:
        """For each sentence, the number of its block."""
        return np.repeat(range(len(self.spans)), [len(span) for span in self.spans])

    def cue_marks(self, cues: Sequence[Sequence[str]]) -> Floats:
        """Return a row for each sentence and a column for each list of cues: 1 if it has them."""
        marks = np.zeros((len(self.sentences), len(cues)), np.float32)
        for column, patterns in enumerate(cues):
            marks[self.cues.sentences_with(patterns), column] = 1
        return marks

    def means(self, by_sentence: Floats) -> Floats:
        """Return the mean of the sentences' rows in each block."""
        return np.array([by_sentence[span.start : span.stop].mean(axis=0) for span in self.spans])

    @cached_property
    def quotability(self) -> Floats:
        """For each sentence, from 0 to 1, how well it can stand as a quote.

        A title or a question says nothing, and a scrap is often a title that the page didn't mark.
        """
        lengths = np.array([len(sentence.text.split()) for sentence in self.sentences])
        silent = [
            sentence.kind is Kind.HEADING or sentence.text.endswith("?")
            for sentence in self.sentences
        ]
        scrap = (lengths < FEWEST_WORDS) & ~self.cue_marks([["<email>|<phone>"]]).any(axis=1)
        return np.where(scrap | silent, 0, np.interp(lengths, *BY_LENGTH)).astype(np.float32)

    def quote_scores(self, by_block: Floats, by_sentence: Floats) -> Floats:
        """Score each sentence as a quote for each label, by its own chance and its block's."""
        return (by_block[self.block_numbers] + by_sentence) / 2 * self.quotability[:, None]

    def best_quotes(self, cues: Sequence[str], scores: Floats) -> dict[int, int]:
        """Map each block that has the cues in a quotable sentence to its best such sentence."""
        quotable = [number for number in self.cues.sentences_with(cues) if self.quotability[number]]
        worst_first = sorted(quotable, key=lambda number: (scores[number], -number))
        return {int(self.block_numbers[number]): number for number in worst_first}


def blocks_of(sentences: Sequence[Sentence], vectors: Vectors) -> Blocks:
    """Group the sentences into blocks, and build the classifiers' examples of both."""
    own_ngrams = [_ngrams(sentence.text) for sentence in sentences]
    contexts = {text for sentence in sentences for text in (sentence.section, sentence.lead_in)}
    context_ngrams = {text: _ngrams(text) for text in contexts}
    spans, block_examples, start = [], [], 0
    for _, members in groupby(sentences, lambda x: (x.segment, x.kind is Kind.HEADING, x.section)):
        first, *rest = members
        end = start + 1 + len(rest)
        # A long list item or a table row is a segment of its own, cut off from what it completes.
        bag = list(chain(context_ngrams[first.lead_in], *own_ngrams[start:end]))
        total = vectors[start:end].sum(axis=0)
        vector = total / np.linalg.norm(total)
        spans.append(range(start, end))
        block_examples.append(Example((bag, context_ngrams[first.section]), vector))
        start = end
    sentence_examples = [
        Example((bag,), vector) for bag, vector in zip(own_ngrams, vectors, strict=True)
    ]
    return Blocks(sentences, spans, block_examples, sentence_examples, Cues(sentences))


def _ngrams(text: str) -> list[str]:
    return ngrams(stems(text, STEM), 2)


def chances(margins: Floats) -> Floats:
    """Return a support vector machine's margins on a scale from 0 to 1."""
    return np.clip((margins + 1) / 2, 0, 1)
