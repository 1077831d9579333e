"""Run every analysis over a document. A new one adds its findings here."""

from collections.abc import Iterator, Sequence

from knowledge.analysis import scope
from knowledge.analysis.blocks import blocks_of
from knowledge.analysis.categories import categorise
from knowledge.analysis.disclosures import find_disclosures, find_own_use
from knowledge.analysis.findings import Analysis, Finding
from knowledge.analysis.gdpr import find_concepts
from knowledge.analysis.multilingual import finding as multilingual
from knowledge.analysis.multilingual.features import parse
from knowledge.analysis.multilingual.opt_outs import find_ways
from knowledge.analysis.opt_outs.finding import find_opt_outs
from knowledge.analysis.selling_roles import find_roles
from knowledge.analysis.share_statement import find_share_statement
from knowledge.analysis.stances import find_stances
from knowledge.analysis.topics import find_topics
from knowledge.analysis.uses import find_uses
from knowledge.document.sentences import Sentence
from knowledge.languages.detect import ENGLISH
from knowledge.models.encoder import Vectors


def analyse(
    title: str, sentences: list[Sentence], vectors: Vectors, base: str, language: str = ENGLISH
) -> Analysis:
    """Return the analysis of a document, given its sentences and their language's vectors.

    `base` is the web address that the document's links start from, or "" if none is known.
    """
    if language == ENGLISH:
        categories = categorise(sentences, vectors)
        findings = list(_findings(sentences, vectors))
        opt_outs = find_opt_outs(sentences, vectors, base)
    else:
        parsed = [parse(sentence, language) for sentence in sentences]
        categories = multilingual.categorise(parsed, vectors)
        findings = multilingual.find_all(parsed, vectors)
        opt_outs = find_ways(parsed, vectors, base)
    name, day = scope.name_of(title, sentences, language), scope.effective_date(sentences, language)
    region = scope.region_of(name, sentences)
    return Analysis(name, day, region, sentences, categories, findings, opt_outs, language=language)


def _findings(sentences: Sequence[Sentence], vectors: Vectors) -> Iterator[Finding]:
    yield from find_roles(sentences, vectors)
    yield from find_stances(sentences, vectors)
    yield from find_uses(sentences, vectors)
    yield from find_disclosures(sentences, vectors)
    yield from find_own_use(sentences, vectors)
    if statement := find_share_statement(sentences, vectors):
        yield statement
    if sentences:
        blocks = blocks_of(sentences, vectors)
        yield from find_topics(blocks)
        yield from find_concepts(blocks)
