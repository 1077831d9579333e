"""Train and measure the models that find opt-outs, and give each a party and a purpose."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from knowledge.analysis.opt_outs.addresses import url_key
from knowledge.analysis.opt_outs.candidates import OptOutCandidate, candidates_in, opener
from knowledge.analysis.opt_outs.finding import LIKELY, examples_of
from knowledge.document.formats import Format, parse
from knowledge.document.sentences import Sentence, sentences_of
from knowledge.models.encoder import DIMENSIONS, Vectors
from knowledge.models.linear import Example, LinearModel
from lab.corpora import (
    CorpusPolicy,
    key,
    parse_page,
    rows,
    table,
    trainable_policies,
    unlabelled_by_file,
)
from lab.fitting import fit_exclusive, fit_multi_label
from lab.twins import find_twins
from lab.vectors import encode

C = 10.0
FOLDS = 5
WRITTEN_BASE = "https://shop.example/privacy"


@dataclass(frozen=True)
class LabelledCandidate:
    """A candidate opt-out. `label` is "none", or a party or "right", a space and a purpose.

    `address` is the key of its link's address, or None if it has no link.
    """

    policy: str
    text: str
    address: str | None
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
    # Of `unlabelled`, only the listed texts are used. The others are kept for tests.
    texts = unlabelled_by_file()
    for file, name, base in table("opt_outs/policies.tsv"):
        page = parse_page(texts[file, name].encode(), Format.MARKDOWN)
        yield CorpusPolicy(name, "train", *page), base.strip("-")


def _labelled(
    policy: str, sentences: Sequence[Sentence], labels: dict[OptOutCandidate, str]
) -> list[LabelledCandidate]:
    chosen = list(labels)
    examples = examples_of(chosen, sentences, vectors_for(chosen, sentences))
    return [
        LabelledCandidate(
            policy,
            sentences[candidate.number].text,
            url_key(candidate.address.href) if candidate.address else None,
            example,
            labels[candidate],
        )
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
        found += _labelled(policy.name, policy.sentences, labels)
    for label, text in table("opt_outs/written.tsv"):
        sentences = sentences_of(parse(text.encode(), Format.MARKDOWN))
        labels = dict.fromkeys(candidates_in(sentences, WRITTEN_BASE), label)
        found += _labelled("", sentences, labels)
    return found


def _fit_links(links: Sequence[LabelledCandidate]) -> LinearModel:
    targets = np.array([[x.label != "none"] for x in links])
    return fit_multi_label([x.example for x in links], ["choice"], targets, C)


def fit(known: Sequence[LabelledCandidate]) -> dict[str, LinearModel]:
    unlinked = [x for x in known if x.address is None]
    kinds = [x.label.split()[0] for x in unlinked]
    kinds = [kind if kind in ("none", "right") else "choice" for kind in kinds]
    offers = [x for x in known if x.label != "none"]
    choices = [x for x in offers if not x.label.startswith("right")]
    models = {
        "opt_out_link": _fit_links([x for x in known if x.address is not None]),
        "opt_out_instruction": fit_exclusive([x.example for x in unlinked], kinds, C),
    }
    for part, (name, some) in enumerate((("opt_out_party", choices), ("opt_out_purpose", offers))):
        labels = [x.label.split()[part] for x in some]
        models[name] = fit_exclusive([x.example for x in some], labels, C)
    return models


def train() -> None:
    for name, model in fit(labelled()).items():
        model.save(name)


def _folds(links: Sequence[LabelledCandidate]) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the positions to train on and to test, which share no policy and no near twin.

    Only `modern` is tested, because only there is every candidate labelled.
    """
    sites = sorted(policy.name for policy in trainable_policies("modern"))
    texts = [x.text for x in links]
    twins = find_twins(texts, texts)
    for fold in range(FOLDS):
        test = [n for n, x in enumerate(links) if x.policy in sites[fold::FOLDS]]
        seen = set(test).union(*(twins[n] for n in test))
        yield [n for n in range(len(links)) if n not in seen], test


def evaluate() -> dict[str, float]:
    """Return cross-validated figures for links, averaged by policy as `score optout` has them."""
    links = [x for x in labelled() if x.address is not None]
    given, wanted = defaultdict(set), defaultdict(set)
    for training, test in _folds(links):
        model = _fit_links([links[n] for n in training])
        chances = model.probabilities([links[n].example for n in test])[:, 0]
        for link, chance in zip((links[n] for n in test), chances, strict=True):
            if chance >= LIKELY:
                given[link.policy].add(link.address)
            if link.label != "none":
                wanted[link.policy].add(link.address)

    def share(these: dict[str, set[str | None]], among: dict[str, set[str | None]]) -> float:
        return fmean(len(own & among.get(site, set())) / len(own) for site, own in these.items())

    return {
        "opt_out_link_precision": share(given, wanted),
        "opt_out_link_recall": share(wanted, given),
    }
