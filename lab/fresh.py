"""The verdicts on policies and updates that were labelled blind, and that nothing learnt from.

lab/data/fresh/README.md has the labels' format. Whoever reads this set's misses must replace it.
"""

import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from statistics import mean

from knowledge.changes.comparing import compare_sentences
from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage
from knowledge.ingest.analysing import analyse_page
from knowledge.models.encoder import Encoder
from knowledge.policy import Policy
from knowledge.taxonomy.practice import shipped_practices
from knowledge.taxonomy.risk import SEVERITY
from knowledge.taxonomy.topics import topics
from knowledge.verdicts.judge import Judge
from knowledge.verdicts.opt_out import opt_out_links
from knowledge.verdicts.reader import EmbeddedReader
from knowledge.verdicts.report import Report, build_report
from lab import corpora, vectors
from lab.corpora import Record
from nlu.questions import QuestionParser

ADMITS = ("sells", "legal_sale_only")
LONGEST_CHANGE = 1500  # characters; a longer passage shows no particular words

Case = tuple[Record, Report]  # a policy's labels, and the product's verdicts


def train() -> None:
    """Nothing learns from this set."""


def evaluate() -> dict[str, float]:
    cases = _cases()
    figures = _selling(cases) | _practices(cases) | _opt_outs(cases) | _rating(cases) | _changes()
    return {f"fresh_{name}": value for name, value in figures.items()}


def link_key(url: str) -> str:
    """Return the hash that an address is filed under, without its scheme, query or fragment."""
    return corpora.text_key(re.sub(r"^(https?://|mailto:)?(www\.)?|[?#].*$", "", url.casefold()))


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _labels(name: str) -> list[Record]:
    lines = (corpora.DATA / "fresh" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def _parsed(text: str) -> PolicyPage:
    return PolicyPage.from_page(Page("file:policy.md", text.encode(), Format.MARKDOWN))


def _cases() -> list[Case]:
    texts = corpora.unlabelled_policies()
    encoder, cached = Encoder.load(), vectors.CachedEncoders()
    judge = Judge(shipped_practices(), encoder, EmbeddedReader(encoder))
    questions = QuestionParser(encoder, shipped_practices()).for_a_report
    weights = {name: topic.weight for name, topic in topics().items()}
    cases = []
    for labels in _labels("policies"):
        policy = Policy(
            None, [analyse_page(_parsed(texts[labels["name"]]), "site.example", cached)]
        )
        cases.append((labels, build_report(policy, judge, questions, weights)))
    return cases


def _selling(cases: Sequence[Case]) -> dict[str, float]:
    pairs = [(labels["sell"], report.selling.status.value) for labels, report in cases]
    seen = Counter((wanted["label"], given) for wanted, given in pairs)
    sure = [wanted["label"] == given for wanted, given in pairs if wanted["sure"]]
    return {
        "sell_cases": len(pairs),
        "sell_accuracy": mean(wanted["label"] == given for wanted, given in pairs),
        "sell_sure_cases": len(sure),
        "sell_sure_accuracy": mean(sure),
        "sell_false_comfort": sum(seen[label, "does_not_sell"] for label in ADMITS),
        "sell_invented_denial": seen["not_stated", "does_not_sell"],
        "sell_false_accusation": seen["does_not_sell", "sells"] + seen["not_stated", "sells"],
    }


def _practices(cases: Sequence[Case]) -> dict[str, float]:
    right: dict[str, list[bool]] = {}
    quoted = []
    for labels, report in cases:
        for topic, (answer, keys) in labels["facts"].items():
            verdict = report.verdicts[topic]
            right.setdefault(topic, []).append(verdict.answer == answer)
            if keys:
                quoted.append(any(corpora.key(x.sentence) in keys for x in verdict.passages[:1]))
    return {
        "facts_cases": sum(map(len, right.values())),
        "facts_accuracy": mean(hit for hits in right.values() for hit in hits),
        "facts_quote_first": mean(quoted),
        **{f"facts_{topic}": mean(hits) for topic, hits in right.items()},
    }


def _opt_outs(cases: Sequence[Case]) -> dict[str, float]:
    """Return precision and recall, each averaged over policies. Unsure links count for neither."""
    precision, recall = [], []
    for labels, report in cases:
        wanted = set(labels["opt_outs"])
        given = {link_key(link["url"]) for link in opt_out_links(report.policy)}
        given -= set(labels["unsure_links"])
        if given:
            precision.append(len(wanted & given) / len(given))
        if wanted:
            recall.append(len(wanted & given) / len(wanted))
    return {
        "opt_out_policies": len(recall),
        "opt_out_precision": mean(precision),
        "opt_out_recall": mean(recall),
    }


def _rating(cases: Sequence[Case]) -> dict[str, float]:
    figures: dict[str, float] = {}
    sure = [(labels, report) for labels, report in cases if labels["risk"]["sure"]]
    for name, some in (("rating", cases), ("rating_sure", sure)):
        rated = [(SEVERITY[labels["risk"]["label"]], report) for labels, report in some]
        gaps = [abs(level - SEVERITY[report.rating.risk]) for level, report in rated]
        pairs = [(a, b) for (low, a), (high, b) in permutations(rated, 2) if low < high]
        figures |= {
            f"{name}_cases": len(rated),
            f"{name}_accuracy": gaps.count(0) / len(gaps),
            f"{name}_ordered": mean(a.rating.score < b.rating.score for a, b in pairs),
            f"{name}_opposite": gaps.count(2),
        }
    return figures


def _changes() -> dict[str, float]:
    pairs = corpora.rows("unlabelled/versions.jsonl.gz")
    alerts: dict[bool, list[bool]] = {True: [], False: []}
    shown = []
    for labels in _labels("changes"):
        old, new = (_parsed(pairs[labels["pair"]][side]).sentences for side in ("old", "new"))
        comparison = compare_sentences(old, new, vectors.encode)
        alerts[labels["material"]].append(comparison.material)
        material = [change for change in comparison.changes if change.material]
        for side, key in (("new", "added"), ("old", "removed")):
            texts = (excerpt.text for x in material if (excerpt := getattr(x, side)))
            text = letters(" ".join(x for x in texts if len(x) <= LONGEST_CHANGE))
            shown += [contains(text, *phrase) for phrase in labels[key]]
    return {
        "changes_material": len(alerts[True]),
        "changes_caught": mean(alerts[True]),
        "changes_immaterial": len(alerts[False]),
        "changes_false_alarms": mean(alerts[False]),
        "changes_shown": mean(shown),
    }


def contains(text: str, key: str, length: int) -> bool:
    return any(corpora.text_key(text[at : at + length]) == key for at in range(len(text)))
