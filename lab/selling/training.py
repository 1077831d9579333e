"""Train the model that gives a sentence its selling role."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from knowledge.analysis.selling.roles import SELLING_WORD, TOPIC, Role, candidates, example
from knowledge.document.html import parse_html
from knowledge.document.sentences import Kind, Sentence, sentences_of
from knowledge.models.linear import Example, LinearModel
from lab import corpora
from lab.fitting import fit_exclusive
from lab.vectors import encode

C = 10.0


@dataclass(frozen=True)
class Labelled:
    """`policies` names every policy that has the sentence, so that a fold can leave it out."""

    example: Example
    role: str
    policies: frozenset[str]


def _sources() -> Iterator[tuple[str, list[Sentence]]]:
    for corpus in ("modern", "c3pa", "opp115"):
        yield from ((x.name, x.sentences) for x in corpora.policies(corpus) if x.split != "test")
    for name in ("tosdr/points.jsonl.gz", "privacyspy/answers.jsonl.gz"):
        for row in corpora.rows(name):
            for text in row.get("quotes") or [row.get("text", "")]:
                if row["split"] == "train" and SELLING_WORD.search(text):
                    yield row["service"], sentences_of(parse_html(text))


@cache
def labelled() -> list[Labelled]:
    roles = {key: Role(role) for key, role in corpora.table("selling/roles.tsv")}
    found: dict[str, tuple[Sentence, str, set[str]]] = {}
    for name, sentences in _sources():
        for sentence in (sentences[n] for n in candidates(sentences)):
            if (key := corpora.key(sentence)) in roles:
                found.setdefault(key, (sentence, roles[key], set()))[2].add(name)
    rows = list(found.values())
    for role, lead_in, text in corpora.table("selling/written.tsv"):
        rows.append(
            (Sentence(text, Kind.ITEM if lead_in else Kind.PROSE, lead_in), Role(role), set())
        )
    vectors = encode([sentence.text for sentence, _, _ in rows])
    return [
        Labelled(example(sentence, vector), role, frozenset(names))
        for (sentence, role, names), vector in zip(rows, vectors, strict=True)
    ]


def fit(rows: list[Labelled]) -> LinearModel:
    return fit_exclusive([row.example for row in rows], [row.role for row in rows], C)


def train() -> None:
    fit(labelled()).save(TOPIC)
