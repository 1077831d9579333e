"""The GDPR concepts of each title and paragraph.

One model scores each block with its section's title. A second weighs that score with the scores of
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
FADE = 0.8  # what is left of a block's weight after each block between
KINDS = 10  # of evidence on each concept


def find_concepts(blocks: Blocks) -> Iterator[Finding]:
    """Yield a finding for each block and concept, at its best sentence with the concept's cues."""
    text_model, decider = shipped(TEXT_MODEL), shipped(DECIDING_MODEL)
    rows = evidence(blocks, text_model.labels, text_model.scores(blocks.block_examples))
    by_block = decider.probabilities([Example((), row) for row in rows])
    return quoted(blocks, text_model.labels, by_block, text_model.scores(blocks.sentence_examples))


def quoted(
    blocks: Blocks, labels: Sequence[str], by_block: Floats, by_sentence: Floats
) -> Iterator[Finding]:
    """Yield the findings, given each block's probabilities and each sentence's margins."""
    scores = dict(zip(labels, blocks.quote_scores(by_block, chances(by_sentence)).T, strict=True))
    for concept in concepts().values():
        learnt = concept.id in scores
        parent = next(
            (scores[ancestor] for ancestor in concept.ancestors if ancestor in scores), None
        )
        own = scores.get(concept.id, blocks.quotability if parent is None else parent)
        for sentence in blocks.best_quotes(concept.cues, own).values():
            chance = round(float(own[sentence]), 3)
            if chance >= LIKELY:
                yield Finding(CONCEPT, sentence, concept.id, chance, "" if learnt else BY_KEYWORDS)
            elif concept.anywhere or (parent is not None and parent[sentence] >= SURE):
                # A classifier can miss one right in a list of six, where the parent is plain.
                yield Finding(CONCEPT, sentence, concept.id, chance, BY_KEYWORDS)


def evidence(blocks: Blocks, labels: Sequence[str], margins: Floats) -> Floats:
    """Return what the deciding model sees, with a row for each block.

    A row has KINDS groups of one column for each label, and then the block's kind and length.
    """
    own = chances(margins)
    opens = blocks.titles | (np.arange(len(own)) == 0)
    starts, section = np.flatnonzero(opens), np.cumsum(opens) - 1
    siblings = np.add.reduceat(own, starts) / np.bincount(section)[:, None]
    around = np.pad(own, ((1, 1), (0, 0)))
    before, after, outer = np.zeros((3, *own.shape), np.float32)
    for block in range(1, len(own)):
        before[block] = FADE * before[block - 1] + (1 - FADE) * own[block - 1]
        after[-block - 1] = FADE * after[-block] + (1 - FADE) * own[-block]
        # Pages' heading levels are unreliable, so every earlier title counts as a fading parent.
        follows_title = blocks.titles[block - 1]
        outer[block] = (
            np.maximum(own[block - 1], FADE * outer[block - 1])
            if follows_title
            else outer[block - 1]
        )
    cued = blocks.means(blocks.cue_marks([concepts()[label].cues for label in labels])) > 0
    parents = [own[starts][section], outer]
    neighbours = [siblings[section], around[:-2], around[2:], before, after]
    shape = [blocks.titles, np.log([len(span) for span in blocks.spans])]
    return np.column_stack([margins, own, cued, *parents, *neighbours, *shape]).astype(np.float32)
