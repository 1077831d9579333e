"""The encoders: all-MiniLM-L6-v2 for English, and a multilingual one. Both run as int8."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from knowledge.languages.detect import ENGLISH
from knowledge.models.download import Pretrained, model_files
from knowledge.models.multilingual import MultilingualNetwork
from knowledge.models.session import open_session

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
WORTH_THREADS = 3  # texts


class Encodes(Protocol):
    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return a unit vector for each text."""


class Encoders(Protocol):
    def for_language(self, language: str) -> Encodes:
        """Return the encoder for texts in a language. Two encoders' vectors can't be compared."""


class MultilingualEncoder:
    """Turns texts in any language into unit vectors. Safe to share between threads.

    Its model is loaded by the first text, so `encode` raises SetupError if that can't be had.
    """

    def __init__(self, folder: Path | None = None, threads: int = THREADS) -> None:
        self._folder, self._threads = folder, threads
        self._network: MultilingualNetwork | None = None
        self._lock = threading.Lock()

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return one row for each text. A repeated text is encoded once."""
        return _encode_each(texts, self._encode, self._threads)

    def _encode(self, text: str) -> Vectors:
        with self._lock:
            self._network = self._network or MultilingualNetwork.load(self._folder)
        return self._network.vector(text)


class Encoder:
    """Turns English texts into unit vectors. Safe to share between threads."""

    def __init__(
        self, model: Path, tokenizer: Path, multilingual: Encodes, threads: int = THREADS
    ) -> None:
        self.multilingual = multilingual
        self._threads = threads
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.enable_truncation(LONGEST_INPUT)
        self._tokenizer.no_padding()
        self._session = open_session(model)

    @classmethod
    def load(cls, folder: Path | None = None, threads: int | None = None) -> "Encoder":
        """Load the model from `folder`, or else from the hub. Raises SetupError if it can't."""
        model, tokenizer = model_files(MODEL, folder)
        threads = threads or THREADS
        return cls(model, tokenizer, MultilingualEncoder(folder, threads), threads)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return one row for each text. A repeated text is encoded once."""
        return _encode_each(texts, self._encode, self._threads)

    def for_language(self, language: str) -> Encodes:
        """Return this encoder for English, and the multilingual one for any other language."""
        return self if language == ENGLISH else self.multilingual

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


def _encode_each(texts: Sequence[str], encode: Callable[[str], Vectors], threads: int) -> Vectors:
    unique = sorted(set(texts), key=len, reverse=True)  # so that the threads end together
    if len(unique) < WORTH_THREADS or threads == 1:
        vectors = {text: encode(text) for text in unique}
    else:  # a pool for each call, so that a question never queues behind a whole policy
        with ThreadPoolExecutor(threads) as pool:
            vectors = dict(zip(unique, pool.map(encode, unique), strict=True))
    return np.array([vectors[text] for text in texts], np.float32).reshape(-1, DIMENSIONS)


def packed(vectors: Vectors) -> bytes:
    """Return the vectors as little-endian float16, the form in which they are stored and sent."""
    return vectors.astype("<f2").tobytes()


def unpacked(content: bytes) -> Vectors:
    return np.frombuffer(content, "<f2").astype(np.float32).reshape(-1, DIMENSIONS)
