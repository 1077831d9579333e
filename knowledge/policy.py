"""A site's policy as questions meet it: all of its documents, read and analysed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np

from knowledge.acquire.links import supplement_links
from knowledge.analysis.findings import Analysis
from knowledge.analysis.opt_outs.choices import OptOut
from knowledge.document.sentences import Sentence
from knowledge.models.encoder import Vectors


@dataclass(frozen=True)
class AnalysedDocument:
    """`base` is where its links start from: `url`, or for a file its site's home page, if known."""

    url: str
    base: str
    fetched_at: datetime
    analysis: Analysis
    vectors: Vectors


@dataclass(frozen=True)
class Passage:
    """A sentence, its place among all of the policy's sentences, and its document's address."""

    number: int
    sentence: Sentence
    url: str
    categories: tuple[str, ...]


@dataclass(frozen=True)
class Evidence:
    passage: Passage
    label: str
    probability: float
    detail: str = ""


def base_of(url: str, site: str | None) -> str:
    if not url.startswith("file:"):
        return url
    return f"https://{site}/" if site else ""


class Policy:
    """`site` is the site that the documents belong to, or None for a file or an address."""

    def __init__(self, site: str | None, documents: Sequence[AnalysedDocument]) -> None:
        self.site = site
        self.documents = documents
        self.main = documents[0]
        self.vectors: Vectors = np.concatenate([document.vectors for document in documents])
        self.passages: list[Passage] = []
        self.opt_outs: list[tuple[Passage, OptOut]] = []
        self._evidence: dict[str, list[Evidence]] = {}
        for document in documents:
            analysis, first = document.analysis, len(self.passages)
            self.passages += [
                Passage(number, sentence, document.url, analysis.categories[sentence.segment])
                for number, sentence in enumerate(analysis.sentences, first)
            ]
            self.opt_outs += [(self.passages[first + x.sentence], x) for x in analysis.opt_outs]
            for found in analysis.findings:
                passage = self.passages[first + found.sentence]
                evidence = Evidence(passage, found.label, found.probability, found.detail)
                self._evidence.setdefault(found.topic, []).append(evidence)

    def evidence(self, topic: str, labels: Iterable[str] | None = None) -> list[Evidence]:
        """The findings on `topic`, most probable first."""
        wanted = None if labels is None else set(labels)
        found = [x for x in self._evidence.get(topic, []) if wanted is None or x.label in wanted]
        return sorted(found, key=lambda evidence: -evidence.probability)

    @cached_property
    def unread_supplements(self) -> list[str]:
        """US state notices that the main document links to, if none was read with it."""
        if len(self.documents) > 1:
            return []
        return supplement_links(self.main.base, self.main.analysis.sentences)
