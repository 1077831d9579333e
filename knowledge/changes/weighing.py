"""How likely it is that a change matters to someone who watches the policy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.changes.differences import Side, edits_between
from knowledge.changes.judging import conditions
from knowledge.changes.results import Effect, Reason
from knowledge.changes.words import Word, WordKind, listed, stem
from knowledge.document.sentences import Kind
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, Floats, LinearModel
from knowledge.taxonomy.categories import Category

MODEL = "materiality"
POSSIBLE = 0.2  # how surely a passage must state a practice for a PLAIN change in it to count
PLAIN = (Reason.NUMBER, Reason.NEGATION, Reason.COMMITMENT, Reason.CONTEXT)
IN_DIALOG = 0.3  # what is left of a chance beside a button: too little for an alert


@dataclass(frozen=True)
class ChangeFacts:
    """What is known of a change before it is weighed.

    `stated` is the probability that the passage states a practice, and `stated_nearby` the mean of
    that among the changes around it: a banner or a menu comes as several passages that state none.
    It is `in_dialog` if a button came or went with it, and `repeated` if the other version has its
    text elsewhere. A missing side's vector is 0.
    """

    old: Side
    new: Side
    old_vector: Vectors
    new_vector: Vectors
    categories: tuple[str, ...]
    reason: Reason
    effect: Effect
    stated: float
    stated_nearby: float
    in_dialog: bool
    repeated: bool

    @property
    def kind(self) -> Kind:
        excerpt = self.new.excerpt or self.old.excerpt
        assert excerpt
        return excerpt.sentences[0].kind

    @property
    def settled(self) -> float | None:
        """The chance that it matters, where a rule knows that and the model isn't asked."""
        if self.reason in PLAIN:
            # A cell such as "No" or "2 years" is too short to be known as a practice.
            terse = self.kind is Kind.CELL and self.reason in (Reason.NUMBER, Reason.NEGATION)
            return float(terse or self.stated >= POSSIBLE)
        if self.reason is Reason.TERMS and not (self.old.fresh or self.new.fresh):
            return 0
        if self.repeated and self.kind is Kind.PROSE:  # only cut into sentences in another way
            return 0
        return None if self.stated else 0


def example(change: ChangeFacts) -> Example:
    """Return what the model sees, which is the same whichever version came first.

    A whole passage and a rewording have weights of their own. The first is known mostly by what it
    says, and the second by the shape of the edit.
    """
    less, more = sorted(
        (change.old, change.new), key=lambda side: (len(side.fresh), len(side.words))
    )
    keys = [word.key for word in [*less.fresh, *more.fresh]]
    context = [word.key for word in more.context if word.kind is not WordKind.IDLE]
    if change.reason is Reason.STATEMENT:
        whole = _of_passage(change, more)
        return Example([keys, context, []], np.r_[whole, 0 * _of_edit(change, less, more)])
    edit = _of_edit(change, less, more)
    return Example([[], [], keys], np.r_[0 * _of_passage(change, more), edit])


def _of_passage(change: ChangeFacts, side: Side) -> Floats:
    stated = np.clip(change.stated, 0.05, 0.95)
    numbers = [
        1,
        np.log(stated / (1 - stated)) / 2,
        change.stated_nearby,
        change.repeated,
        min(len(side.fresh), 6) / 6,
        len(side.fresh) / max(len(side.own), 1),
        min(len({word.key for word in side.fresh if word.weighty}), 2) / 2,
        any(word.figure for word in side.fresh),
        any(stem(word.text) in listed("takings") for word in [*side.context, *side.words]),
        side.text.endswith(":"),
        side.text.endswith((".", ";")),
        bool(side.context),
        *(change.kind is kind for kind in Kind),
        *(change.categories[0] == category for category in Category),
        *(change.old_vector + change.new_vector),
    ]
    return np.array(numbers, np.float32)


def _of_edit(change: ChangeFacts, less: Side, more: Side) -> Floats:
    inserted = _insertions(more, less)
    weighty = [any(word.weighty for word in side.fresh) for side in (less, more)]
    names = [any(x.text[0].isupper() and x.start for x in side.fresh) for side in (less, more)]
    about_others = change.categories[0] == Category.THIRD_PARTY or change.kind is Kind.CELL
    numbers = [
        1,
        1 if change.kind is Kind.CELL else change.stated,
        change.kind is Kind.CELL,
        change.repeated,
        *np.log1p([len(less.fresh), len(more.fresh) - len(less.fresh), len(inserted)]),
        any(weighty),
        all(weighty),
        any(word.weighty for word in inserted),
        more.lists(inserted),
        more.lists(more.fresh) and not less.own,
        not less.own,
        all(names),
        any(names),
        all(names) and about_others,
        any(names) and about_others,
        conditions(more) != conditions(less),
        change.effect is not Effect.NEUTRAL,
        3 * (1 - change.old_vector @ change.new_vector),
    ]
    return np.array(numbers, np.float32)


def _insertions(side: Side, other: Side) -> list[Word]:
    """Return the side's fresh words that stand in place of nothing."""
    return [
        word
        for removed, added in edits_between(other.words, side.words)
        if all(word.kind is WordKind.IDLE for word in removed)
        for word in added
        if word in side.fresh
    ]


def weigh(changes: Sequence[ChangeFacts], model: LinearModel) -> list[float]:
    """Return the probability that each change matters."""
    if not changes:
        return []
    learnt = model.probabilities([example(change) for change in changes])[:, 0]
    chances = []
    for change, chance in zip(changes, learnt.tolist(), strict=True):
        chance = chance if change.settled is None else change.settled
        # A sale is told even if a banner came with it.
        sells = any(word.key == "sell" and not word.denied for word in change.new.fresh)
        chances.append(IN_DIALOG * chance if change.in_dialog and not sells else chance)
    return chances
