"""From matched passages to changes, in a language other than English.

No model has learnt which of these changes matter. One does if the multilingual models find a
practice in it, and it comes or goes, or its figures, its negation or its weighty words change.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, pairwise

from knowledge.analysis.disclosures import DISCLOSURE, OWN_USE, Recipient
from knowledge.analysis.findings import Finding
from knowledge.analysis.multilingual.features import STEM, Parsed, parse
from knowledge.analysis.multilingual.finding import categorise, find_all
from knowledge.analysis.selling_roles import TOPIC as SELLING
from knowledge.analysis.selling_roles import Role
from knowledge.analysis.stances import Stance
from knowledge.analysis.uses import USE
from knowledge.changes.alignment import Encode, Match
from knowledge.changes.results import (
    BY_IMPORTANCE,
    Change,
    Effect,
    Excerpt,
    Phrase,
    Reason,
    effect_of,
)
from knowledge.changes.words import letters
from knowledge.document.sentences import Kind, Sentence
from knowledge.languages.lexicon import folded
from knowledge.languages.pack import table
from knowledge.taxonomy.practice import shipped_practices
from knowledge.verdicts.rating import PROMISES

STATED = 0.4  # the probability at which a finding counts
MORE_WORDS = 4  # by which a sentence may grow or shrink and say the same
ADDRESS_OR_WORD = re.compile(r"(?P<address>(?:https?://|www\.)\S+|\S{1,64}@\S+)|[^\W_]+")
WEIGHTY = frozenset({
    "SELL", "SALE", "MONEY", "SPECIAL", "ANON", "MINOR", "CONSENT", "GIVE", "DELETE", "MARKETER",
    "ADVERTISER", "PROVIDER", "GROUP", "AUTHORITY", "ADS", "MARKETING", "ANALYTICS", "TRACK",
    "PROFILE", "ENRICH", "COOKIE", "ONLY", "ai_training", "biometrics", "encryption", "location",
})  # fmt: skip
TIMED = frozenset({"KEEP", "DELETE", "MINOR"})
# Whether a yes on a practice serves the user, or exposes them. The others do neither.
SERVING = ("access", "breach_notice", "change_notice", "deletion", "encryption", "security")
EXPOSING = (
    "ai_training", "biometrics", "bought_data", "business_sale", "collect", "cookies", "government",
    "location", "message_access", "public_by_default", "targeted_ads", "transfers",
)  # fmt: skip
SALES = (Role.SALE, Role.LISTED_SALE, Role.LEGAL_SALE)


@dataclass(frozen=True)
class Wording:
    """One version's part in a match. `words` leaves out addresses, and keys are stems."""

    excerpt: Excerpt | None
    parsed: list[Parsed]
    words: list[re.Match[str]]
    keys: list[str]
    findings: list[Finding]

    @property
    def text(self) -> str:
        return self.excerpt.text if self.excerpt else ""

    @property
    def kinds(self) -> list[str]:
        return [kind for sentence in self.parsed for token in sentence.own for kind in token.kinds]

    @property
    def gain(self) -> int:
        """1 if all that it states serves the user, -1 if all exposes them, and otherwise 0."""
        return sum({_gain(finding) for finding in self.findings})


def describe(
    old: Sequence[Sentence],
    new: Sequence[Sentence],
    matches: Sequence[Match],
    encode: Encode,
    language: str,
) -> list[Change]:
    """Return a Change for each match: the most important first, then in the new version's order."""
    befores = _wordings(old, [match.old for match in matches], encode, language)
    afters = _wordings(new, [match.new for match in matches], encode, language)
    old_text, new_text = (letters(" ".join(x.text for x in version)) for version in (old, new))
    changes = []
    for before, after in zip(befores, afters, strict=True):
        only_moved = letters(before.text) in new_text and letters(after.text) in old_text
        is_cell = any(x.sentence.kind is Kind.CELL for x in before.parsed + after.parsed)
        reason, gain = _judge(before, after, language)
        terse = is_cell and reason in (Reason.NUMBER, Reason.NEGATION)
        # A period is a practice wherever something is kept or deleted, however tersely put.
        is_a_period = reason is Reason.NUMBER and not TIMED.isdisjoint(after.kinds)
        is_stated = bool(before.findings or after.findings or is_a_period) and not only_moved
        material = bool(reason) and (terse or is_stated)
        parsed = after.parsed or before.parsed
        as_one = [replace(x, sentence=replace(x.sentence, segment=0)) for x in parsed]
        [categories] = categorise(as_one, encode([x.sentence.text for x in as_one]))
        effect = effect_of(gain) if material else Effect.NEUTRAL
        changes.append(
            Change(
                before.excerpt,
                after.excerpt,
                categories,
                _phrases(before, after, language),
                _phrases(after, before, language),
                material,
                effect,
                reason if material else None,
            )
        )
    return sorted(
        changes, key=lambda change: (not change.material, BY_IMPORTANCE.index(change.effect))
    )


