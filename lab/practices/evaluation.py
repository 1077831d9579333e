"""The practices' models, cross-validated by policy. `score facts` measures whole answers."""

from statistics import fmean
from zlib import crc32

from sklearn.metrics import f1_score

from knowledge.analysis.stances import Stance
from knowledge.taxonomy.practice import Practice, shipped_practices
from lab.practices.training import WRITTEN, examples, fit, labelled

FOLDS = 3
ANSWERS = {Stance.YES: "yes", Stance.ASIDE: "yes", Stance.NO: "no"}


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
