"""The overall rating: the model of what a service does with data, and each factor's points."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import mean

from knowledge.analysis.uses import USE, find_uses
from knowledge.policy import Policy
from knowledge.taxonomy.risk import SEVERITY
from knowledge.verdicts.rating import POINTS_FILE, Rating, rate
from lab.rating.labels import Case, cases, fit_uses
from lab.rating.points import fit_points

FOLDS = 5
HEADER = """\
# The points of each factor at full strength: see knowledge/verdicts/rating.py.
# `./run train rating` writes this file.
"""


def train() -> None:
    known = cases()
    fit_uses(known).save(USE)
    points = fit_points(known, _read_unseen(known))
    lines = (f"{name} = {value}\n" for name, value in points.items())
    POINTS_FILE.write_text(HEADER + "".join(lines), "utf-8")


def evaluate() -> dict[str, float]:
    """Return figures cross-validated by policy, on the clear cases and on all of them."""
    known = cases()
    policies = _read_unseen(known)
    rated: list[tuple[Case, Rating]] = []
    for fold in range(FOLDS):
        others = [number for number, case in enumerate(known) if case.group % FOLDS != fold]
        points = fit_points([known[n] for n in others], [policies[n] for n in others])
        rated += [
            (case, rate(policy, points))
            for case, policy in zip(known, policies, strict=True)
            if case.group % FOLDS == fold
        ]
    clear = [(case, rating) for case, rating in rated if case.sure]
    return _figures("rating", clear) | _figures("rating_all", rated)


def _read_unseen(known: Sequence[Case]) -> list[Policy]:
    """Return each policy with the uses found by a model that never saw it, as a new one's are."""
    models = [
        fit_uses([case for case in known if case.group % FOLDS != fold]) for fold in range(FOLDS)
    ]
    policies = []
    for case in known:
        analysis = case.document.analysis
        findings = [finding for finding in analysis.findings if finding.topic != USE]
        findings += find_uses(analysis.sentences, case.document.vectors, models[case.group % FOLDS])
        document = replace(case.document, analysis=replace(analysis, findings=findings))
        policies.append(Policy(None, [document]))
    return policies


def _figures(prefix: str, rated: Sequence[tuple[Case, Rating]]) -> dict[str, float]:
    gaps = [abs(SEVERITY[case.risk] - SEVERITY[rating.risk]) for case, rating in rated]
    scores = [(SEVERITY[case.risk], rating.score) for case, rating in rated]
    return {
        f"{prefix}_policies": len(rated),
        f"{prefix}_accuracy": gaps.count(0) / len(gaps),
        f"{prefix}_opposite": gaps.count(2),
        f"{prefix}_ordered": mean(
            score < other_score
            for level, score in scores
            for other_level, other_score in scores
            if level < other_level
        ),
    }
