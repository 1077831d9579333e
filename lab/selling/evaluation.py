"""The selling verdict on policies that its model has seen neither by name nor as a near twin."""

from collections import Counter
from collections.abc import Sequence

from sklearn.metrics import recall_score

from knowledge.analysis.selling_roles import TOPIC, candidates, roles_by
from knowledge.models.linear import LinearModel, shipped
from knowledge.verdicts.selling_rule import Roles, SaleStatus, decide
from lab import corpora
from lab.corpora import CorpusPolicy
from lab.selling.training import CORPORA, fit, labelled
from lab.twins import find_twins, unseen
from lab.vectors import encode

FOLDS = 5
ADMITS = (SaleStatus.SELLS, SaleStatus.LEGAL_SALE_ONLY)
NO_DENIAL = (SaleStatus.NOT_STATED, SaleStatus.WITH_CONSENT)
NO_ADMISSION = (SaleStatus.NOT_STATED, SaleStatus.DOES_NOT_SELL)

Verdicts = dict[str, SaleStatus]  # by policy


def evaluate() -> dict[str, float]:
    """Return figures on all the policies, and apart on those whose label is marked as sure."""
    trained_on = corpora.trainable_policies(*CORPORA)

    labels = [(row["site"], row["sell"], row["sure"]) for row in corpora.rows("modern/sell.jsonl")]
    figures = _figures("sell_modern_cv", labels, _cross_validated(trained_on))

    labels = [(row[0], row[1], row[2] == "sure") for row in corpora.table("selling/verdicts.tsv")]
    test = [policy for policy in corpora.policies("c3pa") if policy.split == "test"]
    kept = unseen([policy.text for policy in test], (policy.text for policy in trained_on))
    verdicts = {test[number].name: _verdict(shipped(TOPIC), test[number]) for number in kept}
    figures["sell_c3pa_test_twins"] = len(test) - len(kept)
    return figures | _figures("sell_c3pa_test", labels, verdicts)


def _verdict(model: LinearModel, policy: CorpusPolicy) -> SaleStatus:
    chosen = [policy.sentences[number] for number in candidates(policy.sentences)]
    found = roles_by(model, chosen, encode([sentence.text for sentence in chosen]))
    return decide(Roles((x.sentence, x.label, x.probability) for x in found)).status


def _cross_validated(trained_on: Sequence[CorpusPolicy]) -> Verdicts:
    """Return `modern`'s verdicts, each by a model that saw no sentence of the policy or a twin."""
    policies = corpora.policies("modern")
    twins = find_twins([policy.text for policy in policies], (x.text for x in trained_on))
    verdicts: Verdicts = {}
    for fold in range(FOLDS):
        held_out = policies[fold::FOLDS]
        barred = {policy.name for policy in held_out}
        barred |= {trained_on[number].name for found in twins[fold::FOLDS] for number in found}
        model = fit([row for row in labelled() if not row.policies & barred])
        verdicts |= {policy.name: _verdict(model, policy) for policy in held_out}
    return verdicts


def _figures(
    prefix: str, labels: Sequence[tuple[str, str, bool]], verdicts: Verdicts
) -> dict[str, float]:
    """Score the verdicts. A label is a policy's name, its verdict, and whether that is sure."""
    every = [(wanted, verdicts[name].value) for name, wanted, _ in labels if name in verdicts]
    sure = [
        (wanted, verdicts[name].value)
        for name, wanted, is_sure in labels
        if is_sure and name in verdicts
    ]
    return _scores(prefix, every) | _scores(f"{prefix}_sure", sure)


def _scores(prefix: str, pairs: Sequence[tuple[str, str]]) -> dict[str, float]:
    wanted, given = zip(*pairs, strict=True)
    seen = Counter(pairs)
    return {
        f"{prefix}_cases": len(pairs),
        f"{prefix}_accuracy": sum(seen[x, x] for x in SaleStatus) / len(pairs),
        f"{prefix}_balanced": recall_score(
            wanted, given, labels=sorted(set(wanted)), average="macro"
        ),
        f"{prefix}_false_comfort": sum(seen[x, SaleStatus.DOES_NOT_SELL] for x in ADMITS),
        f"{prefix}_invented_denial": sum(seen[x, SaleStatus.DOES_NOT_SELL] for x in NO_DENIAL),
        f"{prefix}_false_accusation": sum(seen[x, SaleStatus.SELLS] for x in NO_ADMISSION),
    }
