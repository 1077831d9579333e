"""The stamp on a stored analysis."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def models_version() -> str:
    """A digest of the code and weights that an analysis depends on: nobody has to bump it."""
    root = Path(__file__).parents[1]
    digest = hashlib.sha256()
    for package in ("acquire", "document", "analysis", "models", "taxonomy"):
        for path in sorted((root / package).rglob("*")):
            if path.suffix in (".py", ".npz", ".toml"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
