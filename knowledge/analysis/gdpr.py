"""The GDPR concepts of each title and paragraph.

One model reads each block with its section's title. A second weighs that score with the scores of
the titles above and the blocks around, with the cues, and with the same for the parent concept.
A concept with too few examples to learn is found by its cues, in paragraphs on its parent.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from knowledge.analysis.blocks import Blocks, chances
from knowledge.analysis.findings import Finding
from knowledge.models.linear import Example, Floats, shipped
from knowledge.taxonomy.gdpr import concepts

CONCEPT = "gdpr"
BY_KEYWORDS = "keywords"  # a finding's detail, where its concept's own classifier didn't decide
TEXT_MODEL = "gdpr_text"
DECIDING_MODEL = "gdpr"
LIKELY = 0.3  # F1 peaks well below an even chance
SURE = 0.6
FADE = 0.8  # what is left of a block's say after each block between
KINDS = 10  # of evidence on each concept


def find_concepts(blocks: Blocks) -> Iterator[Finding]:
    """A finding stands at the best of its paragraph's sentences that have the concept's cues."""
    reader, decider = shipped(TEXT_MODEL), shipped(DECIDING_MODEL)
    rows = evidence(blocks, reader.labels, reader.scores(blocks.whole))
    by_block = decider.probabilities([Example((), row) for row in rows])
    return quoted(blocks, reader.labels, by_block, reader.scores(blocks.singles))


def quoted(
    blocks: Blocks, labels: Sequence[str], by_block: Floats, by_sentence: Floats
) -> Iterator[Finding]:
    """The findings, given each block's probabilities and each sentence's margins."""
    worth = dict(zip(labels, blocks.worth(by_block, chances(by_sentence)).T, strict=True))
    for concept in concepts().values():
        learnt = concept.id in worth
        above = next((worth[x] for x in concept.ancestors if x in worth), None)
        own = worth.get(concept.id, blocks.substance if above is None else above)
        for sentence in blocks.best(concept.cues, own).values():
            chance = round(float(own[sentence]), 3)
            if chance >= LIKELY:
                yield Finding(CONCEPT, sentence, concept.id, chance, "" if learnt else BY_KEYWORDS)
            elif concept.anywhere or (above is not None and above[sentence] >= SURE):
                # A classifier can miss one right in a list of six, where the parent is plain.
                yield Finding(CONCEPT, sentence, concept.id, chance, BY_KEYWORDS)


def evidence(blocks: Blocks, labels: Sequence[str], margins: Floats) -> Floats:
    """What the deciding model sees, with a row for each block.

    KINDS runs of a column for each label come first, and then the block's kind and length.
    """
    own = chances(margins)
    opens = blocks.titles | (np.arange(len(own)) == 0)
    starts, section = np.flatnonzero(opens), np.cumsum(opens) - 1
    siblings = np.add.reduceat(own, starts) / np.bincount(section)[:, None]
    around = np.pad(own, ((1, 1), (0, 0)))
    before, after, outer = np.zeros((3, *own.shape), np.float32)
    for n in range(1, len(own)):
        before[n] = FADE * before[n - 1] + (1 - FADE) * own[n - 1]
        after[-n - 1] = FADE * after[-n] + (1 - FADE) * own[-n]
        # Pages' heading levels are unreliable, so every earlier title counts as a fading parent.
        fade = blocks.titles[n - 1]
        outer[n] = np.maximum(own[n - 1], FADE * outer[n - 1]) if fade else outer[n - 1]
    cued = blocks.means(blocks.marks([concepts()[label].cues for label in labels])) > 0
    parents = [own[starts][section], outer]
    neighbours = [siblings[section], around[:-2], around[2:], before, after]
    shape = [blocks.titles, np.log([len(span) for span in blocks.spans])]
    return np.column_stack([margins, own, cued, *parents, *neighbours, *shape]).astype(np.float32)