def _wordings(
    sentences: Sequence[Sentence], spans: Sequence[range], encode: Encode, language: str
) -> list[Wording]:
    """Return the Wording of each span. A list's item also states what its lead-in does."""
    changed = [sentences[number] for span in spans for number in span]
    by_text = {sentence.text: sentence for sentence in sentences}
    leading = [by_text[x.lead_in] for x in changed if x.lead_in in by_text]
    judged = {sentence: parse(sentence, language) for sentence in changed + leading}
    found: dict[Sentence, list[Finding]] = {sentence: [] for sentence in judged}
    order = list(judged)
    for finding in find_all(list(judged.values()), encode([x.text for x in order])):
        if finding.probability >= STATED and _states_a_practice(finding):
            found[order[finding.sentence]].append(finding)
    wordings = []
    for span in spans:
        own = [sentences[number] for number in span]
        excerpt = Excerpt(tuple(own), span.start) if own else None
        matches = ADDRESS_OR_WORD.finditer(excerpt.text if excerpt else "")
        words = [match for match in matches if not match["address"]]
        findings = [x for s in own for x in found[s] or found[by_text.get(s.lead_in, s)]]
        keys = [folded(word[0])[:STEM] for word in words]
        wordings.append(Wording(excerpt, [judged[x] for x in own], words, keys, findings))
    return wordings


def _states_a_practice(finding: Finding) -> bool:
    return finding.topic != "contact" and finding.label != Role.OTHER


def _gain(finding: Finding) -> int:
    if finding.topic in shipped_practices():
        benefit = (finding.topic in SERVING) - (finding.topic in EXPOSING)
        return benefit if finding.label in (Stance.YES, Stance.ASIDE) else -benefit
    if finding.topic == SELLING:
        return -1 if finding.label in SALES else int(finding.label.endswith("denial"))
    assert finding.topic in (USE, DISCLOSURE, OWN_USE)
    return 1 if finding.label in (*PROMISES, Recipient.NOBODY) else -1


def _judge(old: Wording, new: Wording, language: str) -> tuple[Reason | None, int]:
    """Return what kind of change this is, if it is more than a rewording, and the user's gain."""
    if not (old.excerpt and new.excerpt):
        return Reason.STATEMENT, new.gain - old.gain
    was, now = _periods(old, language), _periods(new, language)
    if was != now:
        are_ages = "MINOR" in new.kinds
        longer = max(now) - max(was) if was and now else 0
        return Reason.NUMBER, longer if are_ages else -longer
    if ("negations" in old.kinds) != ("negations" in new.kinds):
        return Reason.NEGATION, new.gain - old.gain
    removed, added = (len(_own(one, other, language)) for one, other in ((old, new), (new, old)))
    hedged = ("MAY" in new.kinds) - ("MAY" in old.kinds)
    if hedged and old.gain > 0 and removed + added < MORE_WORDS:
        return Reason.COMMITMENT, -hedged
    gained, lost = (WEIGHTY & (set(a.kinds) - set(b.kinds)) for a, b in ((new, old), (old, new)))
    one_sided = bool(removed) != bool(added)
    turned = old.gain * new.gain < 0 and bool(removed or added)
    if gained or lost or turned or one_sided or abs(added - removed) >= MORE_WORDS:
        takes_more = new.gain < 0 and added > removed and not gained & {"CONSENT", "ANON", "ONLY"}
        return Reason.TERMS, -1 if takes_more else new.gain - old.gain
    return None, 0


def _periods(wording: Wording, language: str) -> set[int]:
    """Return each period or age that it gives, in hours."""
    lists = table(language, "words")["changes"]
    words = [folded(word[0]) for word in wording.words]
    hours = {x: size for listed, size in lists["hours"].items() for x in folded(listed).split()}
    spelt = {x: size for listed, size in lists["numbers"].items() for x in folded(listed).split()}
    return {
        (int(amount) if amount.isdecimal() else spelt[amount]) * hours[unit]
        for amount, unit in pairwise(words)
        if unit in hours and ((amount.isdecimal() and len(amount) < 5) or amount in spelt)
    }


@cache
def _idle(language: str) -> frozenset[str]:
    lists = table(language, "words")["changes"]
    return frozenset(folded(" ".join([lists["idle"], *lists["numbers"]])).split())


def _own(wording: Wording, other: Wording, language: str) -> list[int]:
    """Return the places of the words that the other side lacks, but for numbers and idle ones."""
    return [
        place
        for place, (word, key) in enumerate(zip(wording.words, wording.keys, strict=True))
        if key not in other.keys and not key.isdecimal() and folded(word[0]) not in _idle(language)
    ]


def _phrases(wording: Wording, other: Wording, language: str) -> tuple[Phrase, ...]:
    """Return each run of words that the other side lacks. No verb is looked for."""
    phrases = []
    keyed = zip(wording.words, wording.keys, strict=True)
    for is_own, run in groupby(keyed, lambda pair: pair[1] not in other.keys):
        words = [word for word, _ in run]
        if is_own and any(folded(word[0]) not in _idle(language) for word in words):
            start = words[0].start()
            phrases.append(Phrase(wording.text[start : words[-1].end()], start, None))
    return tuple(phrases)
