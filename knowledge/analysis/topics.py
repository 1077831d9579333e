"""Sun's topics for each paragraph: none, one or several, each with its best sub-topic."""

from collections.abc import Iterator

import numpy as np

from knowledge.analysis.blocks import Blocks, chances
from knowledge.analysis.findings import Finding
from knowledge.models.linear import Example, shipped
from knowledge.taxonomy.topics import topics

TOPIC = "topic"
MODEL = "topics"
VECTOR_WEIGHT, CUE_WEIGHT = 0.7, 0.3  # beside a bag of terms, whose length is 1
LIKELY = 0.4


def find_topics(blocks: Blocks) -> Iterator[Finding]:
    """A finding stands at its paragraph's best sentence. Its `detail` is the sub-topic, if any."""
    model = shipped(MODEL)
    whole, singles = examples(blocks)
    margins = model.scores(whole)
    worth = blocks.worth(chances(margins), chances(model.scores(singles)))
    column = {label: number for number, label in enumerate(model.labels)}
    for name, topic in topics().items():
        own = worth[:, column[name]]
        for block, sentence in blocks.best(topic.cues, own).items():
            if (chance := float(own[sentence])) >= LIKELY or topic.anywhere:
                finer = {x: margins[block, column[f"{name}/{x}"]] for x in topic.sub_topics}
                detail = max(finer, key=finer.__getitem__, default="")
                yield Finding(TOPIC, sentence, name, round(chance, 3), detail)


def examples(blocks: Blocks) -> tuple[list[Example], list[Example]]:
    """An example for each block and for each sentence, with the share that has each topic's cues.

    Section titles are left out, because Sun's paragraphs have none.
    """
    marks = CUE_WEIGHT * blocks.marks([topic.cues for topic in topics().values()])
    whole, singles = (
        [
            Example(x.bags[:1], np.concatenate([VECTOR_WEIGHT * x.dense, row]))
            for x, row in zip(described, cued, strict=True)
        ]
        for described, cued in ((blocks.whole, blocks.means(marks)), (blocks.singles, marks))
    )
    return whole, singles
