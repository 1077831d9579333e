"""Works out all that is stored about a page. The models' stamp covers what this module imports."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from knowledge.acquire.site.footer import footer_choices, kind_of
from knowledge.acquire.site.leads.supplements import supplement_links
from knowledge.analysis.findings import FooterLink
from knowledge.analysis.first_answer import analyse_for
from knowledge.analysis.pipeline import analyse
from knowledge.document.page import Page
from knowledge.document.sentences import Sentence
from knowledge.document.text import PolicyPage
from knowledge.document.unread import UnreadPart
from knowledge.errors import ReadError, Status, cause
from knowledge.models.encoder import DIMENSIONS, Encodes, Vectors, packed, unpacked
from knowledge.policy import AnalysedDocument, Origin
from knowledge.sites import absolute_url, base_of


def analyse_page(
    parsed: PolicyPage,
    site: str | None,
    encoder: Encodes,
    known: Mapping[str, Vectors] | None = None,
    topic: str | None = None,
) -> AnalysedDocument:
    """Encode and analyse a page. The sentences in `known` aren't encoded again.

    With a `topic`, the analysis is left unfinished, and each sentence that it can do without has
    zeros for a vector.
    Raises ReadError if it has no text, which would otherwise pass for a policy that says nothing.
    """
    if not parsed.sentences:
        raise ReadError(Status.UNREADABLE, cause("ingest.no_text"))
    page, base = parsed.page, base_of(parsed.page.url, site)
    title, sentences = parsed.title, parsed.sentences
    vectors_with = partial(_vectors_with, sentences, encoder, dict(known or {}))
    if topic:
        found = analyse_for(topic, title, sentences, vectors_with, base)
        vectors = vectors_with([])
    else:
        vectors = vectors_with(range(len(sentences)))
        found = analyse(title, sentences, vectors, base)
    analysis = replace(
        found,
        footer=footer_of(page),
        linked_supplements=tuple(supplement_links(base, parsed.sentences)),
        unread=tuple(_with_whole_address(part, page.url, base) for part in parsed.skipped),
    )
    origin = Origin.ADDED if page.url.startswith("file:") else Origin.FETCHED
    return AnalysedDocument(page.url, base, page.fetched_at, analysis, vectors, origin)


def _vectors_with(
    sentences: Sequence[Sentence],
    encoder: Encodes,
    known: dict[str, Vectors],
    numbers: Iterable[int],
) -> Vectors:
    """Add the sentences with these `numbers` to `known`, and return a row for every sentence."""
    wanted = dict.fromkeys(sentences[number].text for number in numbers)
    if new := [text for text in wanted if text not in known]:
        # Rounded as in the store, so that a new vector and a reused one give the same analysis.
        known.update(zip(new, unpacked(packed(encoder.encode(new))), strict=True))
    missing = np.zeros(DIMENSIONS, np.float32)
    return np.array([known.get(sentence.text, missing) for sentence in sentences])


def _with_whole_address(part: UnreadPart, url: str, base: str) -> UnreadPart:
    """Return the part of the document at `url`. With no web address, it takes the document's."""
    if not part.url or part.url.startswith("#"):
        return replace(part, url=url + part.url)
    return replace(part, url=absolute_url(base, part.url) or url)


def footer_of(page: Page | None) -> tuple[FooterLink, ...]:
    """Return the opt-outs that a page offers in its footer."""
    if page is None:
        return ()
    return tuple(FooterLink(page.url, choice, *kind_of(choice)) for choice in footer_choices(page))
