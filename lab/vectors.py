"""The product's encoder behind a disk cache, so that training encodes each text only once."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cache

import numpy as np
from platformdirs import user_cache_path

from knowledge.models.encoder import DIMENSIONS, REVISION, Encoder, Vectors

CHECKPOINT = 500


@cache
def _encoder() -> Encoder:
    return Encoder.load()


def encode(texts: Sequence[str]) -> Vectors:
    path = user_cache_path("fineprint", ensure_exists=True) / f"lab-vectors-{REVISION[:8]}.db"
    keys = {text: hashlib.sha256(text.encode()).digest()[:16] for text in texts}
    with closing(sqlite3.connect(path, timeout=60)) as db:
        db.execute("create table if not exists vectors (key blob primary key, vector blob)")
        found = {}
        for text, key in keys.items():
            for (blob,) in db.execute("select vector from vectors where key = ?", [key]):
                found[text] = np.frombuffer(blob, np.float32)
        missing = [text for text in keys if text not in found]
        for start in range(0, len(missing), CHECKPOINT):
            batch = missing[start : start + CHECKPOINT]
            found.update(zip(batch, _encoder().encode(batch), strict=True))
            with db:
                new = [(keys[text], found[text].tobytes()) for text in batch]
                db.executemany("insert or ignore into vectors values (?, ?)", new)
    return np.array([found[text] for text in texts], np.float32).reshape(-1, DIMENSIONS)
