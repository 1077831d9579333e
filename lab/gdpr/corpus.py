"""GoPPC-150 as the product's sentences, with the labels of each title and paragraph."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from xml.etree.ElementTree import Element, fromstring

from knowledge.analysis.blocks import Blocks, blocks_of
from knowledge.document.sentences import Kind, Sentence
from lab.corpora import rows, split_text
from lab.vectors import encode

# The corpus's labels follow another numbering than its taxonomy file in three places. Titles such
# as "Right to erasure" carry 4.4, "Right to restriction" 4.5, and "Changes to this policy" 5.
RENUMBERED = {"4.4": "4.5", "4.5": "4.4", "5": "4.1.1"}

Votes = list[set[str]]


@dataclass(frozen=True)
class GoppcPolicy:
    """A policy. For each title and paragraph, `votes` has the concepts that each annotator saw."""

    fold: int
    sentences: list[Sentence]
    votes: list[Votes]

    @cached_property
    def blocks(self) -> Blocks:
        return blocks_of(self.sentences, encode([x.text for x in self.sentences]))


@cache
def policies() -> list[GoppcPolicy]:
    return [_policy(row["fold"], row["xml"]) for row in rows("goppc150/policies.jsonl.gz")]


def _policy(fold: int, xml: str) -> GoppcPolicy:
    sentences: list[Sentence] = []
    votes: list[Votes] = []
    for node, section in _nodes(fromstring(xml.lstrip("\ufeff")), ""):
        kind = Kind.HEADING if node.tag == "title" else Kind.PROSE
        found = [
            Sentence(text[start:end], kind, section=section, segment=len(votes))
            for text in ([section] if kind is Kind.HEADING else map(_plain, node.itertext()))
            for start, end in split_text(text)
            if any(map(str.isalnum, text[start:end]))
        ]
        if found:
            sentences += found
            votes.append([_with_ancestors(x) for x in node.get("category", "").split(";")])
    return GoppcPolicy(fold, sentences, votes)


def _nodes(parent: Element, section: str) -> Iterator[tuple[Element, str]]:
    """Yield each title and paragraph, with the title of its section."""
    for node in parent:
        if node.tag == "segment":
            yield from _nodes(node, section)
        elif node.tag == "title":
            section = _plain("".join(node.itertext()))
            yield node, section
        elif node.tag == "paragraph":
            yield node, section


def _plain(text: str) -> str:
    return " ".join(text.split())


def _with_ancestors(listed: str) -> set[str]:
    paths = [x.strip().split(".") for x in listed.split(",") if x.strip()]
    found = {".".join(path[: depth + 1]) for path in paths for depth in range(len(path))}
    return {RENUMBERED.get(x, x) for x in found}
