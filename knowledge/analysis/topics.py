"""The topics (Sun 2012) of each paragraph: none, one or several, each with its best sub-topic."""

from collections.abc import Iterator

import numpy as np

from knowledge.analysis.blocks import Blocks, chances
from knowledge.analysis.findings import Finding
from knowledge.models.linear import Example, Floats, shipped
from knowledge.taxonomy.topics import topics

TOPIC = "topic"
MODEL = "topics"
VECTOR_WEIGHT, CUE_WEIGHT = 0.7, 0.3  # beside a bag of words, whose length is 1
LIKELY = 0.4


def find_topics(blocks: Blocks) -> Iterator[Finding]:
    """Yield a finding for each block and topic, at its best sentence. `detail` is the sub-topic."""
    model = shipped(MODEL)
    of_blocks, of_sentences = examples(blocks)
    margins = model.scores(of_blocks)
    scores = blocks.quote_scores(chances(margins), chances(model.scores(of_sentences)))
    column = {label: number for number, label in enumerate(model.labels)}
    for name, topic in topics().items():
        own = scores[:, column[name]]
        for block, sentence in blocks.best_quotes(topic.cues, own).items():
            chance = float(own[sentence])
            if chance >= LIKELY or topic.anywhere:
                finer = {x: margins[block, column[f"{name}/{x}"]] for x in topic.sub_topics}
                detail = max(finer, key=finer.__getitem__, default="")
                yield Finding(TOPIC, sentence, name, round(chance, 3), detail)


def examples(blocks: Blocks) -> tuple[list[Example], list[Example]]:
    """Return the blocks' examples and the sentences', with the share that has each topic's cues.

    Section titles are left out, because Sun's paragraphs have none.
    """
    marks = CUE_WEIGHT * blocks.cue_marks([topic.cues for topic in topics().values()])
    return (
        _with_cues(blocks.block_examples, blocks.means(marks)),
        _with_cues(blocks.sentence_examples, marks),
    )


def _with_cues(plain: list[Example], marks: Floats) -> list[Example]:
    return [
        Example(example.bags[:1], np.concatenate([VECTOR_WEIGHT * example.dense, row]))
        for example, row in zip(plain, marks, strict=True)
    ]
