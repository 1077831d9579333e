"""Train the model that gives a sentence its selling role."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random

from knowledge.analysis.selling_roles import SELLING_WORD, TOPIC, Role, candidates, example
from knowledge.document.formats.html import parse_html
from knowledge.document.sentences import Sentence, sentences_of
from knowledge.models.linear import LinearModel
from lab import corpora
from lab.fitting import SEED, fit_exclusive
from lab.selling.rewriting import compose_statements, denial_to_sale, sharing_to_sale
from lab.vectors import encode

CORPORA = ("modern", "c3pa", "opp115")
C = 10.0
REWRITTEN_WEIGHT = 0.2
COMPOSED_WEIGHT = 0.5


@dataclass(frozen=True)
class LabelledRole:
    """A sentence and its role. `policies` names all that have it, so a fold can leave it out."""

    sentence: Sentence
    role: Role
    policies: frozenset[str]
    weight: float = 1


def _sources() -> Iterator[tuple[str, list[Sentence]]]:
    """Yield the name and sentences of each policy, and of each quote from one, to learn from."""
    for policy in corpora.trainable_policies(*CORPORA):
        yield policy.name, policy.sentences
    for name in ("tosdr/points.jsonl.gz", "privacyspy/answers.jsonl.gz"):
        for row in corpora.rows(name):
            for text in row.get("quotes") or [row.get("text", "")]:
                if row["split"] == "train" and SELLING_WORD.search(text):
                    yield row["service"], sentences_of(parse_html(text))


def _from_corpora() -> Iterator[LabelledRole]:
    roles = {key: Role(role) for key, role in corpora.table("selling/roles.tsv")}
    found: dict[str, tuple[Sentence, set[str]]] = {}
    for name, sentences in _sources():
        for sentence in (sentences[n] for n in candidates(sentences)):
            key = corpora.key(sentence)
            if key in roles:
                found.setdefault(key, (sentence, set()))[1].add(name)
    for key, (sentence, names) in found.items():
        yield LabelledRole(sentence, roles[key], frozenset(names))


def _rewritten(rows: list[LabelledRole]) -> Iterator[LabelledRole]:
    for row in rows:
        if row.role is Role.DENIAL and (admission := denial_to_sale(row.sentence)):
            yield LabelledRole(admission, Role.SALE, row.policies, REWRITTEN_WEIGHT)
    rng = Random(SEED)
    for policy in corpora.trainable_policies(*CORPORA):
        for sentence in policy.sentences:
            if admission := sharing_to_sale(sentence, rng):
                yield LabelledRole(admission, Role.SALE, frozenset([policy.name]), REWRITTEN_WEIGHT)


@cache
def labelled() -> list[LabelledRole]:
    """Return all the examples: labelled, rewritten, composed from parts, and written."""
    rows = list(_from_corpora())
    rows += {row.sentence.text: row for row in _rewritten(rows)}.values()
    for role, sentence in compose_statements(Random(SEED)):
        rows.append(LabelledRole(sentence, role, frozenset(), COMPOSED_WEIGHT))
    for label, lead_in, text in corpora.table("selling/written.tsv"):
        rows.append(LabelledRole(corpora.written_sentence(lead_in, text), Role(label), frozenset()))
    return rows


def fit(rows: list[LabelledRole]) -> LinearModel:
    vectors = encode([row.sentence.text for row in rows])
    examples = [example(row.sentence, vector) for row, vector in zip(rows, vectors, strict=True)]
    return fit_exclusive(examples, [row.role for row in rows], C, [row.weight for row in rows])


def train() -> None:
    fit(labelled()).save(TOPIC)
