"""From matched passages to changes: each categorised, judged in its surroundings, and ranked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from knowledge.analysis.categories import categorise
from knowledge.changes.alignment import Encode, Match
from knowledge.changes.differences import Sense, Side, edits_between, sides_of
from knowledge.changes.judging import judge
from knowledge.changes.phrases import phrases_of
from knowledge.changes.results import BY_IMPORTANCE, Change, Effect, Excerpt, Reason
from knowledge.changes.substance import is_button, practice_chances
from knowledge.changes.weighing import MODEL, POSSIBLE, ChangeFacts, weigh
from knowledge.changes.words import WordKind, letters, words_of
from knowledge.document.sentences import Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import shipped
from knowledge.taxonomy.categories import Category

SURE = 0.3  # the chance of mattering at which a change raises an alert
DOUBTFUL = 0.1  # and at which it is shown in one
NEARBY = 8  # matches on each side, to which a word may have moved
AROUND = 3  # sentences on each side, within a paragraph
RENAMED = 3  # a capitalised word swapped in so many changes is only a new name
# The most important first.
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
    """Return a Change for each match: the most important first, then in the new version's order.

    None is material unless one is sure to matter. Then the doubtful ones are too, since one more
    passage in an alert costs its reader less than one more alert.
    """
    found = facts_of(old, new, matches, encode)
    chances = weigh(found, shipped(MODEL))
    ranked = sorted(
        zip(found, chances, material_among(chances), strict=True), key=lambda x: _importance(*x)
    )
    return [
        Change(
            old=change.old.excerpt,
            new=change.new.excerpt,
            categories=change.categories,
            removed=phrases_of(change.old),
            added=phrases_of(change.new),
            material=material,
            effect=change.effect if material else Effect.NEUTRAL,
            reason=change.reason if material else None,
        )
        for change, _, material in ranked
    ]


def material_among(chances: Sequence[float]) -> list[bool]:
    """Return which of one update's changes are material, given the chance that each matters."""
    alerts = max(chances, default=0) >= SURE
    return [alerts and chance >= DOUBTFUL for chance in chances]


def facts_of(
    old: Sequence[Sentence], new: Sequence[Sentence], matches: Sequence[Match], encode: Encode
) -> list[ChangeFacts]:
    """Return what is known of each match, from its words and its surroundings."""
    old_chances = practice_chances(old, [n for match in matches for n in match.old], encode)
    new_chances = practice_chances(new, [n for match in matches for n in match.new], encode)
    stated = [
        max([old_chances[n] for n in match.old] + [new_chances[n] for n in match.new])
        for match in matches
    ]
    old_text, new_text = (
        letters(" ".join(sentence.text for sentence in version)) if matches else ""
        for version in (old, new)
    )
    buttons = [
        any(map(is_button, [*(old[n] for n in match.old), *(new[n] for n in match.new)]))
        for match in matches
    ]
    found = []
    for index, (before, after) in enumerate(_sides(old, new, matches)):
        match = matches[index]
        sentences, span = (new, match.new) if match.new else (old, match.old)
        categories = _categories(sentences[span.start : span.stop], encode)
        if categories[0] == Category.OTHER and stated[index] >= POSSIBLE:
            categories = _categories(_paragraph(sentences, span), encode)
        nearby = [index, *_neighbours(matches, index)]
        reason, effect = judge(before, after, categories[0])
        found.append(
            ChangeFacts(
                old=before,
                new=after,
                old_vector=_vector(before, encode),
                new_vector=_vector(after, encode),
                categories=categories,
                reason=reason,
                effect=effect,
                stated=stated[index],
                stated_nearby=fmean(stated[n] for n in nearby),
                in_dialog=any(buttons[n] for n in nearby),
                repeated=letters(before.text) in new_text and letters(after.text) in old_text,
            )
        )
    return found


def _sides(
    old: Sequence[Sentence], new: Sequence[Sentence], matches: Sequence[Match]
) -> Iterator[tuple[Side, Side]]:
    """Yield both sides of each match, with the words that neither moved nor were renamed."""
    pairs = [sides_of(_excerpt(old, match.old), _excerpt(new, match.new)) for match in matches]
    removed_senses = [before.senses(before.own) for before, _ in pairs]
    added_senses = [after.senses(after.own) for _, after in pairs]
    renamed = _renamed(pairs)
    for index, (match, (before, after)) in enumerate(zip(matches, pairs, strict=True)):
        neighbours = _neighbours(matches, index)
        old_nearby = renamed.union(*(removed_senses[other] for other in neighbours))
        new_nearby = renamed.union(*(added_senses[other] for other in neighbours))
        if before.own and after.own:  # a rewording may take its words from the whole paragraph
            old_nearby |= _senses(_paragraph(old, match.old))
            new_nearby |= _senses(_paragraph(new, match.new))
        yield _with_fresh(before, new_nearby), _with_fresh(after, old_nearby)


def _with_fresh(side: Side, nearby: set[Sense]) -> Side:
    return replace(side, fresh=[word for word in side.own if not side.senses([word]) <= nearby])


def _vector(side: Side, encode: Encode) -> Vectors:
    sentences = side.excerpt.sentences if side.excerpt else ()
    total = encode([sentence.text for sentence in sentences]).sum(axis=0)
    return np.asarray(total / (np.linalg.norm(total) or 1), np.float32)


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
    """Return the words swapped in many places: a new company name or defined word.

    A name that is only added, as to each row of a table of recipients, is not one of them.
    """
    swaps: Counter[str] = Counter()
    for before, after in pairs:
        for removed, added in edits_between(before.words, after.words):
            if removed and added and any(word.text[0].isupper() for word in [*removed, *added]):
                swaps.update({x.key for x in [*removed, *added] if x.kind is WordKind.PLAIN})
    frequent = [key for key, count in swaps.items() if count >= RENAMED]
    return {(key, denied) for key in frequent for denied in (True, False)}


def _importance(change: ChangeFacts, chance: float, material: bool) -> tuple[int, ...]:
    category = change.categories[0]
    return (
        not material,
        chance < SURE,
        BY_IMPORTANCE.index(change.effect),
        change.reason not in (Reason.NEGATION, Reason.NUMBER),
        CATEGORIES.index(category) if category in CATEGORIES else len(CATEGORIES),
    )
