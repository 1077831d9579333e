"""The product's encoder behind a disk cache, so that each text is encoded only once."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from platformdirs import user_cache_path

from knowledge.languages.detect import ENGLISH
from knowledge.models import multilingual
from knowledge.models.encoder import DIMENSIONS, REVISION, Encoder, Encodes, Vectors

BATCH = 500  # texts; the most work that an interruption can lose


@cache
def _encoder() -> Encoder:
    return Encoder.load()


def encode(texts: Sequence[str]) -> Vectors:
    """Return a vector for each text, through a cache that lasts from one run to the next."""
    path = user_cache_path("fineprint", ensure_exists=True) / f"lab-vectors-{REVISION[:8]}.db"
    return encode_with_cache(texts, path, lambda batch: _encoder().encode(batch))


def encode_multilingual(texts: Sequence[str]) -> Vectors:
    """Return the multilingual encoder's vector for each text, through a cache of its own."""
    name = f"lab-vectors-{multilingual.REVISION[:8]}.db"
    path = user_cache_path("fineprint", ensure_exists=True) / name
    return encode_with_cache(texts, path, lambda batch: _encoder().multilingual.encode(batch))


class CachedEncoders:
    """Stands in for the product's encoders, with the same vectors from the caches."""

    def for_language(self, language: str) -> Encodes:
        return SimpleNamespace(encode=encode if language == ENGLISH else encode_multilingual)


def encode_with_cache(
    texts: Sequence[str], path: Path, encode_new: Callable[[Sequence[str]], Vectors]
) -> Vectors:
    """Return a vector for each text, encoding and saving those that the file at `path` lacks."""
    keys = {text: hashlib.sha256(text.encode()).digest()[:16] for text in texts}
    with closing(sqlite3.connect(path, timeout=60)) as db:
        db.execute("create table if not exists vectors (key blob primary key, vector blob)")
        found = {}
        for text, key in keys.items():
            for (blob,) in db.execute("select vector from vectors where key = ?", [key]):
                found[text] = np.frombuffer(blob, np.float32)
        missing = [text for text in keys if text not in found]
        for start in range(0, len(missing), BATCH):
            batch = missing[start : start + BATCH]
            found.update(zip(batch, encode_new(batch), strict=True))
            with db:
                new = [(keys[text], found[text].tobytes()) for text in batch]
                db.executemany("insert or ignore into vectors values (?, ?)", new)
    return np.array([found[text] for text in texts], np.float32).reshape(-1, DIMENSIONS)
