"""paraphrase-multilingual-MiniLM-L12-v2, run as int8 from its published weights.

The package holds only the network's shape, from lab/multilingual_network.py. The layers' weights
are rounded as they are loaded. The table of words is most of the model, and stays on the disk.
"""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knowledge.decoding import without_surrogates
from knowledge.models.download import Pretrained, model_files
from knowledge.models.linear import WEIGHTS, Floats
from knowledge.models.session import open_session

REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
FILES = {
    "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    "sentencepiece.bpe.model": "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
}
MULTILINGUAL = Pretrained(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", REVISION, FILES, megabytes=476
)
NETWORK = WEIGHTS / "multilingual/network.onnx"
WORDS = "embeddings.word_embeddings.weight"
LONGEST_INPUT = 128  # tokens, as in sentence-transformers
LONGEST_TEXT = 2000  # characters; more than those tokens can hold
START, END, UNKNOWN_PIECE = 0, 2, 3  # token ids; any other is its piece's number plus one
# Without VNNI, AVX2 adds pairs of 8-bit products in 16 bits, which 7-bit weights can't overflow.
LARGEST_WEIGHT = 63


class Tensors:
    """A safetensors file. It is read and not mapped, since mapped pages count as memory in use."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            self._header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self._start = file.tell()
        self.names = [name for name, entry in self._header.items() if entry.get("dtype") == "F32"]

    def whole(self, name: str) -> Floats:
        shape, offset = self._place_of(name)
        return np.fromfile(self._path, "<f4", math.prod(shape), offset=offset).reshape(shape)

    def rows(self, name: str, numbers: list[int]) -> Floats:
        (_, width), offset = self._place_of(name)
        rows = np.empty((len(numbers), width), "<f4")
        with self._path.open("rb", buffering=0) as file:
            for row, number in zip(rows, numbers, strict=True):
                file.seek(offset + number * row.nbytes)
                file.readinto(row.data)
        return rows

    def _place_of(self, name: str) -> tuple[list[int], int]:
        entry = self._header[name]
        return entry["shape"], self._start + entry["data_offsets"][0]


class MultilingualNetwork:
    """Turns a text in any of 50 languages into a unit vector. Safe to share between threads."""

    def __init__(self, weights: Path, pieces: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._tensors = Tensors(weights)
        self._session = open_session(NETWORK, rounded_weights(self._tensors))
        self._pieces = SentencePieceProcessor(model_file=str(pieces))

    @classmethod
    def load(cls, folder: Path | None = None) -> "MultilingualNetwork":
        """Load the model from `folder`, or else from the hub. Raises SetupError if it can't."""
        return cls(*model_files(MULTILINGUAL, folder))

    def vector(self, text: str) -> Floats:
        plain = without_surrogates(text[:LONGEST_TEXT])
        pieces = self._pieces.encode(plain)[: LONGEST_INPUT - 2]
        ids = [START, *(piece + 1 if piece else UNKNOWN_PIECE for piece in pieces), END]
        words = self._tensors.rows(WORDS, ids)
        vector: Floats = self._session.run(None, {"words": words[None]})[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)


def rounded_weights(tensors: Tensors) -> dict[str, NDArray[Any]]:
    """Return the weights that the network names. A layer's matrix is int8, with its scales."""
    weights: dict[str, NDArray[Any]] = {}
    for name in tensors.names:
        if name == WORDS or name.startswith("pooler."):
            continue
        weights[name] = values = tensors.whole(name)
        if name.startswith("encoder.") and values.ndim == 2:
            scales = np.abs(values).max(axis=1) / LARGEST_WEIGHT
            weights[name] = np.rint(values / scales[:, None]).astype(np.int8).T.copy()
            weights[f"{name}.scales"] = scales
    return weights
