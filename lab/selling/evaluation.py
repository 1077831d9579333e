"""The selling verdict on policies that its models have seen neither by name nor as a near twin."""

from collections import Counter
from collections.abc import Sequence

from sklearn.metrics import recall_score

from knowledge.analysis.selling_roles import encode_candidates, roles_by, shipped_models
from knowledge.models.linear import LinearModel
from knowledge.verdicts.selling_rule import ADMISSIONS, Roles, SaleStatus, decide, dissent
from lab import corpora
from lab.corpora import CorpusPolicy
from lab.selling.training import fit, further_policies, labelled, training_policies
from lab.twins import find_twins, unseen
from lab.vectors import encode

FOLDS = 5
NO_DENIAL = (SaleStatus.NOT_STATED, SaleStatus.WITH_CONSENT)
NO_ADMISSION = (SaleStatus.NOT_STATED, SaleStatus.DOES_NOT_SELL)

Verdicts = dict[str, tuple[SaleStatus, bool]]  # by policy: its status, and whether that is unclear


def evaluate() -> dict[str, float]:
    """Return figures on all the policies, and apart on those whose label is marked as sure."""
    trained_on = training_policies()

    verdicts = _cross_validated(corpora.policies("modern") + further_policies(), trained_on)
    labels = [(row["site"], row["sell"], row["sure"]) for row in corpora.rows("modern/sell.jsonl")]
    figures = _figures("sell_modern_cv", labels, verdicts)
    figures |= _figures("sell_unlabelled_cv", _labels("unlabelled_verdicts"), verdicts)

    test = [policy for policy in corpora.policies("c3pa") if policy.split == "test"]
    kept = unseen([policy.text for policy in test], (policy.text for policy in trained_on))
    verdicts = {test[number].name: _verdict(shipped_models(), test[number]) for number in kept}
    figures["sell_c3pa_test_twins"] = len(test) - len(kept)
    return figures | _figures("sell_c3pa_test", _labels("verdicts"), verdicts)


def _labels(name: str) -> list[tuple[str, str, bool]]:
    return [(row[0], row[1], row[2] == "sure") for row in corpora.table(f"selling/{name}.tsv")]


def _verdict(models: Sequence[LinearModel], policy: CorpusPolicy) -> tuple[SaleStatus, bool]:
    roles = Roles(roles_by(models, policy.sentences, encode_candidates(policy.sentences, encode)))
    status = decide(roles).status
    return status, dissent(roles, status) is not None


def _cross_validated(
    policies: Sequence[CorpusPolicy], trained_on: Sequence[CorpusPolicy]
) -> Verdicts:
    """Return verdicts, each by models that saw no sentence of the policy or of a twin."""
    twins = find_twins([policy.text for policy in policies], (x.text for x in trained_on))
    verdicts: Verdicts = {}
    for fold in range(FOLDS):
        held_out = policies[fold::FOLDS]
        barred = {policy.name for policy in held_out}
        barred |= {trained_on[number].name for found in twins[fold::FOLDS] for number in found}
        models = fit([row for row in labelled() if not row.policies & barred])
        verdicts |= {policy.name: _verdict(models, policy) for policy in held_out}
    return verdicts


def _figures(
    prefix: str, labels: Sequence[tuple[str, str, bool]], verdicts: Verdicts
) -> dict[str, float]:
    """Score the verdicts. A label is a policy's name, its verdict, and whether that is sure."""
    scored = [(wanted, *verdicts[name], sure) for name, wanted, sure in labels if name in verdicts]
    every = [(wanted, given.value) for wanted, given, _, _ in scored]
    sure = [(wanted, given.value) for wanted, given, _, is_sure in scored if is_sure]
    figures = _scores(prefix, every) | _scores(f"{prefix}_sure", sure)
    figures[f"{prefix}_unclear"] = sum(unclear for _, _, unclear, _ in scored) / len(scored)
    return figures


def _scores(prefix: str, pairs: Sequence[tuple[str, str]]) -> dict[str, float]:
    wanted, given = zip(*pairs, strict=True)
    seen = Counter(pairs)
    return {
        f"{prefix}_cases": len(pairs),
        f"{prefix}_accuracy": sum(seen[x, x] for x in SaleStatus) / len(pairs),
        f"{prefix}_balanced": recall_score(
            wanted, given, labels=sorted(set(wanted)), average="macro"
        ),
        f"{prefix}_false_comfort": sum(seen[x, SaleStatus.DOES_NOT_SELL] for x in ADMISSIONS),
        f"{prefix}_invented_denial": sum(seen[x, SaleStatus.DOES_NOT_SELL] for x in NO_DENIAL),
        f"{prefix}_false_accusation": sum(seen[x, SaleStatus.SELLS] for x in NO_ADMISSION),
    }
