"""Train each practice's model, and cross-validate it by policy. `score facts` measures answers."""

from dataclasses import dataclass
from functools import cache
from statistics import fmean
from zlib import crc32

from sklearn.metrics import f1_score

from knowledge.analysis.stances import Stance, example, weights_name
from knowledge.document.formats import Format
from knowledge.document.sentences import Sentence
from knowledge.models.linear import Example, LinearModel
from knowledge.taxonomy.practice import Practice, shipped_practices
from lab import corpora
from lab.fitting import fit_exclusive
from lab.vectors import encode

C = 10.0
FOLDS = 3
ANSWERS = {Stance.YES: "yes", Stance.ASIDE: "yes", Stance.NO: "no"}
WRITTEN = ""  # in place of a policy's name


@dataclass(frozen=True)
class LabelledStance:
    policy: str
    sentence: Sentence
    stance: str


@cache
def training_policies() -> list[corpora.CorpusPolicy]:
    """Return the policies to learn from. Those that `score facts` asks about are left out."""
    measured = {row["site"] for row in corpora.rows("modern/facts.jsonl")}
    modern = [policy for policy in corpora.policies("modern") if policy.name not in measured]
    c3pa = [policy for policy in corpora.policies("c3pa") if policy.split == "train"]
    return modern + c3pa + _further_policies()


def _further_policies() -> list[corpora.CorpusPolicy]:
    """Return the texts of `unlabelled` that policies.tsv lists. The rest are kept for tests."""
    texts = corpora.unlabelled_by_file()
    return [
        corpora.CorpusPolicy(
            f"{file}/{name}",
            "train",
            *corpora.parse_page(texts[file, name].encode(), Format.MARKDOWN),
        )
        for file, name in corpora.table("practices/policies.tsv")
    ]


@cache
def _by_key() -> dict[str, tuple[str, Sentence]]:
    """Return each sentence by its key, with the name of the first policy that has it."""
    return {
        corpora.key(sentence): (policy.name, sentence)
        for policy in reversed(training_policies())
        for sentence in policy.sentences
    }


def _rows(name: str) -> list[list[str]]:
    path = f"practices/{name}.tsv"
    return corpora.table(path) if (corpora.DATA / path).exists() else []


def labelled(practice: Practice) -> list[LabelledStance]:
    known = _by_key()
    found = [
        LabelledStance(*known[key], stance) for key, stance in _rows(practice.name) if key in known
    ]
    for stance, lead_in, text in _rows(f"{practice.name}.written"):
        found.append(
            LabelledStance(WRITTEN, corpora.written_sentence(lead_in, text), Stance(stance))
        )
    for stance, texts in practice.examples:
        found += [LabelledStance(WRITTEN, Sentence(text), stance) for text in texts]
    return found


def examples(practice: Practice, sentences: list[Sentence]) -> list[Example]:
    vectors = encode([sentence.text for sentence in sentences])
    return [example(practice, *pair) for pair in zip(sentences, vectors, strict=True)]


def fit(practice: Practice, rows: list[LabelledStance]) -> LinearModel:
    sentences, stances = [row.sentence for row in rows], [row.stance for row in rows]
    return fit_exclusive(examples(practice, sentences), stances, C)


def train() -> None:
    for practice in shipped_practices().values():
        fit(practice, labelled(practice)).save(weights_name(practice))


def sentence_f1(practice: Practice) -> float:
    """Return micro F1 over yes and no, on corpus sentences that were picked for being hard."""
    rows = labelled(practice)
    # Written examples are in no fold: they are always trained on, and never scored.
    folds = [None if x.policy == WRITTEN else crc32(x.policy.encode()) % FOLDS for x in rows]
    wanted, given = [], []
    for fold in range(FOLDS):
        model = fit(practice, [row for row, at in zip(rows, folds, strict=True) if at != fold])
        held = [row for row, at in zip(rows, folds, strict=True) if at == fold]
        best = model.scores(examples(practice, [row.sentence for row in held])).argmax(axis=1)
        wanted += [ANSWERS.get(Stance(row.stance), "") for row in held]
        given += [ANSWERS.get(Stance(model.labels[column]), "") for column in best]
    return float(f1_score(wanted, given, labels=["yes", "no"], average="micro"))


def evaluate() -> dict[str, float]:
    each = {
        f"practice_{name}_f1": sentence_f1(practice)
        for name, practice in shipped_practices().items()
    }
    return {"practice_mean_f1": fmean(each.values()), **each}
