"""Train the two models that give a sentence its selling role."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random

from knowledge.analysis.selling_roles import (
    MODELS,
    SELLING_WORD,
    Role,
    WithNeighbours,
    candidates,
    example,
    excerpt_at,
    second_example,
)
from knowledge.document.formats import Format
from knowledge.document.formats.html.parser import parse_html
from knowledge.document.sentences import Sentence, sentences_of
from knowledge.models.linear import LinearModel
from lab import corpora
from lab.corpora import CorpusPolicy
from lab.fitting import SEED, fit_exclusive
from lab.selling.rewriting import compose_statements, denial_to_sale, sharing_to_sale
from lab.vectors import encode

CORPORA = ("modern", "c3pa", "opp115")
FIRST_C = 10.0
SECOND_C = 30.0
MIN_COUNT = 3  # examples that must have a term
REWRITTEN_WEIGHT = 0.2
COMPOSED_WEIGHT = 0.5


@dataclass(frozen=True)
class LabelledRole:
    """A sentence and its role. `policies` names all that have it, so a fold can leave it out."""

    excerpt: WithNeighbours
    role: Role
    policies: frozenset[str]
    weight: float = 1


@cache
def further_policies() -> list[CorpusPolicy]:
    """Return those policies of `unlabelled` that have a verdict here. The rest stay unseen."""
    texts = corpora.unlabelled_by_date()
    return [
        CorpusPolicy(name, "train", *corpora.parse_page(texts[name].encode(), Format.MARKDOWN))
        for name, *_ in corpora.table("selling/unlabelled_verdicts.tsv")
    ]


def training_policies() -> list[CorpusPolicy]:
    return corpora.trainable_policies(*CORPORA) + further_policies()


def _sources() -> Iterator[tuple[str, list[Sentence]]]:
    """Yield the name and sentences of each policy, and of each quote from one, to learn from."""
    for policy in training_policies():
        yield policy.name, policy.sentences
    for name in ("tosdr/points.jsonl.gz", "privacyspy/answers.jsonl.gz"):
        for row in corpora.rows(name):
            for text in row.get("quotes") or [row.get("text", "")]:
                if row["split"] == "train" and SELLING_WORD.search(text):
                    yield row["service"], sentences_of(parse_html(text))


def _from_corpora() -> Iterator[LabelledRole]:
    roles = {key: Role(role) for key, role in corpora.table("selling/roles.tsv")}
    found: dict[str, tuple[WithNeighbours, set[str]]] = {}
    for name, sentences in _sources():
        for number in candidates(sentences):
            key = corpora.key(sentences[number])
            if key in roles:
                found.setdefault(key, (excerpt_at(sentences, number), set()))[1].add(name)
    for key, (excerpt, names) in found.items():
        yield LabelledRole(excerpt, roles[key], frozenset(names))


def _rewritten(rows: list[LabelledRole]) -> Iterator[LabelledRole]:
    for row in rows:
        denies = row.role in (Role.DENIAL, Role.QUALIFIED_DENIAL)
        if denies and (admission := denial_to_sale(row.excerpt.sentence)):
            yield LabelledRole(WithNeighbours(admission), Role.SALE, row.policies, REWRITTEN_WEIGHT)
    rng = Random(SEED)
    for policy in corpora.trainable_policies(*CORPORA):
        for sentence in policy.sentences:
            if admission := sharing_to_sale(sentence, rng):
                yield LabelledRole(
                    WithNeighbours(admission), Role.SALE, frozenset([policy.name]), REWRITTEN_WEIGHT
                )


@cache
def labelled() -> list[LabelledRole]:
    """Return all the examples: labelled, rewritten, composed from parts, and written."""
    rows = list(_from_corpora())
    rows += {row.excerpt.sentence.text: row for row in _rewritten(rows)}.values()
    for role, sentence in compose_statements(Random(SEED)):
        rows.append(LabelledRole(WithNeighbours(sentence), role, frozenset(), COMPOSED_WEIGHT))
    for label, lead_in, text, *neighbours in corpora.table("selling/written.tsv"):
        excerpt = WithNeighbours(corpora.written_sentence(lead_in, text), *neighbours)
        rows.append(LabelledRole(excerpt, Role(label), frozenset()))
    return rows


def fit(rows: list[LabelledRole]) -> list[LinearModel]:
    """Return the two models, in the order of MODELS."""
    excerpts = [row.excerpt for row in rows]
    vectors = encode([excerpt.sentence.text for excerpt in excerpts])
    roles, weights = [row.role for row in rows], [row.weight for row in rows]
    return [
        fit_exclusive(list(map(example, excerpts, vectors)), roles, FIRST_C, weights, MIN_COUNT),
        fit_exclusive(list(map(second_example, excerpts)), roles, SECOND_C, weights, MIN_COUNT),
    ]


def train() -> None:
    for name, model in zip(MODELS, fit(labelled()), strict=True):
        model.save(name)
