"""From matched passages to changes: each categorised, judged in its surroundings, and ranked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from knowledge.analysis.categories import categorise
from knowledge.changes.alignment import Encode, Match
from knowledge.changes.judging import POSSIBLE, Sense, Side, judge, sides_of
from knowledge.changes.phrases import phrases_of
from knowledge.changes.results import Change, Effect, Excerpt, Reason
from knowledge.changes.substance import practice_chances
from knowledge.changes.words import WordKind, words_of
from knowledge.document.sentences import Sentence
from knowledge.taxonomy.categories import Category

NEARBY = 8  # matches on each side, to which a word may have moved
AROUND = 3  # sentences on each side, within a paragraph
RENAMED = 3  # a capitalised word swapped in so many changes is only a new name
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
    """Return a Change for each match: the most important first, then in the new version's order."""
    pairs = [sides_of(_excerpt(old, match.old), _excerpt(new, match.new)) for match in matches]
    removed_senses = [before.senses(before.own) for before, _ in pairs]
    added_senses = [after.senses(after.own) for _, after in pairs]
    old_chances = practice_chances(
        old, [number for match in matches for number in match.old], encode
    )
    new_chances = practice_chances(
        new, [number for match in matches for number in match.new], encode
    )
    renamed = _renamed(pairs)
    changes = []
    for index, (match, (before, after)) in enumerate(zip(matches, pairs, strict=True)):
        neighbours = _neighbours(matches, index)
        old_nearby = renamed.union(*(removed_senses[other] for other in neighbours))
        new_nearby = renamed.union(*(added_senses[other] for other in neighbours))
        if before.own and after.own:  # a rewording may take its words from the whole paragraph
            old_nearby |= _senses(_paragraph(old, match.old))
            new_nearby |= _senses(_paragraph(new, match.new))
        chance = max(
            [old_chances[number] for number in match.old]
            + [new_chances[number] for number in match.new]
        )
        sentences, span = (new, match.new) if match.new else (old, match.old)
        categories = _categories(sentences[span.start : span.stop], encode)
        if categories[0] == Category.OTHER and chance >= POSSIBLE:
            categories = _categories(_paragraph(sentences, span), encode)
        reason, effect = judge(before, after, old_nearby, new_nearby, chance, categories[0])
        changes.append(
            Change(
                old=before.excerpt,
                new=after.excerpt,
                categories=categories,
                removed=phrases_of(before),
                added=phrases_of(after),
                material=reason is not None,
                effect=effect,
                reason=reason,
            )
        )
    return sorted(changes, key=_importance)


def _neighbours(matches: Sequence[Match], index: int) -> list[int]:
    """Return the other matches near this one, with no unchanged sentence between."""
    near = range(max(index - NEARBY, 0), min(index + NEARBY + 1, len(matches)))
    return [other for other in near if other != index and matches[other].gap == matches[index].gap]


def _excerpt(sentences: Sequence[Sentence], span: range) -> Excerpt | None:
    return Excerpt(tuple(sentences[span.start : span.stop]), span.start) if span else None


def _paragraph(sentences: Sequence[Sentence], span: range) -> list[Sentence]:
    around = sentences[max(span.start - AROUND, 0) : span.stop + AROUND]
    return [x for x in around if x.segment == sentences[span.start].segment]


def _senses(sentences: Sequence[Sentence]) -> set[Sense]:
    return {(word.key, word.denied) for sentence in sentences for word in words_of(sentence.text)}


def _categories(sentences: Sequence[Sentence], encode: Encode) -> tuple[str, ...]:
    as_one = [replace(sentence, segment=0) for sentence in sentences]
    return categorise(as_one, encode([sentence.text for sentence in sentences]))[0]


def _renamed(pairs: Sequence[tuple[Side, Side]]) -> set[Sense]:
    """Return the capitalised words swapped in many places: a new company name or defined word."""
    swaps: Counter[str] = Counter()
    for before, after in pairs:
        if before.own and after.own:
            plain = [word for word in [*before.own, *after.own] if word.kind is WordKind.PLAIN]
            swaps.update({word.key for word in plain if word.text[0].isupper()})
    frequent = [key for key, count in swaps.items() if count >= RENAMED]
    return {(key, denied) for key in frequent for denied in (True, False)}


def _importance(change: Change) -> tuple[bool, int, bool, int]:
    category = change.categories[0]
    return (
        not change.material,
        EFFECTS.index(change.effect),
        change.reason not in (Reason.NEGATION, Reason.NUMBER),
        CATEGORIES.index(category) if category in CATEGORIES else len(CATEGORIES),
    )
