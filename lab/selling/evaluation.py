"""The selling verdict on policies that its model has not seen."""

from collections import Counter
from collections.abc import Sequence

from sklearn.metrics import recall_score

from knowledge.analysis.selling_roles import TOPIC, candidates, roles_by
from knowledge.document.sentences import Sentence
from knowledge.models.linear import LinearModel, shipped
from knowledge.verdicts.selling_rule import Roles, SaleStatus, decide
from lab import corpora
from lab.selling.training import fit, labelled
from lab.vectors import encode

FOLDS = 5
ADMITS = (SaleStatus.SELLS, SaleStatus.LEGAL_SALE_ONLY)
NO_DENIAL = (SaleStatus.NOT_STATED, SaleStatus.WITH_CONSENT)
NO_ADMISSION = (SaleStatus.NOT_STATED, SaleStatus.DOES_NOT_SELL)


def roles_of(model: LinearModel, sentences: Sequence[Sentence]) -> Roles:
    chosen = [sentences[number] for number in candidates(sentences)]
    found = roles_by(model, chosen, encode([sentence.text for sentence in chosen]))
    return Roles((x.sentence, x.label, x.probability) for x in found)


def cross_validated(policies: Sequence[corpora.Policy]) -> dict[str, Roles]:
    """Each policy's roles, by a model that saw none of its sentences, from any source."""
    found: dict[str, Roles] = {}
    for fold in range(FOLDS):
        held_out = policies[fold::FOLDS]
        names = {policy.name for policy in held_out}
        model = fit([row for row in labelled() if not row.policies & names])
        found |= {policy.name: roles_of(model, policy.sentences) for policy in held_out}
    return found


def figures(prefix: str, truth: dict[str, str], roles: dict[str, Roles]) -> dict[str, float]:
    names = [name for name in roles if name in truth]
    wanted, given = [truth[x] for x in names], [decide(roles[x]).verdict.value for x in names]
    seen = Counter(zip(wanted, given, strict=True))
    return {
        f"{prefix}_cases": len(names),
        f"{prefix}_accuracy": sum(seen[verdict, verdict] for verdict in SaleStatus) / len(names),
        f"{prefix}_balanced": recall_score(
            wanted, given, labels=sorted(set(wanted)), average="macro"
        ),
        f"{prefix}_false_comfort": sum(
            seen[verdict, SaleStatus.DOES_NOT_SELL] for verdict in ADMITS
        ),
        f"{prefix}_invented_denial": sum(seen[x, SaleStatus.DOES_NOT_SELL] for x in NO_DENIAL),
        f"{prefix}_false_accusation": sum(seen[x, SaleStatus.SELLS] for x in NO_ADMISSION),
    }


def evaluate() -> dict[str, float]:
    modern = {x["site"]: x["sell"] for x in corpora.rows("modern/sell.jsonl") if x["sure"]}
    c3pa = {name: x for name, x, sure in corpora.table("selling/verdicts.tsv") if sure == "sure"}
    test = [policy for policy in corpora.policies("c3pa") if policy.split == "test"]
    return {
        **figures("sell_modern_cv", modern, cross_validated(corpora.policies("modern"))),
        **figures(
            "sell_c3pa_test", c3pa, {x.name: roles_of(shipped(TOPIC), x.sentences) for x in test}
        ),
    }
