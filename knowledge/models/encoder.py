"""all-MiniLM-L6-v2 as int8, on onnxruntime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from knowledge.models.download import Pretrained, model_files

Vectors = NDArray[np.float32]

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
# Our classifiers were trained on this model's vectors, and would misread any other's.
FILES = {
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
MODEL = Pretrained(REPOSITORY, REVISION, FILES, megabytes=23)
DIMENSIONS = 384
LONGEST_INPUT = 256  # tokens, as in sentence-transformers; the tokenizer's own file says 128
THREADS = min(os.cpu_count() or 1, 4)
WORTH_THREADS = 8  # texts


class Encodes(Protocol):
    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return a unit vector for each text."""


def open_session(network: Path) -> onnxruntime.InferenceSession:
    """Return a session that runs each input on one thread of the CPU."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # it would keep what the longest input once needed
    return onnxruntime.InferenceSession(str(network), options, providers=["CPUExecutionProvider"])


class Encoder:
    """Turns texts into unit vectors. Safe to share between threads."""

    def __init__(self, model: Path, tokenizer: Path, threads: int = THREADS) -> None:
        self._threads = threads
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.enable_truncation(LONGEST_INPUT)
        self._tokenizer.no_padding()
        self._session = open_session(model)

    @classmethod
    def load(cls, folder: Path | None = None, threads: int | None = None) -> "Encoder":
        """Load the model from `folder`, or else from the hub. Raises SetupError if it can't."""
        model, tokenizer = model_files(MODEL, folder)
        return cls(model, tokenizer, threads or THREADS)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return one row for each text. A repeated text is encoded once."""
        unique = list(dict.fromkeys(texts))
        if len(unique) < WORTH_THREADS or self._threads == 1:
            vectors = {text: self._encode(text) for text in unique}
        else:  # a pool for each call, so that a question never queues behind a whole policy
            with ThreadPoolExecutor(self._threads) as pool:
                vectors = dict(zip(unique, pool.map(self._encode, unique), strict=True))
        return np.array([vectors[text] for text in texts], np.float32).reshape(-1, DIMENSIONS)

    def _encode(self, text: str) -> Vectors:
        # Never batched: int8 scales are set for each batch, so a vector would depend on its mates.
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        vector: Vectors = self._session.run(None, inputs)[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)


def packed(vectors: Vectors) -> bytes:
    """Return the vectors as little-endian float16, the form in which they are stored and sent."""
    return vectors.astype("<f2").tobytes()


def unpacked(content: bytes) -> Vectors:
    return np.frombuffer(content, "<f2").astype(np.float32).reshape(-1, DIMENSIONS)
