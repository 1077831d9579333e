"""From a page's text to its analysis."""

from collections.abc import Mapping

import numpy as np

from knowledge.acquire.reading import PolicyPage
from knowledge.analysis.pipeline import analyse
from knowledge.errors import ReadError, Status
from knowledge.models.encoder import Encodes, Vectors, packed, unpacked
from knowledge.policy import AnalysedDocument, Origin, base_of


def analyse_page(
    found: PolicyPage,
    site: str | None,
    encoder: Encodes,
    known: Mapping[str, Vectors] | None = None,
) -> AnalysedDocument:
    """`known` sentences aren't encoded again. No text is a ReadError: it would pass for silence."""
    if not found.sentences:
        raise ReadError(Status.UNREADABLE, "I find no text in it")
    page, base = found.page, base_of(found.page.url, site)
    texts, rows = [sentence.text for sentence in found.sentences], dict(known or {})
    new = [text for text in texts if text not in rows]
    # Rounded as in the store, so that the analysis is the same whether a vector is new or reused.
    rows |= zip(new, unpacked(packed(encoder.encode(new))) if new else (), strict=True)
    vectors = np.array([rows[text] for text in texts])
    analysis = analyse(found.title, found.sentences, vectors, base)
    origin = Origin.ADDED if page.url.startswith("file:") else Origin.FETCHED
    return AnalysedDocument(page.url, base, page.fetched_at, analysis, vectors, origin)
