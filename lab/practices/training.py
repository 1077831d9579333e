"""Train each practice's model on its labelled sentences and written examples."""

from dataclasses import dataclass
from functools import cache

from knowledge.analysis.stances import Stance, example, weights_name
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.linear import Example, LinearModel
from knowledge.taxonomy.practice import Practice, shipped_practices
from lab import corpora
from lab.fitting import fit_exclusive
from lab.vectors import encode

C = 12.0
WRITTEN = ""  # in place of a policy's name


@dataclass(frozen=True)
class Labelled:
    policy: str
    sentence: Sentence
    stance: str


@cache
def training_policies() -> list[corpora.Policy]:
    """Without the policies of `facts`, so that its score is one on unseen policies."""
    measured = {row["site"] for row in corpora.rows("modern/facts.jsonl")}
    modern = [policy for policy in corpora.policies("modern") if policy.name not in measured]
    return modern + [policy for policy in corpora.policies("c3pa") if policy.split == "train"]


@cache
def _by_key() -> dict[str, tuple[str, Sentence]]:
    return {corpora.key(s): (p.name, s) for p in reversed(training_policies()) for s in p.sentences}


def _rows(name: str) -> list[list[str]]:
    path = f"practices/{name}.tsv"
    return corpora.table(path) if (corpora.DATA / path).exists() else []


def labelled(practice: Practice) -> list[Labelled]:
    known = _by_key()
    found = [Labelled(*known[key], stance) for key, stance in _rows(practice.name) if key in known]
    for stance, lead_in, text in _rows(f"{practice.name}.written"):
        sentence = Sentence(text, Kind.ITEM if lead_in else Kind.PROSE, lead_in)
        found.append(Labelled(WRITTEN, sentence, Stance(stance)))
    for stance, texts in practice.examples:
        found += [Labelled(WRITTEN, Sentence(text), stance) for text in texts]
    return found


def examples(practice: Practice, sentences: list[Sentence]) -> list[Example]:
    vectors = encode([sentence.text for sentence in sentences])
    return [example(practice, *pair) for pair in zip(sentences, vectors, strict=True)]


def fit(practice: Practice, rows: list[Labelled]) -> LinearModel:
    return fit_exclusive(
        examples(practice, [x.sentence for x in rows]), [x.stance for x in rows], C
    )


def train() -> None:
    for practice in shipped_practices().values():
        fit(practice, labelled(practice)).save(weights_name(practice))
