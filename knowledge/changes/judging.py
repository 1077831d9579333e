"""What two matched passages differ in, whether that matters, and to whose benefit.

A *gain* is a number that is positive if the user is better off, and negative if worse off.
"""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass

from rapidfuzz.distance import OSA, Indel

from knowledge.changes.alignment import context_of
from knowledge.changes.results import Effect, Excerpt, Reason
from knowledge.changes.words import Word, WordKind, letters, stem, verbs, words_of
from knowledge.document.sentences import Kind
from knowledge.taxonomy.categories import Category

# How surely a passage must state a practice for a change to count.
STATED = 0.5  # for one that came or went
POSSIBLE = 0.2  # for one whose figure, negation or weighty word changed
PLAIN_ENOUGH = 2  # new weighty words, with which a whole sentence need only be POSSIBLE
MORE_WORDS = 4  # of no weight by themselves, by which a sentence may grow and say the same
RESTATED = 0.6  # the share of a sentence's words that the other version must have nearby
ENTRY = 6  # words; a list item this short is taken for a name
OPENING = 3  # words that are not idle; a later negation is seldom the main clause's
FIRM, LOOSE = {"will", "shall", "must", "always"}, {"may", "might", "could", "can"}
JOINS_ON = re.compile(r"(?:[,;/(]|\b(?:and|or))\s*(?:(?:an?|the|to|y?our) )*$")
LIST_GOES_ON = re.compile(r"[,;/]| (?:and|or)\b")
# What more of a category means for the user: 1 is better, and -1 is worse.
BENEFIT: dict[str, int] = {
    Category.FIRST_PARTY: -1,
    Category.THIRD_PARTY: -1,
    Category.CHOICE: 1,
    Category.ACCESS: 1,
    Category.SECURITY: 1,
    Category.DO_NOT_TRACK: 1,
}
SIGNS = {WordKind.EXPOSURE: -1, WordKind.PROTECTION: 1}
RIGHT = "right"

Sense = tuple[str, bool]  # a word's key, and whether it is denied


@dataclass(frozen=True)
class Side:
    """One version's part in a match. `own` are the words that the other version lacks."""

    excerpt: Excerpt | None
    words: Sequence[Word]
    own: Sequence[Word]

    @property
    def text(self) -> str:
        return self.excerpt.text if self.excerpt else ""

    @property
    def context(self) -> list[Word]:
        """The words of the lead-in, column or row that the excerpt completes."""
        texts = context_of(self.excerpt.sentences[0]) if self.excerpt else ()
        return [word for text in texts for word in words_of(text)]

    @property
    def negations(self) -> int:
        return sum(word.kind is WordKind.NEGATION and word.text != "nor" for word in self.words)

    @property
    def polarity(self) -> int:
        """-1 if its main clause or its lead-in denies, 0 if only a later clause does, else 1."""
        words = [word for word in [*self.context, *self.words] if word.kind is not WordKind.IDLE]
        negated = [
            word.kind is WordKind.NEGATION and word.text.casefold() != "without" for word in words
        ]
        if any(word.key == RIGHT and not word.denied for word in words):
            return 1  # "the right not to be profiled" denies nothing
        verb = next((word for word in words if stem(word.text) in verbs()), None)
        if any(negated[:OPENING] + negated[-1:]) or (verb and verb.denied):
            return -1
        return 0 if any(negated) else 1

    def senses(self, words: Sequence[Word]) -> set[Sense]:
        """Return each word's key, and whether its sentence or its lead-in denies it."""
        under_denial = any(word.denied for word in self.context[-1:])
        return {(word.key, word.denied or under_denial) for word in words}


def sides_of(old: Excerpt | None, new: Excerpt | None) -> tuple[Side, Side]:
    """Return both sides of a match, ignoring respacing, fixed typos and words that only moved."""
    old_words, new_words = (words_of(excerpt.text if excerpt else "") for excerpt in (old, new))
    removed: list[Word] = []
    added: list[Word] = []
    for before, after in _edits(old_words, new_words):
        if _spelling(before) != _spelling(after):
            removed += (
                word for word in before if not any(_is_typo(word, other) for other in after)
            )
            added += (word for word in after if not any(_is_typo(other, word) for other in before))
    return (
        Side(old, old_words, _missing_from(new_words, removed)),
        Side(new, new_words, _missing_from(old_words, added)),
    )


