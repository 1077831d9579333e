"""Measure the multilingual models on policies and sentences that they never learnt from."""

from collections.abc import Sequence
from datetime import UTC, datetime
from statistics import fmean

from knowledge.analysis.pipeline import analyse
from knowledge.changes.comparing import compare_sentences
from knowledge.document.formats import Format, parse
from knowledge.document.sentences import Sentence, sentences_of
from knowledge.policy import AnalysedDocument, Policy
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.practice import judge_shipped
from knowledge.verdicts.selling import SellingVerdict, judge_selling
from knowledge.verdicts.selling_rule import ADMISSIONS
from knowledge.verdicts.verdict import SELL, Verdict
from lab import corpora
from lab.multilingual.labels import other_policies
from lab.vectors import encode_multilingual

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
    """Score the answers on eleven topics, as `score foreign` does."""
    cases = corpora.table("multilingual/held_back.tsv")
    names = {name for name, *_ in cases}
    policies = {
        x.name: policy_of(x.sentences, x.language) for x in other_policies() if x.name in names
    }
    pairs = [(wanted, verdict_on(policies[name], topic).answer) for name, topic, wanted in cases]
    doubted = [judge_selling(policy).doubted for policy in policies.values()]
    return {
        "multilingual_cases": len(pairs),
        "multilingual_selling_doubted": fmean(doubted),
        "multilingual_accuracy": fmean(wanted == given for wanted, given in pairs),
        "multilingual_wrong_verdict": fmean(
            given not in (wanted, "not_stated") for wanted, given in pairs
        ),
        "multilingual_false_silence": fmean(
            given == "not_stated" for wanted, given in pairs if wanted != "not_stated"
        ),
    }


def selling_on(text: str, language: str) -> SellingVerdict:
    return judge_selling(policy_of(written(text, language), language))


def selling_figures() -> dict[str, float]:
    """Score written statements: each alone, and each admission again beside a denial."""
    cases = corpora.table("multilingual/blind_sales.tsv")
    alone = [(wanted, selling_on(text, language)) for language, wanted, text in cases]
    beside_a_denial = [
        selling_on(f"{DENIALS[language]}\n\n{text}", language)
        for language, wanted, text in cases
        if wanted in ADMISSIONS
    ]
    return {
        "multilingual_selling_accuracy": fmean(x.status == wanted for wanted, x in alone),
        "multilingual_sale_invented": fmean(
            x.admits_sale for wanted, x in alone if wanted not in ADMISSIONS
        ),
        "multilingual_sale_missed": fmean(not x.admits_sale for x in beside_a_denial),
        "multilingual_sale_green": fmean(x.risk is Risk.LOW for x in beside_a_denial),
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
