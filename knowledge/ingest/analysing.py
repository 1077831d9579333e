"""Works out all that is stored about a page. The models' stamp covers what this module imports."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from knowledge.acquire.site.footer import footer_choices, kind_of
from knowledge.acquire.site.leads.supplements import supplement_links
from knowledge.analysis.findings import FooterLink
from knowledge.analysis.pipeline import analyse
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage
from knowledge.document.unread import UnreadPart
from knowledge.errors import ReadError, Status, cause
from knowledge.models.encoder import Encodes, Vectors, packed, unpacked
from knowledge.policy import AnalysedDocument, Origin
from knowledge.sites import absolute_url, base_of


def analyse_page(
    parsed: PolicyPage,
    site: str | None,
    encoder: Encodes,
    known: Mapping[str, Vectors] | None = None,
) -> AnalysedDocument:
    """Encode and analyse a page. The sentences in `known` aren't encoded again.

    Raises ReadError if it has no text, which would otherwise pass for a policy that says nothing.
    """
    if not parsed.sentences:
        raise ReadError(Status.UNREADABLE, cause("ingest.no_text"))
    page, base = parsed.page, base_of(parsed.page.url, site)
    texts = [sentence.text for sentence in parsed.sentences]
    vector_of = dict(known or {})
    new = [text for text in texts if text not in vector_of]
    if new:
        # Rounded as in the store, so that a new vector and a reused one give the same analysis.
        vector_of.update(zip(new, unpacked(packed(encoder.encode(new))), strict=True))
    vectors = np.array([vector_of[text] for text in texts])
    analysis = replace(
        analyse(parsed.title, parsed.sentences, vectors, base),
        footer=footer_of(page),
        linked_supplements=tuple(supplement_links(base, parsed.sentences)),
        unread=tuple(_with_whole_address(part, page.url, base) for part in parsed.skipped),
    )
    origin = Origin.ADDED if page.url.startswith("file:") else Origin.FETCHED
    return AnalysedDocument(page.url, base, page.fetched_at, analysis, vectors, origin)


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
