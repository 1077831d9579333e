"""Tune the cross-encoder on questions, their answers, and the passages that retrieval confuses."""

import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from torch.nn import functional

from knowledge.models.cross_encoder import NO, SILENT, YES, pair_ids
from knowledge.retrieval.context import in_context
from knowledge.retrieval.search import Hit
from lab import corpora
from lab.reader.cases import Case
from lab.reader.network import Network

CLASSES = {"yes": YES, "passage": YES, "no": NO}
FROZEN_LAYERS = 4
RATE, LAYER_DECAY, WARM_UP = 1.3e-4, 0.93, 0.04
PASSES = 2
LONGEST_PAIR = 150  # tokens; longer ones are rare, and cost more than they teach
PAIRS_A_STEP, PAIRS_A_PART = 16, 8
NEAR_MISSES = 0.75  # the share of questions that also get a retrieved passage that is no answer


@dataclass(frozen=True)
class Pair:
    question: str
    passage: str
    label: int


def pairs_of(case: Case, found: Sequence[Hit], number: int, draw: random.Random) -> list[Pair]:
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


def readings() -> list[Pair]:
    """Return the pairs of corpora/readings, whose labels hold for one passage only."""
    return [
        Pair(question.replace("{site}", "this site"), row["quote"], CLASSES.get(label, SILENT))
        for row in corpora.rows("readings/train.jsonl")
        for label in ("yes", "no", "not_stated", "passage")
        for question in row.get(label, [])
    ]


def _is_miss(case: Case, hit: Hit) -> bool:
    """Whether a passage is unmarked, and doesn't show an answer as its context either."""
    text = in_context(case.policy, hit.passage)
    answers = [case.policy.passages[number].sentence for number in case.answers]
    return hit.passage.number not in case.marked and not any(
        answer.text in text or answer.lead_in == hit.passage.sentence.text for answer in answers
    )


def steps_of(
    pairs: Sequence[Pair], tokenizer: Tokenizer, draw: random.Random
) -> list[list[list[tuple[list[int], int]]]]:
    """Return the pairs as steps. Each has parts of like length, so that little is padding."""
    examples = [(pair_ids(tokenizer, x.question, x.passage), x.label) for x in pairs]
    examples = [example for example in examples if len(example[0]) <= LONGEST_PAIR]
    draw.shuffle(examples)
    examples.sort(key=lambda example: len(example[0]))
    parts = list(_chunks(examples, PAIRS_A_PART))
    draw.shuffle(parts)
    return list(_chunks(parts, PAIRS_A_STEP // PAIRS_A_PART))


def optimizer_of(network: Network) -> torch.optim.Optimizer:
    """Freeze the embeddings and the lowest layers, and let higher layers learn faster."""
    network.requires_grad_(False)
    head = torch.nn.ModuleList([network.pool, network.classifier])
    tuned = [head, *reversed(list(network.layers)[FROZEN_LAYERS:])]
    groups = [
        {"params": list(part.requires_grad_().parameters()), "peak": RATE * LAYER_DECAY**depth}
        for depth, part in enumerate(tuned)
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), eps=1e-6, fused=True)


def learn(network, optimizer, step, progress):
    for group in optimizer.param_groups:
        group["lr"] = group["peak"] * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
    optimizer.zero_grad()
    total = 0.0
    for part in step:
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids, _ in part], True)
        labels = torch.tensor([label for _, label in part])
        loss = functional.cross_entropy(network(ids), labels) / len(step)
        torch.autograd.backward(loss)
        total += loss.item()
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    optimizer.step()
    return total


def _chunks(items, size):
    return (items[start : start + size] for start in range(0, len(items), size))
