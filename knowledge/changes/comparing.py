"""Compare two versions of one document."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knowledge.analysis import scope
from knowledge.analysis.categories import categorise
from knowledge.changes.alignment import Alignment, Encode, Match, align
from knowledge.changes.judging import Sense, Side, judge, sides_of
from knowledge.changes.phrases import phrases_of
from knowledge.changes.results import Change, Comparison, Effect, Excerpt, Reason, Switch
from knowledge.changes.shifts import find_shifts
from knowledge.changes.substance import in_setting, substance
from knowledge.changes.words import letters
from knowledge.document.screening import language_in, word_count
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import DIMENSIONS, Vectors
from knowledge.policy import AnalysedDocument
from knowledge.taxonomy.categories import Category

REWRITTEN = 0.6  # the share of both versions' words that is in changed sentences
FEWEST_REWRITTEN = 12  # changes; fewer can be read one by one
NEARBY = 8  # matches
# By what a change in it can cost the user.
CATEGORIES = (
    Category.THIRD_PARTY,
    Category.FIRST_PARTY,
    Category.RETENTION,
    Category.CHOICE,
    Category.ACCESS,
)


def compare(old: AnalysedDocument, new: AnalysedDocument) -> Comparison:
    """Needs no encoder. Both are judged afresh by today's models, from their text and vectors."""
    known = {
        sentence.text: vector
        for document in (old, new)
        for sentence, vector in zip(document.analysis.sentences, document.vectors, strict=True)
    }
    return compare_sentences(
        old.analysis.sentences, new.analysis.sentences, remembering(None, known), new.url
    )


def remembering(encode: Encode | None, known: dict[str, Vectors]) -> Encode:
    """Calls `encode` only for texts that are not yet `known`."""

    def lookup(texts: Sequence[str]) -> Vectors:
        if encode and (missing := [x for x in dict.fromkeys(texts) if x not in known]):
            known.update(zip(missing, encode(missing), strict=True))
        return np.array([known[text] for text in texts], np.float32).reshape(-1, DIMENSIONS)

    return lookup


def compare_sentences(
    old: Sequence[Sentence], new: Sequence[Sentence], encode: Encode, url: str = ""
) -> Comparison:
    """Encodes each sentence that the result depends on once, and no other."""
    if language_in(old) != language_in(new):
        return Comparison(switch=Switch.LANGUAGE, url=url)
    encode = remembering(encode, {})
    alignment = align(old, new, encode)
    rewritten = _is_rewritten(old, new, alignment)
    if _region_switched(old, new, rewritten):
        return Comparison(switch=Switch.REGION, url=url)
    changes = sorted(_changes(old, new, alignment.matches, encode), key=_importance)
    shifts = find_shifts(old, new, changes, encode)
    # The changes behind the shifts come first, and take their direction.
    effects = {x.change: x.effect for x in reversed(shifts) if x.effect is not Effect.NEUTRAL}
    order = list(dict.fromkeys([*(x.change for x in shifts), *range(len(changes))]))
    return Comparison(
        any(change.material for change in changes),
        tuple(replace(changes[n], effect=effects.get(n, changes[n].effect)) for n in order),
        tuple(replace(x, change=order.index(x.change)) for x in shifts),
        rewritten,
        url=url,
    )


def _is_rewritten(old: Sequence[Sentence], new: Sequence[Sentence], found: Alignment) -> bool:
    kept = 2 * word_count([old[n] for n in found.same])
    changed = 1 - kept / max(word_count(old) + word_count(new), 1)
    return changed >= REWRITTEN and len(found.matches) >= FEWEST_REWRITTEN


def _region_switched(old: Sequence[Sentence], new: Sequence[Sentence], rewritten: bool) -> bool:
    """Naming a region where none was named is an edit, unless the rest is another text too."""
    was, now = (scope.region_of(scope.name_of("", x), x) for x in (old, new))
    if was and now:
        return set(was.split(", ")).isdisjoint(now.split(", "))
    return rewritten and was != now


def _changes(
    old: Sequence[Sentence], new: Sequence[Sentence], matches: Sequence[Match], encode: Encode
) -> list[Change]:
    pairs = [sides_of(_excerpt(old, x.old), _excerpt(new, x.new)) for x in matches]
    moving = [(a.senses(a.own), b.senses(b.own)) for a, b in pairs]
    headings = {letters(x.text) for x in (*old, *new) if x.kind is Kind.HEADING}
    changes = []
    for n, (match, (before, after)) in enumerate(zip(matches, pairs, strict=True)):
        beside = range(max(n - NEARBY, 0), min(n + NEARBY + 1, len(matches)))
        near = [moving[at] for at in beside if at != n and matches[at].place == match.place]
        gone: set[Sense] = set().union(*(x[0] for x in near))
        come: set[Sense] = set().union(*(x[1] for x in near))
        categories = _categories(after.excerpt or before.excerpt, encode)
        stated = max(_stated(side, headings) for side in (before, after))
        reason, effect = judge(before, after, (gone, come), stated, categories[0])
        removed, added = phrases_of(before, before.own), phrases_of(after, after.own)
        changes.append(
            Change(
                before.excerpt,
                after.excerpt,
                categories,
                removed,
                added,
                bool(reason),
                effect,
                reason,
            )
        )
    return changes


def _excerpt(sentences: Sequence[Sentence], span: range) -> Excerpt | None:
    return Excerpt(tuple(sentences[span.start : span.stop]), span.start) if span else None


def _categories(excerpt: Excerpt | None, encode: Encode) -> tuple[str, ...]:
    sentences = [replace(x, segment=0) for x in (excerpt.sentences if excerpt else ())]
    return categorise(sentences, encode([x.text for x in sentences]))[0]


def _stated(side: Side, headings: set[str]) -> float:
    """A heading states nothing, and nor does its line in a list of contents."""
    sentences = side.excerpt.sentences if side.excerpt else ()
    texts = [in_setting(x) for x in sentences if letters(x.text) not in headings]
    return float(substance(texts).max()) if texts else 0


def _importance(change: Change) -> tuple[object, ...]:
    category = change.categories[0]
    return (
        not change.material,
        list(Effect).index(change.effect) and 3 - list(Effect).index(change.effect),
        change.reason not in (Reason.NEGATION, Reason.NUMBER),
        CATEGORIES.index(category) if category in CATEGORIES else len(CATEGORIES),
    )
