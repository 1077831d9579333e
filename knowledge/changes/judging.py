"""What two matched passages differ in, whether that matters, and to whose benefit."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass

from rapidfuzz.distance import OSA, Indel

from knowledge.changes.alignment import setting_of
from knowledge.changes.results import Effect, Excerpt, Reason
from knowledge.changes.words import Sort, Word, letters, stem, verbs, words_of
from knowledge.document.sentences import Kind
from knowledge.taxonomy.categories import Category

# How surely a passage must state a practice for a change to count.
STATED = 0.5  # for one that came or went
POSSIBLE = 0.2  # for one whose figure, negation or weighty term changed
PLAIN_ENOUGH = 2  # new weighty terms, with which a whole sentence need only be POSSIBLE
MORE_WORDS = 4  # of no weight by themselves, by which a sentence may grow and say the same
RESTATED = 0.6  # the share of a sentence's words that the other version must have nearby
ENTRY = 6  # words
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
SIGNS = {Sort.EXPOSURE: -1, Sort.PROTECTION: 1}
RIGHT = "right"

Sense = tuple[str, bool]  # a word's key, and whether it is denied


@dataclass(frozen=True)
class Side:
    """One version's part in a match. `own` are the words that the other's lacks."""

    excerpt: Excerpt | None
    words: Sequence[Word]
    own: Sequence[Word]

    @property
    def text(self) -> str:
        return self.excerpt.text if self.excerpt else ""

    @property
    def setting(self) -> list[Word]:
        texts = setting_of(self.excerpt.sentences[0]) if self.excerpt else ()
        return [word for text in texts for word in words_of(text)]

    @property
    def negations(self) -> int:
        return sum(x.sort is Sort.NEGATION and x.text != "nor" for x in self.words)

    @property
    def polarity(self) -> int:
        """-1 if its main clause or its lead-in denies, 0 if only a later clause does, else 1."""
        words = [x for x in [*self.setting, *self.words] if x.sort is not Sort.IDLE]
        negated = [x.sort is Sort.NEGATION and x.text.casefold() != "without" for x in words]
        if any(x.key == RIGHT and not x.denied for x in words):
            return 1  # "the right not to be profiled" denies nothing
        verb = next((x for x in words if stem(x.text) in verbs()), None)
        if any(negated[:OPENING] + negated[-1:]) or (verb and verb.denied):
            return -1
        return 0 if any(negated) else 1

    def senses(self, words: Sequence[Word]) -> set[Sense]:
        under_denial = any(x.denied for x in self.setting[-1:])
        return {(x.key, x.denied or under_denial) for x in words}


def sides_of(old: Excerpt | None, new: Excerpt | None) -> tuple[Side, Side]:
    before, after = (words_of(x.text if x else "") for x in (old, new))
    gone: list[Word] = []
    come: list[Word] = []
    for a, b in _edits(before, after):
        if letters("".join(x.text for x in a)) != letters("".join(x.text for x in b)):
            gone += (x for x in a if not any(_misspelt(x, y) for y in b))
            come += (y for y in b if not any(_misspelt(x, y) for x in a))
    was, now = {x.key for x in before}, {x.key for x in after}
    return (
        Side(old, before, [x for x in gone if x.key not in now and x.sort is not Sort.IDLE]),
        Side(new, after, [x for x in come if x.key not in was and x.sort is not Sort.IDLE]),
    )


def judge(
    old: Side, new: Side, nearby: tuple[Set[Sense], Set[Sense]], stated: float, category: str
) -> tuple[Reason | None, Effect]:
    """`nearby` is what the changes beside this one removed and added: it may only have moved.

    `stated` is the probability that the passage states a practice.
    """
    gone = [x for x in old.own if not old.senses([x]) <= nearby[1]]
    come = [x for x in new.own if not new.senses([x]) <= nearby[0]]
    benefit = _benefit(new if new.excerpt else old, category)
    if not (old.excerpt and new.excerpt):
        side, words, sign = (new, come, 1) if new.excerpt else (old, gone, -1)
        if not _says_something(side, words, stated):
            return None, Effect.NEUTRAL
        return Reason.STATEMENT, _effect(sign * _worth(side, benefit))
    figures = [x for x in gone if x.figure], [x for x in come if x.figure]
    # A cell such as "No" or "2 years" is too short for the model to know it as a practice.
    counts = stated >= POSSIBLE or new.excerpt.sentences[0].kind is Kind.CELL
    if counts and any(figures):
        return Reason.NUMBER, _effect(_figure_worth(*figures))
    if counts and _negation_changed(old, new):
        return Reason.NEGATION, _effect(benefit * (old.negations - new.negations))
    if stated < POSSIBLE:
        return None, Effect.NEUTRAL
    if letters(old.text) == letters(new.text):
        return _moved(old, new, benefit)
    if firmer := _commitment(old, new):
        return Reason.COMMITMENT, _effect(firmer if _worth(new, benefit or 1) > 0 else 0)
    if any(x.weighty for x in gone + come):
        return Reason.TERMS, _effect(_weight(new, come) - _weight(old, gone))
    grown = _growth(new, come, gone) - _growth(old, gone, come)
    swapped = _names(old, gone) and _names(new, come) and _is_about_others(new, category)
    if (grown or swapped) and stated >= STATED:
        return Reason.TERMS, _effect(grown * _worth(new, benefit))
    return None, Effect.NEUTRAL


def _edits(old: Sequence[Word], new: Sequence[Word]) -> list[tuple[Sequence[Word], Sequence[Word]]]:
    """Each stretch that differs, on both sides."""
    blocks = Indel.opcodes([x.key for x in old], [x.key for x in new]).as_matching_blocks()
    ends = [(0, 0), *((x.a + x.size, x.b + x.size) for x in blocks)]
    return [(old[a : x.a], new[b : x.b]) for (a, b), x in zip(ends, blocks, strict=False)]


def _misspelt(one: Word, other: Word) -> bool:
    """A slip keeps a word's first letter or its length, so "unidentifiable" is none."""
    a, b = one.text.casefold(), other.text.casefold()
    if Sort.PLAIN not in (one.sort, other.sort) or one.figure or other.figure:
        return False
    near = OSA.distance(a, b) <= (2 if min(len(a), len(b)) > 6 else 1)
    return near and (a[0] == b[0] or abs(len(a) - len(b)) < 2)


