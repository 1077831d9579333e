"""Sentences from a corpus as a document that the product has analysed."""

from knowledge.analysis.pipeline import analyse
from knowledge.clock import now
from knowledge.document.sentences import Sentence
from knowledge.policy import AnalysedDocument
from lab import vectors


def analysed(sentences: list[Sentence]) -> AnalysedDocument:
    encoded = vectors.encode([sentence.text for sentence in sentences])
    return AnalysedDocument("file:", "", now(), analyse("", sentences, encoded, ""), encoded)
