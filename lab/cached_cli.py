"""`python -m lab.cached_cli CACHE ARGS...` is `fineprint ARGS...`, with its vectors kept in CACHE.

The scorer gives each suite an empty data folder, so each would encode the same policies again.
A vector depends on its own text alone, so sharing them changes no figure. lab.floors starts with
an empty cache, so that a change to the encoder is still measured.
"""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from unittest.mock import patch

from adapters.cli import main as cli
from knowledge.models.encoder import Encoder, Vectors
from lab.vectors import encode_with_cache


def main() -> None:
    cache, encode = Path(sys.argv.pop(1)), Encoder.encode

    def cached(encoder: Encoder, texts: Sequence[str]) -> Vectors:
        return encode_with_cache(texts, cache, partial(encode, encoder))

    with patch.object(Encoder, "encode", cached):
        cli.main()


if __name__ == "__main__":
    main()
