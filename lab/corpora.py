"""Read the corpora in place, from FINEPRINT_CORPORA or else ../shared/corpora."""

import gzip
import hashlib
import json
import os
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from knowledge.document.formats import Format, parse
from knowledge.document.sentences import Sentence, sentences_of
from knowledge.errors import ReadError

DATA = Path(__file__).parent / "data"
ROOT = Path(os.environ.get("FINEPRINT_CORPORA") or DATA.parents[2] / "shared" / "corpora")


@dataclass(frozen=True)
class Policy:
    name: str
    split: str
    sentences: list[Sentence]


def content(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def rows(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in content(ROOT / name).split(b"\n") if line]


@cache
def policies(corpus: str) -> list[Policy]:
    """The pages of `modern`, `c3pa` or `opp115`, as the product reads them.

    `modern` has no split of its own: figures on it must be cross-validated by policy.
    """
    if corpus == "modern":
        paths = sorted((ROOT / "modern/policies").glob("*.md"))
        return [_policy(path.stem, "train", path, Format.MARKDOWN) for path in paths]
    index = {"c3pa": "c3pa/spans.jsonl.gz", "opp115": "opp115/pages.jsonl"}[corpus]
    splits = {row["policy"]: row["split"] for row in rows(index)}
    return [
        _policy(name, split, path, Format.HTML)
        for name, split in sorted(splits.items())
        if (path := ROOT / corpus / "pages" / f"{name}.html.gz").exists()
    ]


def _policy(name: str, split: str, path: Path, format: Format) -> Policy:
    try:
        return Policy(name, split, sentences_of(parse(content(path), format)))
    except ReadError:
        return Policy(name, split, [])


def key(sentence: Sentence) -> str:
    """What a sentence's label is filed under, so that no corpus text enters the repository."""
    letters = re.sub(r"[\W_]+", "", sentence.in_context.casefold())
    return hashlib.sha256(letters.encode()).hexdigest()[:12]


def table(name: str) -> list[list[str]]:
    """The rows of a tab-separated file in lab/data, without its # comments."""
    lines = (DATA / name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]
