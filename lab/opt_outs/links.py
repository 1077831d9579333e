"""Train the models that find opt-outs and their party and purpose. `score optout` measures them."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.analysis.opt_outs.addresses import url_key
from knowledge.analysis.opt_outs.candidates import OptOutCandidate, candidates_in, opener
from knowledge.analysis.opt_outs.finding import examples_of
from knowledge.document.formats import Format, parse
from knowledge.document.sentences import Sentence, sentences_of
from knowledge.models.encoder import DIMENSIONS, Vectors
from knowledge.models.linear import Example
from lab.corpora import CorpusPolicy, key, rows, table, trainable_policies
from lab.fitting import fit_exclusive, fit_multi_label
from lab.vectors import encode

C = 5.0
WRITTEN_BASE = "https://shop.example/privacy"


@dataclass(frozen=True)
class LabelledCandidate:
    """A candidate opt-out. `label` is "none", or a party and a purpose with a space between."""

    linked: bool
    example: Example
    label: str


def candidate_key(candidate: OptOutCandidate, sentences: Sequence[Sentence]) -> str:
    """Return what the candidate's label is filed under: its sentence's key, and its address's."""
    name = key(sentences[candidate.number])
    if candidate.address is None:
        return name
    return f"{name}:{hashlib.sha256(url_key(candidate.address.href).encode()).hexdigest()[:6]}"


def vectors_for(candidates: Sequence[OptOutCandidate], sentences: Sequence[Sentence]) -> Vectors:
    """Return a row for each sentence, encoding only those that are used: candidates and openers."""
    numbers = [
        n
        for candidate in candidates
        for n in (candidate.number, opener(sentences, candidate.number, candidate.address))
    ]
    vectors = np.zeros((len(sentences), DIMENSIONS), np.float32)
    vectors[numbers] = encode([sentences[number].text for number in numbers])
    return vectors


def training_policies() -> Iterator[tuple[CorpusPolicy, str]]:
    """Yield each policy that isn't scored, with its base address, which c3pa doesn't record."""
    measured = [row["site"] for row in rows("modern/optout.jsonl")]
    for corpus in ("modern", "c3pa", "opp115"):
        for policy in trainable_policies(corpus):
            if not any(site in policy.name for site in measured):
                site = policy.name.rpartition("_")[2]
                yield policy, "" if corpus == "c3pa" else f"https://{site}/"


def _labelled(
    sentences: Sequence[Sentence], labels: dict[OptOutCandidate, str]
) -> list[LabelledCandidate]:
    chosen = list(labels)
    examples = examples_of(chosen, sentences, vectors_for(chosen, sentences))
    return [
        LabelledCandidate(candidate.address is not None, example, labels[candidate])
        for candidate, example in zip(chosen, examples, strict=True)
    ]


def labelled() -> list[LabelledCandidate]:
    filed = table("opt_outs/links.tsv") + table("opt_outs/instructions.tsv")
    unused = {name: label for name, label in filed if label != "unsure"}
    found = []
    for policy, base in training_policies():
        labels = {
            candidate: label
            for candidate in candidates_in(policy.sentences, base)
            if (label := unused.pop(candidate_key(candidate, policy.sentences), ""))
        }
        found += _labelled(policy.sentences, labels)
    for label, text in table("opt_outs/written.tsv"):
        sentences = sentences_of(parse(text.encode(), Format.MARKDOWN))
        labels = dict.fromkeys(candidates_in(sentences, WRITTEN_BASE), label)
        found += _labelled(sentences, labels)
    return found


def train() -> None:
    known = labelled()
    for name, linked in (("opt_out_link", True), ("opt_out_instruction", False)):
        alike = [x for x in known if x.linked == linked]
        targets = np.array([[x.label != "none"] for x in alike])
        fit_multi_label([x.example for x in alike], ["choice"], targets, C).save(name)
    choices = [x for x in known if x.label != "none"]
    for part, name in enumerate(("opt_out_party", "opt_out_purpose")):
        labels = [x.label.split()[part] for x in choices]
        fit_exclusive([x.example for x in choices], labels, C).save(name)
