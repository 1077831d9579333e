"""The verdicts and risks that material changes overturned."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from knowledge.analysis import disclosures, stances
from knowledge.analysis import selling_roles as roles
from knowledge.analysis.disclosures import Recipient
from knowledge.changes.alignment import Encode
from knowledge.changes.results import Change, Effect, Excerpt, Shift, Stand
from knowledge.document.sentences import Sentence
from knowledge.models.linear import shipped
from knowledge.policy import Evidence, Passage
from knowledge.taxonomy.practice import Answer, Practice, shipped_practices
from knowledge.taxonomy.risk import SEVERITY, Risk
from knowledge.verdicts.practice import answer_from
from knowledge.verdicts.selling import SURE_OF_MARKETERS
from knowledge.verdicts.selling_rule import Roles, SaleStatus, decide

SELL = "sell"
VERDICTS = (  # the best first
    SaleStatus.DOES_NOT_SELL,
    SaleStatus.WITH_CONSENT,
    SaleStatus.NOT_STATED,
    SaleStatus.LEGAL_SALE_ONLY,
    SaleStatus.SELLS,
)


@dataclass(frozen=True)
class Reading:
    """A stand, how grave it is, and the sentences that it rests on, the best first."""

    stand: Stand
    gravity: int
    grounds: list[int]

    def quoting(self, sentences: Sequence[Sentence]) -> Stand:
        return replace(self.stand, ground=sentences[self.grounds[0]] if self.grounds else None)


def find_shifts(
    old: Sequence[Sentence], new: Sequence[Sentence], changes: Sequence[Change], encode: Encode
) -> list[Shift]:
    """A shift must rest on a material change, so a model that wavers over a rewording is unheard.

    A practice is read in the whole text only if the changed sentences alone bear on it.
    """
    material = [(n, change) for n, change in enumerate(changes) if change.material]
    olds, news = (
        _holders((n, x.old) for n, x in material),
        _holders((n, x.new) for n, x in material),
    )
    changed = [*(old[n] for n in olds), *(new[n] for n in news)]
    readers: dict[str, Callable[[Sequence[Sentence], Encode], Reading]] = {
        SELL: _selling,
        **{x.value: partial(_recipient, x) for x in (Recipient.MARKETERS, Recipient.ADVERTISERS)},
        **{name: partial(_practice, x) for name, x in shipped_practices().items()},
    }
    shifts = []
    for name, read in readers.items():
        if not changed or not read(changed, encode).grounds:
            continue
        was, now = read(old, encode), read(new, encode)
        behind = [news[n] for n in now.grounds if n in news]
        behind += [olds[n] for n in was.grounds if n in olds]
        if behind and (was.stand.answer, was.gravity) != (now.stand.answer, now.gravity):
            effect = (Effect.NEUTRAL, Effect.WORSE, Effect.BETTER)[
                np.sign(now.gravity - was.gravity)
            ]
            shifts.append(Shift(name, was.quoting(old), now.quoting(new), effect, behind[0]))
    return sorted(shifts, key=_importance)


def _importance(shift: Shift) -> tuple[bool, int, int]:
    """Selling, then what got worse, the highest risk first. Only recipients have no risk."""
    gravest = -SEVERITY[shift.new.risk or Risk.HIGH]
    return shift.practice != SELL, list(Effect).index(shift.effect), gravest


def _holders(excerpts: Iterator[tuple[int, Excerpt | None]]) -> dict[int, int]:
    """The change that each sentence is part of."""
    return {n: change for change, excerpt in excerpts if excerpt for n in excerpt.numbers}


def _selling(sentences: Sequence[Sentence], encode: Encode) -> Reading:
    numbers = roles.candidates(sentences)
    chosen = [sentences[n] for n in numbers]
    found = roles.find_roles(chosen, encode([x.text for x in chosen]))
    decision = decide(Roles((numbers[x.sentence], x.label, x.probability) for x in found))
    grounds = sorted(decision.grounds, key=lambda n: -decision.grounds[n])
    stand = Stand(decision.verdict.value, doubted=bool(decision.doubts))
    return Reading(stand, VERDICTS.index(decision.verdict), grounds)


def _recipient(recipient: Recipient, sentences: Sequence[Sentence], encode: Encode) -> Reading:
    numbers = [n for n, x in enumerate(sentences) if disclosures.is_candidate(x)]
    chosen = [sentences[n] for n in numbers]
    least = SURE_OF_MARKETERS if recipient is Recipient.MARKETERS else 0
    grounds = [
        numbers[x.sentence]
        for x in disclosures.find_disclosures(chosen, encode([x.text for x in chosen]))
        if x.recipient is recipient and x.probability >= least and not x.with_consent
    ]
    answer = Answer.YES if grounds else Answer.NOT_STATED
    return Reading(Stand(answer.value), bool(grounds), grounds)


def _practice(practice: Practice, sentences: Sequence[Sentence], encode: Encode) -> Reading:
    numbers = stances.candidates(practice, sentences)
    vectors = encode([sentences[n].text for n in numbers])
    examples = [
        stances.example(practice, sentences[n], x) for n, x in zip(numbers, vectors, strict=True)
    ]
    model = shipped(stances.weights_name(practice))
    evidence = [
        Evidence(Passage(x.sentence, sentences[x.sentence], "", ()), x.label, x.probability)
        for x in stances.findings_of(practice, model, numbers, examples)
    ]
    found = answer_from(practice, evidence, np.zeros(len(sentences), np.float32))
    stand = Stand(found.answer.value, found.outcome.risk, found.outcome.says)
    return Reading(stand, SEVERITY[found.outcome.risk], [x.number for x in found.grounds])
