"""Train the ranker of knowledge/retrieval.

Both of its parts minimise the same loss: that a softmax over a question's passages picks none of
those that answer it.
"""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby

import numpy as np
import torch
from torch import Tensor

from knowledge.models.encoder import DIMENSIONS
from knowledge.models.linear import Floats
from knowledge.retrieval.features import prepared
from knowledge.retrieval.search import RANKER, Ranker, candidates, shipped_ranker
from lab.reader.cases import Asked
from lab.vectors import encode

FOLDS = 3
SHARPNESS = 20.0  # turns cosines into logits
MAP_STEPS, MAP_RATE, MAP_PENALTY = 30, 3e-3, 3e-3
HIDDEN, PASSES, BATCH, RATE, DECAY = 48, 10, 64, 1e-2, 0.05
ABSENT = -1e4


def fit(cases: Sequence[Asked]) -> tuple[Ranker, list[Ranker]]:
    """Return the ranker, and for each case a ranker whose map never saw that case's policy.

    The network learns from such maps too, or it would trust the map more than new policies bear.
    """
    policies = dict.fromkeys(case.policy for case in cases)
    folds = {policy: number % FOLDS for number, policy in enumerate(policies)}
    answered = [case for case in cases if case.answers]
    maps = [_fit_map([x for x in answered if folds[x.policy] != fold]) for fold in range(FOLDS)]
    network = _fit_network(answered, [maps[folds[case.policy]] for case in answered])
    blind = [Ranker(maps[folds[case.policy]], *network) for case in cases]
    return Ranker(_fit_map(answered), *network), blind


def save(ranker: Ranker) -> None:
    arrays = {name: array.astype(np.float16) for name, array in asdict(ranker).items()}
    RANKER.parent.mkdir(exist_ok=True)
    np.savez_compressed(RANKER, allow_pickle=False, **arrays)
    shipped_ranker.cache_clear()


def _fit_map(cases: Sequence[Asked]) -> Floats:
    questions = torch.from_numpy(encode([case.question for case in cases]))
    sizes, vectors, answers = [], [], []
    for policy, group in groupby(cases, lambda case: case.policy):
        quotable = prepared(policy).quotable
        answers.append(torch.tensor(np.array([np.isin(quotable, x.answers) for x in group])))
        vectors.append(torch.from_numpy(policy.vectors[quotable]))
        sizes.append(len(answers[-1]))
    weights = torch.zeros(DIMENSIONS, DIMENSIONS, requires_grad=True)
    optimizer = torch.optim.Adam([weights], MAP_RATE, betas=(0.8, 0.99))
    for _ in range(MAP_STEPS):
        tuned = (SHARPNESS * (questions + questions @ weights)).split(sizes)
        losses = [_losses(x @ y.T, z) for x, y, z in zip(tuned, vectors, answers, strict=True)]
        _step(optimizer, torch.cat(losses).mean() + MAP_PENALTY * weights.square().sum())
    return np.asarray(weights.detach().numpy())


def _fit_network(cases: Sequence[Asked], maps: Sequence[Floats]) -> list[Floats]:
    rows, answers = [], []
    vectors = encode([case.question for case in cases])
    for case, vector, question_map in zip(cases, vectors, maps, strict=True):
        numbers, found = candidates(case.policy, case.question, vector, question_map)
        rows.append(torch.from_numpy(found))
        answers.append(torch.from_numpy(np.isin(numbers, case.answers)))
    features, right = (torch.nn.utils.rnn.pad_sequence(x, True) for x in (rows, answers))
    padding = ~features.any(dim=2) * ABSENT

    torch.manual_seed(0)
    hidden, output = torch.nn.Linear(features.shape[2], HIDDEN), torch.nn.Linear(HIDDEN, 1, False)
    parameters = [hidden.weight, hidden.bias, output.weight]
    optimizer = torch.optim.AdamW(parameters, RATE, weight_decay=DECAY)
    batches = [x for _ in range(PASSES) for x in torch.randperm(len(cases)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for batch in batches:
        scores = output(hidden(features[batch]).relu())[..., 0] + padding[batch]
        _step(optimizer, _losses(scores, right[batch]).mean())
        schedule.step()
    return [x.detach().numpy() for x in (hidden.weight.T, hidden.bias, output.weight[0])]


def _losses(scores: Tensor, right: Tensor) -> Tensor:
    losses = scores.logsumexp(1) - scores.masked_fill(~right, ABSENT).logsumexp(1)
    return losses[right.any(dim=1)]


def _step(optimizer: torch.optim.Optimizer, loss: Tensor) -> None:
    optimizer.zero_grad()
    torch.autograd.backward(loss)
    optimizer.step()
