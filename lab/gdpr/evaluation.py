"""Five folds by policy, as in Tang et al. Neither model sees the fold that it is scored on."""

import numpy as np
from sklearn.metrics import f1_score, precision_score, recall_score

from knowledge.analysis import gdpr as finding
from knowledge.models.linear import Example
from knowledge.taxonomy.gdpr import concepts
from lab.corpora import rows
from lab.fitting import Array
from lab.gdpr.corpus import GoppcPolicy, policies
from lab.gdpr.training import FOLDS, evidence, fit_deciding_model, fit_text_model, labels, truth


def evaluate() -> dict[str, float]:
    """Return each figure's mean over the folds."""
    figures = [_fold(fold) for fold in sorted(FOLDS)]
    return {name: float(np.mean([fold[name] for fold in figures])) for name in figures[0]}


def _fold(fold: int) -> dict[str, float]:
    test = [x for x in policies() if x.fold == fold]
    text_model, deciding_model = fit_text_model(FOLDS - {fold}), fit_deciding_model(FOLDS - {fold})
    probabilities = [
        deciding_model.probabilities([Example((), row) for row in evidence(policy, text_model)])
        for policy in test
    ]
    marks, found = truth(test), np.vstack(probabilities) >= finding.LIKELY
    titles = np.concatenate([x.blocks.titles for x in test])
    agreed = np.array(
        [
            [label in set.intersection(*votes) for label in labels()]
            for policy in test
            for votes in policy.votes
        ]
    )
    cues = [concepts()[label].cues for label in labels()]
    cued = np.vstack([x.blocks.means(x.blocks.cue_marks(cues)) > 0 for x in test])
    shown = [
        _shown(policy, by_block, text_model.scores(policy.blocks.sentence_examples))
        for policy, by_block in zip(test, probabilities, strict=True)
    ]
    present = np.array([truth([x]).any(axis=0) for x in test])
    return {
        **_macro("goppc", marks[~titles], found[~titles]),
        **_macro("goppc_agreed", agreed[~titles], found[~titles]),
        **_macro("goppc_titles", marks[titles], found[titles]),
        **_macro("goppc_keywords", marks[~titles], cued[~titles]),
        "goppc_found_precision": precision_score(present, shown, average="micro"),
        "goppc_found_recall": recall_score(present, shown, average="micro"),
    }


def _shown(policy: GoppcPolicy, by_block: Array, by_sentence: Array) -> list[bool]:
    """Return, for each label, whether a report would have a quote for it."""
    found = {x.label for x in finding.quoted(policy.blocks, labels(), by_block, by_sentence)}
    return [label in found for label in labels()]


def _macro(name: str, marks: Array, found: Array) -> dict[str, float]:
    each = dict(zip(labels(), f1_score(marks, found, average=None, zero_division=0), strict=True))
    scored = [row["id"] for row in rows("goppc150/taxonomy.jsonl") if row["scored"]]
    return {
        f"{name}_level1_f1": float(np.mean([each[x] for x in scored if "." not in x])),
        f"{name}_all_f1": float(np.mean([each[x] for x in scored])),
    }
