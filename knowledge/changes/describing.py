"""From matched passages to changes: each categorised, judged in its surroundings, and ranked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from knowledge.analysis.categories import categorise
from knowledge.changes.alignment import Encode, Match
from knowledge.changes.judging import POSSIBLE, Sense, Side, judge, sides_of
from knowledge.changes.phrases import phrases_of
from knowledge.changes.results import Change, Effect, Excerpt, Reason
from knowledge.changes.substance import stated
from knowledge.changes.words import Sort, words_of
from knowledge.document.sentences import Sentence
from knowledge.taxonomy.categories import Category

NEARBY = 8  # matches
AROUND = 3  # sentences on each side, within a paragraph
RENAMED = 3  # changes
# The most important first.
EFFECTS = (Effect.WORSE, Effect.BETTER, Effect.NEUTRAL)
CATEGORIES = (
    Category.THIRD_PARTY,
    Category.FIRST_PARTY,
    Category.RETENTION,
    Category.CHOICE,
    Category.ACCESS,
)


def describe(
    old: Sequence[Sentence], new: Sequence[Sentence], matches: Sequence[Match], encode: Encode
) -> list[Change]:
    """The most important first, and otherwise in the new version's order."""
    pairs = [sides_of(_excerpt(old, x.old), _excerpt(new, x.new)) for x in matches]
    own = [(a.senses(a.own), b.senses(b.own)) for a, b in pairs]
    old_chances = stated(old, [n for x in matches for n in x.old], encode)
    new_chances = stated(new, [n for x in matches for n in x.new], encode)
    renamed = _renamed(pairs)
    changes = []
    for n, (match, (before, after)) in enumerate(zip(matches, pairs, strict=True)):
        beside = range(max(n - NEARBY, 0), min(n + NEARBY + 1, len(matches)))
        near = [own[at] for at in beside if at != n and matches[at].place == match.place]
        was = renamed.union(*(x[0] for x in near))
        now = renamed.union(*(x[1] for x in near))
        if before.own and after.own:  # a rewording may take its words from the whole paragraph
            was |= _senses(_paragraph(old, match.old))
            now |= _senses(_paragraph(new, match.new))
        chance = max([*(old_chances[x] for x in match.old), *(new_chances[x] for x in match.new)])
        sentences, span = (new, match.new) if match.new else (old, match.old)
        categories = _categories(sentences[span.start : span.stop], encode)
        if categories[0] == Category.OTHER and chance >= POSSIBLE:
            categories = _categories(_paragraph(sentences, span), encode)
        reason, effect = judge(before, after, (was, now), chance, categories[0])
        phrases = phrases_of(before), phrases_of(after)
        changes.append(
            Change(
                before.excerpt, after.excerpt, categories, *phrases, bool(reason), effect, reason
            )
        )
    return sorted(changes, key=_importance)


def _excerpt(sentences: Sequence[Sentence], span: range) -> Excerpt | None:
    return Excerpt(tuple(sentences[span.start : span.stop]), span.start) if span else None


def _paragraph(sentences: Sequence[Sentence], span: range) -> list[Sentence]:
    around = sentences[max(span.start - AROUND, 0) : span.stop + AROUND]
    return [x for x in around if x.segment == sentences[span.start].segment]


def _senses(sentences: Sequence[Sentence]) -> set[Sense]:
    return {(word.key, word.denied) for x in sentences for word in words_of(x.text)}


def _categories(sentences: Sequence[Sentence], encode: Encode) -> tuple[str, ...]:
    as_one = [replace(x, segment=0) for x in sentences]
    return categorise(as_one, encode([x.text for x in sentences]))[0]


def _renamed(pairs: Sequence[tuple[Side, Side]]) -> set[Sense]:
    """Plain words swapped in many places: a new name for the company, or a new defined term."""
    swaps = Counter(
        key
        for pair in pairs
        if all(side.own for side in pair)
        for key in {
            x.key for side in pair for x in side.own if x.sort is Sort.PLAIN and x.text[0].isupper()
        }
    )
    return {(key, x) for key, count in swaps.items() if count >= RENAMED for x in (True, False)}


def _importance(change: Change) -> tuple[bool, int, bool, int]:
    category = change.categories[0]
    return (
        not change.material,
        EFFECTS.index(change.effect),
        change.reason not in (Reason.NEGATION, Reason.NUMBER),
        CATEGORIES.index(category) if category in CATEGORIES else len(CATEGORIES),
    )
