"""The same model through sentence-transformers, which uses a GPU if there is one."""

import threading
from collections.abc import Sequence

import numpy as np

from knowledge.errors import SetupError, cause
from knowledge.languages.detect import ENGLISH
from knowledge.models.encoder import DIMENSIONS, Encodes, MultilingualEncoder, Vectors

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


class GpuEncoder:
    """An encoder whose vectors, though not quantised, are near enough to mix with `Encoder`'s."""

    def __init__(self) -> None:
        try:
            from sentence_transformers import SentenceTransformer

            self._model = SentenceTransformer(REPOSITORY, revision=REVISION)
        except (ImportError, OSError) as error:
            raise SetupError(cause("models.no_gpu_encoder", why=type(error).__name__)) from error
        self._lock = threading.Lock()  # its tokenizer can't be shared
        self._multilingual = MultilingualEncoder()

    def for_language(self, language: str) -> Encodes:
        """Return this encoder for English. Other languages are encoded on the CPU."""
        return self if language == ENGLISH else self._multilingual

    def encode(self, texts: Sequence[str]) -> Vectors:
        with self._lock:
            vectors = self._model.encode(
                list(texts), normalize_embeddings=True, show_progress_bar=False
            )
        return np.asarray(vectors, np.float32).reshape(-1, DIMENSIONS)
