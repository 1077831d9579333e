"""A site's policy as questions meet it: all of its documents, read and analysed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property

import numpy as np

from knowledge.acquire.site.footer import footer_choices, kind_of
from knowledge.acquire.site.leads.supplements import supplement_links
from knowledge.analysis.findings import Analysis
from knowledge.analysis.opt_outs.choices import OptOut
from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.document.sentences import Sentence
from knowledge.errors import Cause
from knowledge.models.encoder import Vectors
from knowledge.sites import NO_HOST

US_NOTICE = re.compile(r"California|\bStates?\b|\bU\.?S\b")
FOOTER_PROBABILITY = 0.9  # a sure sentence of the policy explains the same link better


class Origin(StrEnum):
    FETCHED = "fetched"
    ADDED = "added"
    IMPORTED = "imported"


@dataclass(frozen=True)
class AnalysedDocument:
    """`base` is where its links start from: `url`, or for a file its site's home page, if known.

    If it is not `dated`, `fetched_at` is only the latest that it can have been recorded.
    """

    url: str
    base: str
    fetched_at: datetime
    analysis: Analysis
    vectors: Vectors
    origin: Origin = Origin.FETCHED
    dated: bool = True


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence, its place among all of the policy's sentences, and its document's address."""

    number: int
    sentence: Sentence
    url: str
    categories: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Evidence:
    passage: Passage
    label: str
    probability: float
    detail: str = ""


def base_of(url: str, site: str | None) -> str:
    if not url.startswith("file:"):
        return url
    return f"https://{site}/" if site and not site.endswith(NO_HOST) else ""


class Policy:
    """`site` is the site that the documents belong to, or None for a file or an address.

    The opt-outs in the `footers` of pages join `opt_outs`, but are no part of `passages`. `unread`
    holds the linked parts that a visit failed to read, or None if there was no visit; `covered`
    holds further addresses whose text is in the documents. `failure` is why a refresh failed.
    """

    def __init__(
        self,
        site: str | None,
        documents: Sequence[AnalysedDocument],
        *,
        footers: Iterable[Page] = (),
        unread: Sequence[str] | None = None,
        covered: Sequence[str] = (),
        failure: Cause | str | None = None,
    ) -> None:
        self.site, self.failure = site, failure
        self._unread, self._covered = unread, covered
        self.documents = documents
        self.main = documents[0]
        vectors = [document.vectors for document in documents]
        self.vectors: Vectors = np.concatenate(vectors) if vectors[1:] else vectors[0]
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
        self.footer_opt_outs = self._in_footers(footers)
        self.opt_outs += self.footer_opt_outs

    def evidence(self, topic: str, labels: Iterable[str] | None = None) -> list[Evidence]:
        """The findings on `topic`, most probable first."""
        wanted = None if labels is None else set(labels)
        found = [x for x in self._evidence.get(topic, []) if wanted is None or x.label in wanted]
        return sorted(found, key=lambda evidence: -evidence.probability)

    @cached_property
    def unread_supplements(self) -> list[str]:
        """The addresses of linked notices that weren't read, such as one for US states."""
        if self._unread is not None:
            return list(self._unread)
        if any(
            US_NOTICE.search(f"{x.analysis.name} {x.analysis.region}") for x in self.documents[1:]
        ):
            return []  # a file has no address to match, but this one names its region
        read = {*self._covered, *(document.url for document in self.documents)}
        linked = supplement_links(self.main.base, self.main.analysis.sentences)
        return [url for url in linked if url not in read]

    def _in_footers(self, pages: Iterable[Page]) -> list[tuple[Passage, OptOut]]:
        # A link inside a sentence of the policy is for the trained finder to judge.
        seen = {
            label
            for x in self.passages
            for label, _ in x.sentence.links
            if label != x.sentence.text
        }
        found: dict[str, tuple[Passage, OptOut]] = {}
        for page in pages:
            for choice in footer_choices(page) if page.format is Format.HTML else ():
                url, (party, purpose) = next((x for _, x in choice.links), None), kind_of(choice)
                if page.url == self.main.url and choice.text in seen and purpose != "sharing":
                    continue
                number = len(self.passages) + len(found)
                opt_out = OptOut(number, url, choice.text, party, purpose, FOOTER_PROBABILITY)
                passage = Passage(number, choice, page.url, ())
                found.setdefault(url or choice.text, (passage, opt_out))
        return list(found.values())