def _spelling(words: Sequence[Word]) -> str:
    return letters("".join(word.text for word in words))


def _missing_from(others: Sequence[Word], words: Sequence[Word]) -> list[Word]:
    keys = {other.key for other in others}
    return [word for word in words if word.key not in keys and word.kind is not WordKind.IDLE]


def judge(
    old: Side,
    new: Side,
    old_nearby: Set[Sense],
    new_nearby: Set[Sense],
    chance: float,
    category: str,
) -> tuple[Reason | None, Effect]:
    """Return why a change is material, or None if it is not, and its effect on the user.

    `old_nearby` and `new_nearby` are what each version says beside this change: a word found there
    has only moved. `chance` is the probability that the passage states a practice.
    """
    removed = [word for word in old.own if not old.senses([word]) <= new_nearby]
    added = [word for word in new.own if not new.senses([word]) <= old_nearby]
    benefit = _benefit(new if new.excerpt else old, category)
    if not (old.excerpt and new.excerpt):
        side, words, sign = (new, added, 1) if new.excerpt else (old, removed, -1)
        if not _says_something(side, words, chance):
            return None, Effect.NEUTRAL
        return Reason.STATEMENT, _effect(sign * _passage_gain(side, benefit))
    figures = [word for word in removed if word.figure], [word for word in added if word.figure]
    # A cell such as "No" or "2 years" is too short for the model to know it as a practice.
    may_count = chance >= POSSIBLE or new.excerpt.sentences[0].kind is Kind.CELL
    if may_count and any(figures):
        return Reason.NUMBER, _effect(_figure_gain(*figures))
    if may_count and _negation_changed(old, new):
        return Reason.NEGATION, _effect(benefit * (old.negations - new.negations))
    if chance < POSSIBLE:
        return None, Effect.NEUTRAL
    if letters(old.text) == letters(new.text):
        return _judge_move(old, new, benefit)
    if firmer := _commitment_change(old, new):
        return Reason.COMMITMENT, _effect(firmer if _passage_gain(new, benefit or 1) > 0 else 0)
    if any(word.weighty for word in removed + added):
        return Reason.TERMS, _effect(_words_gain(new, added) - _words_gain(old, removed))
    grown = _says_more(new, added, removed) - _says_more(old, removed, added)
    swapped = _has_name(old, removed) and _has_name(new, added) and _is_about_others(new, category)
    if (grown or swapped) and chance >= STATED:
        return Reason.TERMS, _effect(grown * _passage_gain(new, benefit))
    return None, Effect.NEUTRAL


def _edits(old: Sequence[Word], new: Sequence[Word]) -> list[tuple[Sequence[Word], Sequence[Word]]]:
    """Return the old and the new words of each stretch that differs."""
    old_keys, new_keys = [word.key for word in old], [word.key for word in new]
    edits, old_end, new_end = [], 0, 0
    for block in Indel.opcodes(old_keys, new_keys).as_matching_blocks():
        edits.append((old[old_end : block.a], new[new_end : block.b]))
        old_end, new_end = block.a + block.size, block.b + block.size
    return edits


def _is_typo(one: Word, other: Word) -> bool:
    """Return whether one word is a typo of the other.

    A typo keeps a word's first letter or its length, so "unidentifiable" is none.
    """
    a, b = one.text.casefold(), other.text.casefold()
    if WordKind.PLAIN not in (one.kind, other.kind) or one.figure or other.figure:
        return False
    near = OSA.distance(a, b) <= (2 if min(len(a), len(b)) > 6 else 1)
    return near and (a[0] == b[0] or abs(len(a) - len(b)) < 2)


def _says_something(side: Side, fresh: Sequence[Word], chance: float) -> bool:
    """Return whether an added or removed passage states a practice that is not said nearby."""
    restated = len(fresh) <= (1 - RESTATED) * len(side.own)
    weighty = {word.key for word in fresh if word.weighty or word.figure}
    if len(weighty) >= PLAIN_ENOUGH and side.text.endswith("."):
        return chance >= POSSIBLE
    return chance >= STATED and (bool(weighty) or not restated)


