"""From a page's text to its analysis. Nothing here opens the database, so it can run anywhere."""

from knowledge.acquire.reading import PolicyPage
from knowledge.analysis.pipeline import analyse
from knowledge.errors import ReadError, Status
from knowledge.models.encoder import Encoder
from knowledge.policy import AnalysedDocument, Origin, base_of


def analyse_page(found: PolicyPage, site: str | None, encoder: Encoder) -> AnalysedDocument:
    """Raises ReadError if there is no text, which would pass for silence."""
    if not found.sentences:
        raise ReadError(Status.UNREADABLE, "I find no text in it")
    page, base = found.page, base_of(found.page.url, site)
    vectors = encoder.encode([sentence.text for sentence in found.sentences])
    analysis = analyse(found.title, found.sentences, vectors, base)
    origin = Origin.ADDED if page.url.startswith("file:") else Origin.FETCHED
    return AnalysedDocument(page.url, base, page.fetched_at, analysis, vectors, origin)
