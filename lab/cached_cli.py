"""`python -m lab.cached_cli CACHE ARGS...` is `fineprint ARGS...`, with its vectors kept in CACHE.

The scorer gives each suite an empty data folder, so each would encode the same policies again.
A vector depends on its own text alone, so sharing them changes no figure. lab.floors starts with
an empty cache, so that a change to the encoder is still measured.
"""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from unittest.mock import patch

from adapters.cli import main as cli
from knowledge.models import multilingual
from knowledge.models.encoder import Encoder, Encodes, MultilingualEncoder, Vectors
from lab.vectors import encode_with_cache


def main() -> None:
    english = Path(sys.argv.pop(1))
    others = english.with_name(f"lab-vectors-{multilingual.REVISION[:8]}.db")
    with _cached(Encoder, english), _cached(MultilingualEncoder, others):
        cli.main()


def _cached(kind: type[Encodes], cache: Path) -> AbstractContextManager[object]:
    encode = kind.encode

    def cached(encoder: Encodes, texts: Sequence[str]) -> Vectors:
        return encode_with_cache(texts, cache, partial(encode, encoder))

    return patch.object(kind, "encode", cached)


if __name__ == "__main__":
    main()
