"""DeBERTa-v3 in plain torch, with the work that short inputs don't need left out.

It computes what transformers' class does, but projects only the relative positions that an input
has, and in the last layer only the first token, which is all that the classifier reads.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from knowledge.models.cross_encoder import LONGEST_INPUT

REPOSITORY = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
WIDTH, HEADS, LAYERS, BUCKETS, EPSILON = 384, 6, 12, 256, 1e-7
SCALE = (3 * WIDTH / HEADS) ** -0.5
COMMONEST_PIECES = 24_000
SPECIAL_PIECES, BYTE_PIECES = 4, 256
NAMES = {
    "deberta.embeddings.word_embeddings": "words",
    "deberta.embeddings.LayerNorm": "words_norm",
    "deberta.encoder.rel_embeddings": "distances",
    "deberta.encoder.LayerNorm": "distances_norm",
    "deberta.encoder.layer": "layers",
    "attention.self.query_proj": "query",
    "attention.self.key_proj": "key",
    "attention.self.value_proj": "value",
    "attention.output.dense": "mix",
    "attention.output.LayerNorm": "mix_norm",
    "intermediate.dense": "widen",
    "output.dense": "narrow",
    "output.LayerNorm": "narrow_norm",
    "pooler.dense": "pool",
}


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mix_norm, self.narrow_norm = (nn.LayerNorm(WIDTH, EPSILON) for _ in range(2))

    def forward(self, tokens: Tensor, distances: Tensor, padding: Tensor, *, last: bool) -> Tensor:
        """`distances` has a row for each of length - 1, … 0, … 1 - length."""
        batch, length, _ = tokens.shape
        asking = tokens[:, :1] if last else tokens
        query = _by_head(self.query(asking) * SCALE)
        key, value = _by_head(self.key(tokens)), _by_head(self.value(tokens))
        to_position = _by_distance(query, self.key(distances), length)
        from_position = _by_distance(key, self.query(distances).flip(0) * SCALE, length)
        scores = query @ key.mT + to_position + from_position.mT[:, :, : asking.shape[1]] + padding
        mixed = (scores.softmax(-1) @ value).permute(1, 2, 0, 3).reshape(batch, -1, WIDTH)
        tokens = self.mix_norm(asking + self.mix(mixed))
        return self.narrow_norm(tokens + self.narrow(functional.gelu(self.widen(tokens))))


class Network(nn.Module):
    def __init__(self, pieces: int) -> None:
        super().__init__()
        self.words, self.distances = nn.Embedding(pieces, WIDTH), nn.Embedding(2 * BUCKETS, WIDTH)
        self.words_norm, self.distances_norm = (nn.LayerNorm(WIDTH, EPSILON) for _ in range(2))
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.pool, self.classifier = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 3)

    def forward(self, ids: Tensor) -> Tensor:
        """Return the logits of a batch that is padded with zeros."""
        tokens, distances = self.words_norm(self.words(ids)), self.distance_vectors(ids.shape[1])
        padding = (ids == 0)[None, :, None, :] * -1e4
        for layer in self.layers:
            tokens = layer(tokens, distances, padding, last=layer is self.layers[-1])
        return self.classifier(functional.gelu(self.pool(tokens[:, 0])))

    def distance_vectors(self, length: int = LONGEST_INPUT) -> Tensor:
        rows = [BUCKETS + _bucket(distance) for distance in range(length - 1, -length, -1)]
        return self.distances_norm(self.distances(torch.tensor(rows)))


def pretrained(texts: Iterable[str]) -> tuple[Network, Tokenizer]:
    """Return the base model, cut to its commonest word pieces and those that `texts` repeat."""
    path = Path(hf_hub_download(REPOSITORY, "tokenizer.json", revision=REVISION))
    whole, declared = Tokenizer.from_file(str(path)), json.loads(path.read_bytes())
    used = Counter(piece for text in texts for piece in whole.encode(text).ids)
    pieces = declared["model"]["vocab"]
    kept = [
        number
        for number, (piece, _) in enumerate(pieces)
        if not SPECIAL_PIECES <= number < SPECIAL_PIECES + BYTE_PIECES
        and (number < COMMONEST_PIECES or used[number] > 1 or (len(piece) == 1 and piece < "ž"))
    ]
    declared["model"]["vocab"] = [pieces[number] for number in kept]
    declared["added_tokens"] = []  # so that "[SEP]" in a policy is only text

    weights = load_file(hf_hub_download(REPOSITORY, "model.safetensors", revision=REVISION))
    del weights["deberta.embeddings.position_ids"]
    for theirs, ours in NAMES.items():
        weights = {name.replace(theirs, ours): tensor for name, tensor in weights.items()}
    weights["words.weight"] = weights["words.weight"][kept]
    network = Network(len(kept))
    network.load_state_dict(weights)
    return network, Tokenizer.from_str(json.dumps(declared))


def _bucket(distance: int) -> int:
    """Near distances are exact, and far ones share buckets on a logarithmic scale."""
    near = BUCKETS // 2
    if abs(distance) <= near:
        return distance
    far = math.log(abs(distance) / near) / math.log((2 * BUCKETS - 1) / near) * (near - 1)
    return int(math.copysign(math.ceil(far) + near, distance))


def _by_head(tokens: Tensor) -> Tensor:
    """Return heads by batch by tokens by width."""
    return tokens.unflatten(-1, (HEADS, -1)).permute(2, 0, 1, 3).contiguous()


def _by_distance(tokens: Tensor, distances: Tensor, length: int) -> Tensor:
    """Return each token's score for each other token, by the distance between them."""
    heads, batch, count, _ = tokens.shape
    scores = tokens.flatten(1, 2) @ distances.unflatten(-1, (HEADS, -1)).permute(1, 2, 0)
    # Row i needs columns length - 1 - i onwards: a shorter stride shifts each row, with no gather.
    shifted = scores.view(heads, batch, -1)[..., length - 1 :]
    if count == 1:
        return shifted[:, :, None]
    return shifted[..., : count * (2 * length - 2)].unflatten(-1, (count, -1))[..., :length]
