"""Works out all that is stored about a page. The models' stamp covers what this module imports."""

import logging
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
from knowledge.errors import ReadError, SetupError, Status, cause
from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import POLICY_LANGUAGES
from knowledge.models.encoder import DIMENSIONS, Encoders, Vectors, packed, unpacked
from knowledge.policy import AnalysedDocument, Origin
from knowledge.sites import absolute_url, base_of

log = logging.getLogger(__name__)


def analyse_page(
    parsed: PolicyPage,
    site: str | None,
    encoder: Encoders,
    known: Mapping[str, Vectors] | None = None,
    topic: str | None = None,
) -> AnalysedDocument:
    """Encode and analyse a page. The sentences in `known` aren't encoded again.

    With a `topic`, an English analysis is left unfinished, and each sentence that it can do without
    has zeros for a vector.
    Raises ReadError if it has no text, which would otherwise pass for a policy that says nothing.
    """
    if not parsed.sentences:
        raise ReadError(Status.UNREADABLE, cause("ingest.no_text"))
    page, base = parsed.page, base_of(parsed.page.url, site)
    title, sentences = parsed.title, parsed.sentences
    # What an earlier release stored must stay readable, whatever its language is now taken for.
    language = parsed.language if parsed.language in POLICY_LANGUAGES else ENGLISH
    vectors_with = partial(_vectors_with, sentences, language, encoder, dict(known or {}))
    if topic and language == ENGLISH:  # the multilingual models read every sentence
        found = analyse_for(topic, title, sentences, vectors_with, base)
        vectors = vectors_with([])
    else:
        vectors = vectors_with(range(len(sentences)))
        found = analyse(title, sentences, vectors, base, language)
    analysis = replace(
        found,
        footer=footer_of(page),
        also_in=parsed.also_in,
        linked_supplements=tuple(supplement_links(base, parsed.sentences)),
        unread=tuple(_with_whole_address(part, page.url, base) for part in parsed.skipped),
    )
    origin = Origin.ADDED if page.url.startswith("file:") else Origin.FETCHED
    return AnalysedDocument(page.url, base, page.fetched_at, analysis, vectors, origin)


def _vectors_with(
    sentences: Sequence[Sentence],
    language: str,
    encoder: Encoders,
    known: dict[str, Vectors],
    numbers: Iterable[int],
) -> Vectors:
    """Add the sentences with these `numbers` to `known`, and return a row for every sentence."""
    wanted = dict.fromkeys(sentences[number].text for number in numbers)
    if new := [text for text in wanted if text not in known]:
        # Rounded as in the store, so that a new vector and a reused one give the same analysis.
        known.update(zip(new, unpacked(packed(_encode(new, language, encoder))), strict=True))
    missing = np.zeros(DIMENSIONS, np.float32)
    return np.array([known.get(sentence.text, missing) for sentence in sentences])


def _encode(texts: list[str], language: str, encoder: Encoders) -> Vectors:
    """Return the vectors. Without the multilingual model, English policies are still read."""
    try:
        return encoder.for_language(language).encode(texts)
    except SetupError as error:
        log.warning("The multilingual model can't be loaded. Run `fineprint doctor`.")
        reason = cause("page.no_model", language=language)
        raise ReadError(Status.UNSUPPORTED_LANGUAGE, reason) from error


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
