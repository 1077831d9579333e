"""Measure the multilingual models on policies and sentences that they never learnt from."""

from collections.abc import Sequence
from datetime import UTC, datetime
from statistics import fmean

from knowledge.analysis.pipeline import analyse
from knowledge.changes.comparing import compare_sentences
from knowledge.document.formats import Format, parse
from knowledge.document.sentences import Sentence, sentences_of
from knowledge.policy import AnalysedDocument, Policy
from knowledge.verdicts.practice import judge_shipped
from knowledge.verdicts.selling import judge_selling
from knowledge.verdicts.selling_rule import SaleStatus
from knowledge.verdicts.verdict import SELL, Verdict
from lab import corpora
from lab.multilingual.labels import other_policies
from lab.vectors import encode_multilingual

ADMISSIONS = (SaleStatus.SELLS, SaleStatus.LEGAL_SALE_ONLY)
# A sale is hardest to find beside a denial, so each written one is also tried with this.
DENIALS = {
    "de": "Wir verkaufen Ihre personenbezogenen Daten nicht.",
    "fr": "Nous ne vendons pas vos données personnelles.",
}


def policy_of(sentences: list[Sentence], language: str) -> Policy:
    vectors = encode_multilingual([sentence.text for sentence in sentences])
    analysis = analyse("", sentences, vectors, "", language)
    return Policy(None, [AnalysedDocument("", "", datetime.now(UTC), analysis, vectors)])


def written(text: str, language: str) -> list[Sentence]:
    return sentences_of(parse(text.encode(), Format.MARKDOWN), language)


def verdict_on(policy: Policy, topic: str) -> Verdict:
    return judge_selling(policy) if topic == SELL else judge_shipped(policy, topic)


def held_back_figures() -> dict[str, float]:
    """Score the answers on ten topics, as `score foreign` does."""
    cases = corpora.table("multilingual/held_back.tsv")
    names = {name for name, *_ in cases}
    policies = {
        x.name: policy_of(x.sentences, x.language) for x in other_policies() if x.name in names
    }
    pairs = [(wanted, verdict_on(policies[name], topic).answer) for name, topic, wanted in cases]
    return {
        "multilingual_accuracy": fmean(wanted == given for wanted, given in pairs),
        "multilingual_wrong_verdict": fmean(
            given not in (wanted, "not_stated") for wanted, given in pairs
        ),
        "multilingual_false_silence": fmean(
            given == "not_stated" for wanted, given in pairs if wanted != "not_stated"
        ),
    }


def selling_figures() -> dict[str, float]:
    cases = corpora.table("multilingual/sales.tsv")
    right = [
        judge_selling(policy_of(written(text, language), language)).status == wanted
        for language, wanted, text in cases
    ]
    beside_a_denial = [
        judge_selling(policy_of(written(f"{DENIALS[language]}\n\n{text}", language), language))
        for language, wanted, text in cases
        if wanted in ADMISSIONS
    ]
    missed = [verdict for verdict in beside_a_denial if not verdict.admits_sale]
    return {
        "multilingual_selling_accuracy": fmean(right),
        "multilingual_sale_missed": len(missed) / len(beside_a_denial),
        "multilingual_sale_missed_undoubted": sum(not x.doubted for x in missed)
        / len(beside_a_denial),
    }


def change_figures() -> dict[str, float]:
    def version(text: str, language: str) -> Sequence[Sentence]:
        return written(f"# Acme\n\n{text.strip('-')}", language)

    alerts = [
        (
            label,
            compare_sentences(
                version(old, code), version(new, code), encode_multilingual, "", code
            ),
        )
        for code, label, old, new in corpora.table("multilingual/edits.tsv")
    ]
    return {
        "multilingual_edits_caught": fmean(x.material for label, x in alerts if label != "minor"),
        "multilingual_edits_false_alarms": fmean(
            x.material for label, x in alerts if label == "minor"
        ),
    }
