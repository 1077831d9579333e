"""The labelled policies and sentences of lab/data/rating, and the model of uses that they teach."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.analysis.uses import Use, example, is_candidate
from knowledge.document.formats import Format
from knowledge.document.sentences import Sentence
from knowledge.models.linear import LinearModel
from knowledge.policy import AnalysedDocument
from knowledge.taxonomy.risk import Risk
from lab import corpora, vectors
from lab.documents import analysed
from lab.fitting import fit_multi_label
from lab.twins import find_twins

C = 30


@dataclass(frozen=True)
class Case:
    """A policy with its level, and its labelled sentences. Near twins share a `group`."""

    document: AnalysedDocument
    risk: Risk
    sure: bool
    group: int
    labelled: list[tuple[Sentence, list[str]]]


def cases() -> list[Case]:
    rows, texts = corpora.table("rating/policies.tsv"), _texts()
    uses = dict(corpora.table("rating/uses.tsv"))
    found = []
    for (name, level, sure), group in zip(
        rows, _groups([texts[row[0]] for row in rows]), strict=True
    ):
        sentences = corpora.parse_page(texts[name].encode(), Format.MARKDOWN)[1]
        # Each label is taken once, so a sentence that several policies have is in only one fold.
        labelled = [
            (sentence, uses.pop(key).split(","))
            for sentence in sentences
            if is_candidate(sentence) and (key := corpora.key(sentence)) in uses
        ]
        found.append(Case(analysed(sentences), Risk(level), sure == "sure", group, labelled))
    return found


def fit_uses(known: Sequence[Case]) -> LinearModel:
    """Fit the model of uses to these policies' labelled sentences and the written ones."""
    labelled = [pair for case in known for pair in case.labelled]
    labelled += [
        (Sentence(text), uses.split(",")) for uses, text in corpora.table("rating/written.tsv")
    ]
    targets = np.array([[use in uses for use in Use] for _, uses in labelled])
    sentences = [sentence for sentence, _ in labelled]
    encoded = vectors.encode([sentence.text for sentence in sentences])
    return fit_multi_label(list(map(example, sentences, encoded)), list(Use), targets, C)


def _texts() -> dict[str, str]:
    """Return the corpora's texts by name. Only those that policies.tsv lists are ever parsed."""
    files = (corpora.ROOT / "modern/policies").glob("*.md")
    return {path.stem: path.read_text("utf-8") for path in files} | corpora.unlabelled_by_date()


def _groups(texts: Sequence[str]) -> list[int]:
    return [min(twins) for twins in find_twins(texts, texts)]
