"""Read the corpora in place, from FINEPRINT_CORPORA or else ../shared/corpora."""

import gzip
import hashlib
import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from knowledge.document.formats import Format, parse
from knowledge.document.sentences import Kind, Sentence, sentences_of
from knowledge.document.splitting import quotable_spans, sentence_spans
from knowledge.errors import ReadError

DATA = Path(__file__).parent / "data"
ROOT = Path(os.environ.get("FINEPRINT_CORPORA") or DATA.parents[2] / "shared" / "corpora")

Record = dict[str, Any]  # a line of a corpus


@dataclass(frozen=True)
class CorpusPolicy:
    name: str
    split: str
    title: str
    sentences: list[Sentence]

    @property
    def text(self) -> str:
        return text_of(self.sentences)


def content(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def rows(name: str) -> list[Record]:
    """Return the records of a corpus's JSON Lines file."""
    return [json.loads(line) for line in content(ROOT / name).split(b"\n") if line]


def table(name: str) -> list[list[str]]:
    """Return the rows of a tab-separated file in lab/data, without its # comments."""
    lines = (DATA / name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


@cache
def policies(corpus: str) -> list[CorpusPolicy]:
    """Return the pages of `modern`, `c3pa` or `opp115`, as the product parses them.

    `modern` has no split of its own: figures on it must be cross-validated by policy.
    """
    if corpus == "modern":
        return [
            CorpusPolicy(path.stem, "train", *parse_page(content(path), Format.MARKDOWN))
            for path in sorted((ROOT / "modern/policies").glob("*.md"))
        ]
    index = {"c3pa": "c3pa/spans.jsonl.gz", "opp115": "opp115/pages.jsonl"}[corpus]
    splits = {row["policy"]: row["split"] for row in rows(index)}
    return [
        CorpusPolicy(name, split, *parse_page(content(path), Format.HTML))
        for name, split in sorted(splits.items())
        if (path := ROOT / corpus / "pages" / f"{name}.html.gz").exists()
    ]


def trainable_policies(*names: str) -> list[CorpusPolicy]:
    """Return the policies of these corpora that are outside their test splits."""
    return [policy for name in names for policy in policies(name) if policy.split != "test"]


def unlabelled_policies() -> dict[str, str]:
    """Return the English texts of `unlabelled` by name. Some are kept for tests."""
    found = rows("unlabelled/policies.jsonl.gz")
    return {row["name"]: row["text"] for row in found if row["language"] == "en"}


def unlabelled_by_date() -> dict[str, str]:
    """Return those texts, and the new side of each pair of versions as `name@date`."""
    versions = rows("unlabelled/versions.jsonl.gz")
    return unlabelled_policies() | {f"{row['name']}@{row['date']}": row["new"] for row in versions}


def unlabelled_by_file() -> dict[tuple[str, str], str]:
    """Return those texts, and each service's latest version, by their file and name."""
    texts = {("policies", name): text for name, text in unlabelled_policies().items()}
    versions = sorted(rows("unlabelled/versions.jsonl.gz"), key=lambda row: row["date"])
    return texts | {("versions", row["name"]): row["new"] for row in versions}


def parse_page(page: bytes, format: Format) -> tuple[str, list[Sentence]]:
    """Return a page's title and sentences, which are empty if it can't be parsed."""
    try:
        document = parse(page, format)
    except ReadError:
        return "", []
    return document.title, sentences_of(document)


def split_text(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each sentence that the product would make of plain text."""
    return [piece for span in sentence_spans(text) for piece in quotable_spans(text, *span)]


def split_paragraphs(paragraphs: Iterable[Record]) -> list[Sentence]:
    """Return the sentences of some records' `text`, with each record as one segment."""
    return [
        Sentence(paragraph["text"][start:end], segment=number)
        for number, paragraph in enumerate(paragraphs)
        for start, end in split_text(paragraph["text"])
    ]


def written_sentence(lead_in: str, text: str) -> Sentence:
    """Return a written example as a sentence. With a lead-in, it is an item of a list."""
    return Sentence(text, Kind.ITEM if lead_in else Kind.PROSE, lead_in)


def text_of(sentences: Iterable[Sentence]) -> str:
    return " ".join(sentence.text for sentence in sentences)


def key(sentence: Sentence) -> str:
    return text_key(sentence.in_context)


def text_key(text: str) -> str:
    """Return the hash that a label is filed under, so that no corpus text enters the repository."""
    letters = re.sub(r"[\W_]+", "", text.casefold())
    return hashlib.sha256(letters.encode()).hexdigest()[:12]