def _negation_changed(old: Side, new: Side) -> bool:
    """Return whether an odd number of negations came or went, over words that both sides have."""
    was, now = (
        {
            (word.key, word.denied)
            for word in side.words
            if word.kind not in (WordKind.IDLE, WordKind.NEGATION)
        }
        for side in (old, new)
    )
    flipped = any((key, not denied) in now for key, denied in was - now)
    return (old.negations - new.negations) % 2 == 1 and (flipped or not was or not now)


def _judge_move(old: Side, new: Side, benefit: int) -> tuple[Reason | None, Effect]:
    """Judge the same item or cell under another lead-in: it counts if that says something else."""
    was, now = (
        {word.key for word in side.context if word.kind is not WordKind.IDLE} for side in (old, new)
    )
    if was == now:
        return None, Effect.NEUTRAL
    return Reason.CONTEXT, _effect(_passage_gain(new, benefit) - _passage_gain(old, benefit))


def _commitment_change(old: Side, new: Side) -> int:
    """Return 1 if a "may" became a "will", -1 for the reverse, and otherwise 0."""
    for removed, added in _edits(old.words, new.words):
        was, now = ({word.text.casefold() for word in words} for words in (removed, added))
        firmer, looser = bool(was & LOOSE and now & FIRM), bool(was & FIRM and now & LOOSE)
        if firmer != looser:
            return 1 if firmer else -1
    return 0


def _says_more(side: Side, fresh: Sequence[Word], others: Sequence[Word]) -> bool:
    """Return whether the side has a clause, name or listed thing with no match in the other."""
    if len(fresh) - len(others) >= max(MORE_WORDS, len(others)):
        return True
    return not others and any(
        JOINS_ON.search(side.text[max(first.start - 20, 0) : first.start])
        or LIST_GOES_ON.match(side.text, last.end)
        for first, last in runs(
            side.words, [word for word in fresh if not word.text.endswith("ly")]
        )
    )


def _has_name(side: Side, words: Sequence[Word]) -> bool:
    """Return whether any word is a name: it has a capital, and does not open a whole sentence."""
    return any(
        word.text[0].isupper() and (word.start or not side.text.endswith(".")) for word in words
    )


def _is_about_others(side: Side, category: str) -> bool:
    """Return whether a name here is likely a recipient's: in a sentence on sharing, or a list."""
    return category == Category.THIRD_PARTY or (bool(side.context) and len(side.words) <= ENTRY)


def runs(words: Sequence[Word], chosen: Sequence[Word]) -> list[tuple[Word, Word]]:
    """Return the first and last word of each stretch of `chosen`. Idle words don't break one."""
    wanted = set(chosen)
    found: list[tuple[Word, Word]] = []
    running = False
    for word in words:
        if word in wanted:
            found.append((found.pop()[0] if running else word, word))
        running = word in wanted or (running and word.kind is WordKind.IDLE)
    return found


def _benefit(side: Side, category: str) -> int:
    """Return 1 if the passage's subject serves the user, -1 if it exposes them, or else 0.

    A listed right serves them. Otherwise the category decides, then the lead-in's words, and then
    the passage's own.
    """
    leading, own = (
        sum(SIGNS.get(word.kind, 0) for word in words) for words in (side.context, side.words)
    )
    if any(word.key == RIGHT for word in side.context):
        return 1
    balance = BENEFIT.get(category) or leading or own
    return (balance > 0) - (balance < 0)


def _passage_gain(side: Side, benefit: int) -> int:
    """Return the user's gain from having this passage: denying a harm is a gain."""
    return side.polarity * benefit


def _words_gain(side: Side, words: Sequence[Word]) -> int:
    """Return the user's gain from these words: 1 for a protection and -1 for an exposure."""
    total = 0
    for word in words:
        [(_, denied)] = side.senses([word])
        total += SIGNS.get(word.kind, 0) * (-1 if denied else 1)
    return total


def _figure_gain(removed: Sequence[Word], added: Sequence[Word]) -> float:
    """Return the gain from a new figure: a longer period is worse, a higher age limit better."""
    if not (removed and added and removed[0].kind is added[0].kind):
        return 0
    return (float(added[0].key) - float(removed[0].key)) * (
        1 if added[0].kind is WordKind.AGE else -1
    )


def _effect(gain: float) -> Effect:
    if gain == 0:
        return Effect.NEUTRAL
    return Effect.BETTER if gain > 0 else Effect.WORSE
