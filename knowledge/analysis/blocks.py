"""A policy's titles and paragraphs, described once for the topics' and GDPR's classifiers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from knowledge.analysis.cues import Cues
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, Floats
from knowledge.models.tokens import tokens

STEM = 6  # letters kept of each word
FEWEST_WORDS = 3
BY_LENGTH = (FEWEST_WORDS, 10), (0.7, 1)  # words, and what a quote of so many is worth


@dataclass(frozen=True)
class Blocks:
    """A block is a title, or the rest of a segment. `spans` holds each one's sentence numbers.

    `whole` has an example for each block, and `singles` for each sentence: its terms, its section
    title's terms and its vector.
    """

    sentences: Sequence[Sentence]
    spans: list[range]
    whole: list[Example]
    singles: list[Example]
    cues: Cues

    @cached_property
    def titles(self) -> NDArray[np.bool_]:
        """For each block, whether it is a title."""
        return np.array([self.sentences[x.start].kind is Kind.HEADING for x in self.spans])

    @cached_property
    def owners(self) -> NDArray[np.intp]:
        """For each sentence, its block."""
        return np.repeat(range(len(self.spans)), [len(span) for span in self.spans])

    def marks(self, cues: Sequence[Sequence[str]]) -> Floats:
        """Sentences by lists of cues: 1 where the sentence has them."""
        marks = np.zeros((len(self.sentences), len(cues)), np.float32)
        for column, patterns in enumerate(cues):
            marks[self.cues.sentences_with(patterns), column] = 1
        return marks

    def means(self, by_sentence: Floats) -> Floats:
        """From a row for each sentence to a row for each block."""
        return np.array([by_sentence[x.start : x.stop].mean(axis=0) for x in self.spans])

    @cached_property
    def substance(self) -> Floats:
        """For each sentence, from 0 to 1, how well it can stand as a quote.

        A title or a question says nothing, and a scrap is often a title that the page didn't mark.
        """
        words = np.array([len(x.text.split()) for x in self.sentences])
        silent = [x.kind is Kind.HEADING or x.text.endswith("?") for x in self.sentences]
        scrap = (words < FEWEST_WORDS) & ~self.marks([["<email>|<phone>"]]).any(axis=1)
        return np.where(scrap | silent, 0, np.interp(words, *BY_LENGTH)).astype(np.float32)

    def worth(self, by_block: Floats, by_sentence: Floats) -> Floats:
        """Sentences by labels: how good a quote each is, by its own chance and its block's."""
        return (by_block[self.owners] + by_sentence) / 2 * self.substance[:, None]

    def best(self, cues: Sequence[str], worth: Floats) -> dict[int, int]:
        """For each block with the cues in a quotable sentence, the one that is worth most."""
        quotable = [x for x in self.cues.sentences_with(cues) if self.substance[x]]
        return {int(self.owners[x]): x for x in sorted(quotable, key=lambda x: (worth[x], -x))}


def blocks_of(sentences: Sequence[Sentence], vectors: Vectors) -> Blocks:
    terms = [_terms(sentence.text) for sentence in sentences]
    around = {x: _terms(x) for x in {y for s in sentences for y in (s.section, s.lead_in)}}
    spans, whole, start = [], [], 0
    for _, members in groupby(sentences, lambda x: (x.segment, x.kind is Kind.HEADING, x.section)):
        first, *rest = members
        part = slice(start, start := start + 1 + len(rest))
        # A long list item or a table row is a segment of its own, cut off from what it completes.
        own = list(chain(around[first.lead_in], *terms[part]))
        total = vectors[part].sum(axis=0)
        spans.append(range(part.start, part.stop))
        whole.append(Example((own, around[first.section]), total / np.linalg.norm(total)))
    singles = [Example((bag,), vector) for bag, vector in zip(terms, vectors, strict=True)]
    return Blocks(sentences, spans, whole, singles, Cues(sentences))


def _terms(text: str) -> list[str]:
    stems = [word[:STEM] for word in tokens(text)]
    return stems + [f"{a} {b}" for a, b in pairwise(stems)]


def chances(margins: Floats) -> Floats:
    """A support vector machine's margins on a scale from 0 to 1."""
    return np.clip((margins + 1) / 2, 0, 1)
