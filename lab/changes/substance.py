"""Train and measure the model that tells a stated practice from boilerplate and page furniture.

It learns nothing from `modern`, whose pairs of versions `score changes` reads.
"""

import random
from collections.abc import Iterator

import numpy as np

from knowledge.changes.substance import MODEL, Matter, example, in_setting, substance
from knowledge.document.splitting import sentence_spans
from lab import corpora
from lab.detection import webpages
from lab.fitting import SEED, fit_exclusive

C = 4
MOST_SPANS = 5000
MOST_A_PAGE = 120  # sentences
SHORTEST = 5  # words; a shorter piece of a labelled passage is its heading
UNSTATED = ("Contact", "Updated", "Others")  # in the names of C3PA's labels for no practice


def labelled(split: str) -> Iterator[tuple[str, Matter]]:
    chance = random.Random(SEED)
    for row in corpora.rows("opp115/segments.jsonl.gz"):
        if row["split"] == split:
            if "Other" not in row["majority"]:
                yield from ((text, Matter.PRACTICE) for text in _sentences(row["text"]))
            elif row["majority"] == ["Other"] and "Practice not covered" not in str(row):
                yield from ((text, Matter.BOILERPLATE) for text in _sentences(row["text"]))
    spans = [x for x in corpora.rows("c3pa/spans.jsonl.gz") if x["split"] == split]
    spans = [x for x in spans if not any(word in x["label"] for word in UNSTATED)]
    for row in chance.sample(spans, min(len(spans), MOST_SPANS)):
        yield from ((text, Matter.PRACTICE) for text in _sentences(row["text"])[:2])
    for page in webpages(split):
        texts = sorted({in_setting(sentence) for sentence in page.sentences})
        for text in chance.sample(texts, min(len(texts), MOST_A_PAGE)):
            yield text, Matter.FOREIGN


def _sentences(text: str) -> list[str]:
    found = (text[start:end] for start, end in sentence_spans(text))
    return [sentence for sentence in found if len(sentence.split()) >= SHORTEST]


def train() -> None:
    labels = dict(labelled("train"))
    fit_exclusive(list(map(example, labels)), list(labels.values()), C, min_count=3).save(MODEL)


def evaluate() -> dict[str, float]:
    labels = dict(labelled("test"))
    stated, truth = substance(list(labels)) >= 0.5, np.array(list(labels.values()))
    return {f"substance_{x}_taken": float(stated[truth == x].mean()) for x in Matter}
