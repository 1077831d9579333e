"""A site's policy, ready for questions: its analysed documents. Data only, so it parses nothing."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property

import numpy as np

from knowledge.analysis.findings import OPT_OUTS, Analysis, FooterLink, OptOut
from knowledge.document.sentences import Sentence
from knowledge.document.unread import PartKind, UnreadPart
from knowledge.editions import UNMARKED, Edition
from knowledge.errors import Cause, Unfinished
from knowledge.languages.detect import ENGLISH
from knowledge.models.encoder import Vectors
from knowledge.regions import Region, regions_in
from knowledge.sites import without_fragment

US_NOTICE = re.compile(r"California|\bStates?\b|\bU\.?S\b")
SHORT_NAMES = {"US": "US", "GB": "UK", "EU": "Europe"}  # as in an analysis
FOOTER_PROBABILITY = 0.9  # a sure sentence of the policy explains the same link better


class Origin(StrEnum):
    """Where a document came from: its site, an operator's file, or an archive."""

    FETCHED = "fetched"
    ADDED = "added"
    IMPORTED = "imported"


@dataclass(frozen=True)
class AnalysedDocument:
    """One document with its analysis, and a vector for each sentence.

    `base` is where its links start from: see `base_of` in sites.py.
    If it is not `dated`, `fetched_at` is only the latest that it can have been recorded.
    """

    url: str
    base: str
    fetched_at: datetime
    analysis: Analysis
    vectors: Vectors
    origin: Origin = Origin.FETCHED
    dated: bool = True
    edition: Edition = UNMARKED
    archived_at: datetime | None = None  # as in Page


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence, its place among all of the policy's sentences, and its document's address."""

    number: int
    sentence: Sentence
    url: str
    categories: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Evidence:
    """A Finding, with its passage in place of its sentence's number."""

    passage: Passage
    label: str
    probability: float
    detail: str = ""


