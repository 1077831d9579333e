"""A policy straight from Markdown, with vectors but no findings."""

from datetime import UTC, datetime

from knowledge.analysis.findings import Analysis
from knowledge.document.formats import Format, parse
from knowledge.document.sentences import sentences_of
from knowledge.policy import AnalysedDocument, Policy


def policy_of(encoder, *texts):
    """Return a policy that has a document for each text."""
    documents = []
    for number, text in enumerate(texts):
        url = f"https://kettle.example/{number}"
        sentences = sentences_of(parse(text.encode(), Format.MARKDOWN))
        analysis = Analysis("", None, None, sentences, [()] * (sentences[-1].segment + 1), [], [])
        vectors = encoder.encode([sentence.text for sentence in sentences])
        documents.append(AnalysedDocument(url, url, datetime.now(UTC), analysis, vectors))
    return Policy("kettle.example", documents)