def _says_something(side: Side, fresh: Sequence[Word], stated: float) -> bool:
    restated = len(fresh) <= (1 - RESTATED) * len(side.own)
    weighty = {x.key for x in fresh if x.weighty or x.figure}
    if len(weighty) >= PLAIN_ENOUGH and side.text.endswith("."):
        return stated >= POSSIBLE
    return stated >= STATED and (bool(weighty) or not restated)


def _negation_changed(old: Side, new: Side) -> bool:
    """An odd number came or went, and it governs something that both passages speak of."""
    was, now = (
        {(x.key, x.denied) for x in side.words if x.sort not in (Sort.IDLE, Sort.NEGATION)}
        for side in (old, new)
    )
    flipped = any((key, not denied) in now for key, denied in was - now)
    return (old.negations - new.negations) % 2 == 1 and (flipped or not was or not now)


def _moved(old: Side, new: Side, benefit: int) -> tuple[Reason | None, Effect]:
    """The same item or cell under another lead-in counts if that one says something else."""
    was, now = ({x.key for x in side.setting if x.sort is not Sort.IDLE} for side in (old, new))
    if was == now:
        return None, Effect.NEUTRAL
    return Reason.CONTEXT, _effect(_worth(new, benefit) - _worth(old, benefit))


def _commitment(old: Side, new: Side) -> int:
    """1 if a "may" became a "will", and -1 for the reverse. "May not" forbids, so it is firm."""
    for gone, come in _edits(old.words, new.words):
        was, now = ({x.text.casefold() for x in words} for words in (gone, come))
        if firmer := bool(was & LOOSE and now & FIRM) - bool(was & FIRM and now & LOOSE):
            return firmer
    return 0


def _growth(side: Side, fresh: Sequence[Word], others: Sequence[Word]) -> bool:
    """Whether it has a clause, a name or a listed thing that nothing in the other stands for."""
    if len(fresh) - len(others) >= max(MORE_WORDS, len(others)):
        return True
    return not others and any(
        JOINS_ON.search(side.text[max(first.start - 20, 0) : first.start])
        or LIST_GOES_ON.match(side.text, last.end)
        for first, last in runs(side.words, [x for x in fresh if not x.text.endswith("ly")])
    )


def _names(side: Side, words: Sequence[Word]) -> bool:
    """A capital makes a name, but for the one that opens a whole sentence."""
    return any(x.text[0].isupper() and (x.start or not side.text.endswith(".")) for x in words)


def _is_about_others(side: Side, category: str) -> bool:
    """Where a name is likely a recipient's: in a sentence on sharing, or as an entry in a list."""
    return category == Category.THIRD_PARTY or (bool(side.setting) and len(side.words) <= ENTRY)


def runs(words: Sequence[Word], chosen: Sequence[Word]) -> list[tuple[Word, Word]]:
    """The first and last word of each stretch of `chosen`, which idle words don't break."""
    wanted = set(chosen)
    found: list[tuple[Word, Word]] = []
    running = False
    for word in words:
        if word in wanted:
            found.append((found.pop()[0] if running else word, word))
        running = word in wanted or (running and word.sort is Sort.IDLE)
    return found


def _benefit(side: Side, category: str) -> int:
    """Whether what it speaks of serves the user: a listed right does; else by category or terms."""
    leading, own = (
        sum(SIGNS.get(x.sort, 0) for x in words) for words in (side.setting, side.words)
    )
    if any(x.key == RIGHT for x in side.setting):
        return 1
    found = BENEFIT.get(category) or leading or own
    return (found > 0) - (found < 0)


def _worth(side: Side, benefit: int) -> int:
    """What having this passage is worth to the user."""
    return side.polarity * benefit


def _weight(side: Side, words: Sequence[Word]) -> int:
    return sum(SIGNS.get(x.sort, 0) * (-1 if side.senses([x]).pop()[1] else 1) for x in words)


def _figure_worth(gone: Sequence[Word], come: Sequence[Word]) -> float:
    """A longer wait or keep is worse, and a higher age limit is better."""
    if not (gone and come and gone[0].sort is come[0].sort):
        return 0
    return (float(come[0].key) - float(gone[0].key)) * (1 if come[0].sort is Sort.AGE else -1)


def _effect(worth: float) -> Effect:
    return Effect.BETTER if worth > 0 else Effect.WORSE if worth < 0 else Effect.NEUTRAL
