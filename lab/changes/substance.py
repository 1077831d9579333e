"""Train and measure the model that tells a stated practice from boilerplate and page furniture.

It learns from no policy of a service whose versions `score changes` reads.
"""

import random
from collections.abc import Iterator

import numpy as np

from knowledge.changes.substance import MODEL, Matter, example, substance
from knowledge.document.sentences import Sentence
from knowledge.document.splitting import sentence_spans
from lab import corpora
from lab.detection import webpages
from lab.fitting import SEED, fit_exclusive
from lab.vectors import encode

C = 3
MOST_SEGMENTS, MOST_SPANS = 900, 1200  # of practices; the others are few
MOST_A_PAGE = 50  # sentences
SHORTEST = 5  # words; a shorter piece of a labelled passage is its heading
UNSTATED = ("Updated Privacy Policy", "Others")  # C3PA's labels for no practice


def annotated(split: str) -> Iterator[tuple[Sentence, Matter]]:
    """Yield a sample of sentences from OPP-115, C3PA and ordinary web pages, each with its kind."""
    rng = random.Random(SEED)
    segments = [x for x in corpora.rows("opp115/segments.jsonl.gz") if x["split"] == split]
    stating = [x for x in segments if "Other" not in x["majority"]]
    for row in rng.sample(stating, min(len(stating), MOST_SEGMENTS)):
        yield from ((sentence, Matter.PRACTICE) for sentence in _sentences(row["text"])[:3])
    for row in segments:
        if row["majority"] == ["Other"] and "Practice not covered" not in str(row["practices"]):
            yield from ((sentence, Matter.BOILERPLATE) for sentence in _sentences(row["text"]))
    spans = [x for x in corpora.rows("c3pa/spans.jsonl.gz") if x["split"] == split]
    spans = [x for x in spans if x["label"] not in UNSTATED]
    for row in rng.sample(spans, min(len(spans), MOST_SPANS)):
        yield from ((sentence, Matter.PRACTICE) for sentence in _sentences(row["text"])[:1])
    for page in webpages(split):
        for sentence in rng.sample(page.sentences, min(len(page.sentences), MOST_A_PAGE)):
            yield sentence, Matter.FOREIGN


def recent() -> Iterator[tuple[Sentence, Matter]]:
    """Yield the sentences labelled in lab/data/practices, as the older corpora lack AI and more."""
    stated: dict[str, Matter] = {}
    for path in sorted((corpora.DATA / "practices").glob("*.tsv")):
        matter = Matter.BOILERPLATE if path.name.startswith("contact") else Matter.PRACTICE
        for row in corpora.table(f"practices/{path.name}"):
            if ".written" not in path.name:
                if row[1] != "other" and stated.get(row[0]) is not Matter.PRACTICE:
                    stated[row[0]] = matter
            elif row[0] != "other":
                yield Sentence(row[2], lead_in=row[1]), matter
    scored = {row["service"] for row in corpora.rows("modern/changes.jsonl")}
    barred = {x["site"] for x in corpora.rows("modern/sites.jsonl") if x["name"] in scored}
    for policy in corpora.policies("modern"):
        if policy.name not in barred:
            for sentence in policy.sentences:
                key = corpora.key(sentence)
                if key in stated:
                    yield sentence, stated[key]


def _sentences(text: str) -> list[Sentence]:
    found = (text[start:end] for start, end in sentence_spans(text))
    return [Sentence(sentence) for sentence in found if len(sentence.split()) >= SHORTEST]


def train() -> None:
    labels = dict(annotated("train")) | dict(recent())
    examples = list(map(example, labels, encode([x.text for x in labels])))
    fit_exclusive(examples, list(labels.values()), C, min_count=3).save(MODEL)


def evaluate() -> dict[str, float]:
    labels = dict(annotated("test"))
    stated = substance(list(labels), encode([x.text for x in labels])) >= 0.5
    truth = np.array(list(labels.values()))
    return {f"substance_{x}_taken": float(stated[truth == x].mean()) for x in Matter}
