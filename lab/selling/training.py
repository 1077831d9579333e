"""Train the model that gives a sentence its selling role."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random

from knowledge.analysis.selling_roles import SELLING_WORD, TOPIC, Role, candidates, example
from knowledge.document.formats.html import parse_html
from knowledge.document.sentences import Kind, Sentence, sentences_of
from knowledge.models.linear import LinearModel
from lab import corpora
from lab.fitting import SEED, fit_exclusive
from lab.selling.rewriting import affirmed, composed, sold
from lab.vectors import encode

C = 10.0
REWRITTEN_WEIGHT = 0.2
COMPOSED_WEIGHT = 0.5


@dataclass(frozen=True)
class Labelled:
    """`policies` names every policy that has the sentence, so that a fold can leave it out."""

    sentence: Sentence
    role: Role
    policies: frozenset[str]
    weight: float = 1


def _policies() -> Iterator[tuple[str, list[Sentence]]]:
    for corpus in ("modern", "c3pa", "opp115"):
        yield from ((x.name, x.sentences) for x in corpora.policies(corpus) if x.split != "test")


def _sources() -> Iterator[tuple[str, list[Sentence]]]:
    yield from _policies()
    for name in ("tosdr/points.jsonl.gz", "privacyspy/answers.jsonl.gz"):
        for row in corpora.rows(name):
            for text in row.get("quotes") or [row.get("text", "")]:
                if row["split"] == "train" and SELLING_WORD.search(text):
                    yield row["service"], sentences_of(parse_html(text))


def _from_corpora() -> Iterator[Labelled]:
    roles = {key: Role(role) for key, role in corpora.table("selling/roles.tsv")}
    found: dict[str, tuple[Sentence, set[str]]] = {}
    for name, sentences in _sources():
        for sentence in (sentences[n] for n in candidates(sentences)):
            if (key := corpora.key(sentence)) in roles:
                found.setdefault(key, (sentence, set()))[1].add(name)
    for key, (sentence, names) in found.items():
        yield Labelled(sentence, roles[key], frozenset(names))


def _rewritten(rows: list[Labelled]) -> Iterator[Labelled]:
    for row in rows:
        if row.role is Role.DENIAL and (admission := affirmed(row.sentence)):
            yield Labelled(admission, Role.SALE, row.policies, REWRITTEN_WEIGHT)
    chance = Random(SEED)
    for name, sentences in _policies():
        for admission in filter(None, (sold(sentence, chance) for sentence in sentences)):
            yield Labelled(admission, Role.SALE, frozenset([name]), REWRITTEN_WEIGHT)


@cache
def labelled() -> list[Labelled]:
    rows = list(_from_corpora())
    rows += {row.sentence.text: row for row in _rewritten(rows)}.values()
    rows += (Labelled(x, role, frozenset(), COMPOSED_WEIGHT) for role, x in composed(Random(SEED)))
    for role, lead_in, text in corpora.table("selling/written.tsv"):
        sentence = Sentence(text, Kind.ITEM if lead_in else Kind.PROSE, lead_in)
        rows.append(Labelled(sentence, Role(role), frozenset()))
    return rows


def fit(rows: list[Labelled]) -> LinearModel:
    vectors = encode([row.sentence.text for row in rows])
    examples = [example(row.sentence, vector) for row, vector in zip(rows, vectors, strict=True)]
    return fit_exclusive(examples, [row.role for row in rows], C, [row.weight for row in rows])


def train() -> None:
    fit(labelled()).save(TOPIC)