class Policy:
    """A site's current documents, the main one first. `site` is None for a file or an address.

    The `footer` links join `opt_outs`, but are no part of `passages`. `unread` holds the linked
    parts that a visit failed to fetch, or None if there was no visit. `covered` holds further
    addresses whose text is in the documents. `failure` is why the last refresh failed.
    `warning` stands for a worse text that awaits confirming, and leads the unread parts.

    If it is `unfinished`, asking it for what hasn't been worked out yet raises Unfinished.
    """

    def __init__(
        self,
        site: str | None,
        documents: Sequence[AnalysedDocument],
        *,
        footer: Iterable[FooterLink] = (),
        unread: Sequence[str] | None = None,
        covered: Sequence[str] = (),
        failure: Cause | None = None,
        warning: UnreadPart | None = None,
        key: str | None = None,
    ) -> None:
        self.site, self.failure = site, failure
        self.key = key or site  # which its edition is stored under
        self._unread, self._covered, self._warning = unread, covered, warning
        self.documents = documents
        self.main = documents[0]
        self.bases = {document.url: document.base for document in documents}
        self.language = self.main.analysis.language
        # Two encoders' vectors can't be compared, so another encoder's are near to nothing.
        vectors = [
            x.vectors if self.shares_its_encoder(x) else np.zeros_like(x.vectors) for x in documents
        ]
        self._only = [x.analysis.only for x in documents if x.analysis.only is not None]
        self.unfinished = bool(self._only)
        self._vectors: Vectors = np.concatenate(vectors) if vectors[1:] else vectors[0]
        self.passages: list[Passage] = []
        self._opt_outs: list[tuple[Passage, OptOut]] = []
        self._evidence: dict[str, list[Evidence]] = {}
        for document in documents:
            analysis, first = document.analysis, len(self.passages)
            categories = dict(enumerate(analysis.categories))
            self.passages += [
                Passage(number, sentence, document.url, categories.get(sentence.segment, ()))
                for number, sentence in enumerate(analysis.sentences, first)
            ]
            self._opt_outs += [(self.passages[first + x.sentence], x) for x in analysis.opt_outs]
            for found in analysis.findings:
                passage = self.passages[first + found.sentence]
                evidence = Evidence(passage, found.label, found.probability, found.detail)
                self._evidence.setdefault(found.topic, []).append(evidence)
        self.footer_opt_outs = self._as_opt_outs(footer)
        self._opt_outs += self.footer_opt_outs

    @property
    def vectors(self) -> Vectors:
        """A row for each passage."""
        if self.unfinished:
            raise Unfinished
        return self._vectors

    @property
    def opt_outs(self) -> list[tuple[Passage, OptOut]]:
        self._require(OPT_OUTS)
        return self._opt_outs

    @property
    def linked_opt_outs(self) -> list[tuple[Passage, OptOut]]:
        """Those of `opt_outs` that have an address, which even an unfinished policy knows."""
        return [(passage, way) for passage, way in self._opt_outs if way.url]

    def vector_of(self, passage: Passage) -> Vectors:
        vector: Vectors = self._vectors[passage.number]
        if self.unfinished and not vector.any():
            raise Unfinished
        return vector

    def shares_its_encoder(self, document: AnalysedDocument) -> bool:
        return (document.analysis.language == ENGLISH) == (self.language == ENGLISH)

    def language_at(self, url: str) -> str:
        """Return the language of the document at an address, which may name a place in it."""
        own = (x for x in self.documents if without_fragment(url) == without_fragment(x.url))
        return next(own, self.main).analysis.language

    def evidence(self, topic: str, labels: Iterable[str] | None = None) -> list[Evidence]:
        """Return the findings on `topic`, most probable first."""
        wanted = None if labels is None else set(labels)
        self._require(topic, wanted)
        found = [x for x in self._evidence.get(topic, []) if wanted is None or x.label in wanted]
        return sorted(found, key=lambda evidence: -evidence.probability)

    @cached_property
    def regions(self) -> tuple[Region, ...]:
        """Whom it is written for, by its own words or else as an edition. Empty for anyone."""
        named, listed = self.main.analysis.region, self.main.edition.regions
        stated = Edition.of(regions_in(named) if named else ())
        if stated.differs_from(Edition(listed)):
            return stated.regions
        return Edition.of([*stated.regions, *listed]).regions

    @property
    def region_label(self) -> str | None:
        """Its region in English, for programs: as in "US, Canada", or None."""
        names = (SHORT_NAMES.get(x.code) or x.name() for x in self.main.edition.regions)
        return self.main.analysis.region or ", ".join(names) or None

    @property
    def archived_at(self) -> datetime | None:
        """When an archive took the oldest of its copies, or None if all are from the site."""
        times = (
            document.fetched_at if document.origin is Origin.IMPORTED else document.archived_at
            for document in self.documents
        )
        return min(filter(None, times), default=None)

    @cached_property
    def unread(self) -> list[UnreadPart]:
        """The parts that weren't read. With any, no verdict is low or a plain silence."""
        parts = [
            part
            for document in self.documents
            for part in document.analysis.unread
            if not self._has_frame(part, document)
        ]
        named = {part.url for part in parts}
        linked = [url for url in self._unread_links() if url not in named]
        parts += [UnreadPart(PartKind.LINKED_NOTICE, url) for url in linked]
        return list(dict.fromkeys([self._warning, *parts] if self._warning else parts))

    def _require(self, topic: str, labels: set[str] | None = None) -> None:
        """Raise Unfinished unless each document has its findings on `topic`, or on `labels`."""
        for only in self._only:
            if topic not in only and not (labels and all(f"{topic}:{x}" in only for x in labels)):
                raise Unfinished

    def _has_frame(self, part: UnreadPart, holder: AnalysedDocument) -> bool:
        """Return whether the part is a frame that was fetched, as a document of its own."""
        others = (document.url for document in self.documents if document is not holder)
        return part.what is PartKind.FRAME and without_fragment(part.url) in others

    def _unread_links(self) -> list[str]:
        """Return the addresses of linked notices that weren't read, such as one for US states."""
        if self._unread is not None:
            return list(self._unread)
        names = (f"{other.analysis.name} {other.analysis.region}" for other in self.documents[1:])
        if any(US_NOTICE.search(name) for name in names):
            return []  # a file has no address to match, but this one names its region
        read = {*self._covered, *(document.url for document in self.documents)}
        return [url for url in self.main.analysis.linked_supplements if url not in read]

    def _as_opt_outs(self, footer: Iterable[FooterLink]) -> list[tuple[Passage, OptOut]]:
        # A link inside a sentence of the policy is for the trained finder to judge.
        inside_sentences = {
            label
            for passage in self.passages
            for label, _ in passage.sentence.links
            if label != passage.sentence.text
        }
        found: dict[str, tuple[Passage, OptOut]] = {}
        for link in footer:
            label = link.sentence.text
            judged = link.page_url == self.main.url and label in inside_sentences
            if judged and link.purpose != "sharing":
                continue
            url = next((target for _, target in link.sentence.links), None)
            number = len(self.passages) + len(found)
            opt_out = OptOut(number, url, label, link.party, link.purpose, FOOTER_PROBABILITY)
            passage = Passage(number, link.sentence, link.page_url, ())
            found.setdefault(url or label, (passage, opt_out))
        return list(found.values())
