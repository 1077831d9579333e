"""Tune the cross-encoder on questions, their answers, and the passages that retrieval confuses."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch
from rich.progress import track
from tokenizers import Tokenizer
from torch.nn import functional

from knowledge.models.cross_encoder import NO, SILENT, YES, pair_ids
from knowledge.retrieval.context import in_context
from knowledge.retrieval.search import Hit
from lab import corpora
from lab.reader.cases import Asked
from lab.reader.network import Network, pretrained

CLASSES = {"yes": YES, "passage": YES, "no": NO}
FROZEN_LAYERS = 4
RATE, LAYER_DECAY, WARM_UP = 1.3e-4, 0.93, 0.04
PASSES = 2
LONGEST_PAIR = 150  # tokens; longer ones are rare, and cost more than they teach
PARTS_A_STEP, PAIRS_A_PART = 2, 8
SAMPLES = 64
NEAR_MISSES = 0.75  # the share of questions that also get a retrieved passage that is no answer

T = TypeVar("T")
Part = list[tuple[list[int], int]]  # token ids and their label


@dataclass(frozen=True)
class Pair:
    question: str
    passage: str
    label: int


def tune(
    cases: Sequence[Asked], found: Sequence[Sequence[Hit]]
) -> tuple[Network, Tokenizer, list[list[int]]]:
    """Return the tuned model and some of its inputs. `found` holds each case's search hits."""
    extra, draw = _readings(), random.Random(0)
    network, tokenizer = pretrained(_vocabulary_texts(cases, extra))
    steps = []
    for number in range(PASSES):
        pairs = [
            pair
            for case, retrieved in zip(cases, found, strict=True)
            for pair in _pairs_of(case, retrieved, number, draw)
        ]
        steps += _steps_of(pairs + extra, tokenizer, draw)
    _learn(network, steps)
    return network, tokenizer, [step[0][0][0] for step in steps[:SAMPLES]]


def _pairs_of(case: Asked, found: Sequence[Hit], number: int, draw: random.Random) -> list[Pair]:
    """Return what a case teaches in pass `number`: a marked passage, and perhaps a near miss."""
    texts = [in_context(case.policy, case.policy.passages[marked]) for marked in case.marked]
    pairs = []
    if texts:
        text = texts[0] if number == 0 else draw.choice(texts[:3])
        pairs.append(Pair(case.question, text, CLASSES.get(case.label, SILENT)))
    misses = [hit for hit in found if _is_miss(case, hit)]
    if misses and (not pairs or draw.random() < NEAR_MISSES):
        (hit,) = draw.choices(misses, [hit.chance**0.5 for hit in misses])
        pairs.append(Pair(case.question, in_context(case.policy, hit.passage), SILENT))
    return pairs


def _readings() -> list[Pair]:
    """Return the pairs of corpora/readings, whose labels hold for one passage only."""
    return [
        Pair(question.replace("{site}", "this site"), row["quote"], CLASSES.get(label, SILENT))
        for row in corpora.rows("readings/train.jsonl")
        for label in ("yes", "no", "not_stated", "passage")
        for question in row.get(label, [])
    ]


def _is_miss(case: Asked, hit: Hit) -> bool:
    """Whether a passage is unmarked, and doesn't show an answer as its context either."""
    text = in_context(case.policy, hit.passage)
    answers = [case.policy.passages[number].sentence for number in case.answers]
    return hit.passage.number not in case.marked and not any(
        answer.text in text or answer.lead_in == hit.passage.sentence.text for answer in answers
    )


def _steps_of(pairs: Sequence[Pair], tokenizer: Tokenizer, draw: random.Random) -> list[list[Part]]:
    """Return the pairs as steps. Each part of a step is of one length, so little is padding."""
    examples = [(pair_ids(tokenizer, x.question, x.passage), x.label) for x in pairs]
    examples = [(ids, label) for ids, label in examples if len(ids) <= LONGEST_PAIR]
    draw.shuffle(examples)
    examples.sort(key=lambda example: len(example[0]))
    parts = _chunks(examples, PAIRS_A_PART)
    draw.shuffle(parts)
    return _chunks(parts, PARTS_A_STEP)


def _learn(network: Network, steps: Sequence[list[Part]]) -> None:
    """Leave the embeddings and the lowest layers as they are, and let higher layers move faster."""
    network.requires_grad_(False)
    head = torch.nn.ModuleList([network.pool, network.classifier])
    groups = [
        {"params": list(part.requires_grad_().parameters()), "lr": RATE * LAYER_DECAY**depth}
        for depth, part in enumerate([head, *reversed(list(network.layers)[FROZEN_LAYERS:])])
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), eps=1e-6, fused=True)

    def share_of_rate(number: int) -> float:
        progress = (number + 0.5) / len(steps)
        return min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))

    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, share_of_rate)
    for step in track(steps, "Tuning the cross-encoder"):
        optimizer.zero_grad()
        for part in step:
            ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids, _ in part], True)
            labels = torch.tensor([label for _, label in part])
            torch.autograd.backward(functional.cross_entropy(network(ids), labels) / len(step))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()


def _vocabulary_texts(cases: Sequence[Asked], extra: Sequence[Pair]) -> list[str]:
    policies = dict.fromkeys(case.policy for case in cases)
    passages = [passage.sentence.text for policy in policies for passage in policy.passages]
    points = corpora.rows("tosdr/points.jsonl.gz")
    return [
        *(asked.question for group in (cases, extra) for asked in group),
        *dict.fromkeys(passages),
        *dict.fromkeys(pair.passage for pair in extra),
        *(point["text"] for point in points if point["split"] == "train"),
    ]


def _chunks(items: list[T], size: int) -> list[list[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
