"""Compare two versions of one document."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knowledge.analysis import scope
from knowledge.changes.alignment import Alignment, Encode, align
from knowledge.changes.describing import describe
from knowledge.changes.results import Comparison, Effect, Switch
from knowledge.changes.shifts import SELL, find_shifts
from knowledge.document.screening import language_in, word_count
from knowledge.document.sentences import Sentence
from knowledge.models.encoder import DIMENSIONS, Vectors
from knowledge.policy import AnalysedDocument

REWRITTEN = 0.6  # the share of both versions' words that is in changed sentences
FEWEST_REWRITTEN = 12  # changes; fewer can be read one by one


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
    changes = describe(old, new, alignment.matches, encode)
    shifts = find_shifts(old, new, changes, encode)
    # The changes behind the shifts come first. A shift tells a direction that the words didn't.
    effects = {
        x.change: x.effect
        for x in reversed(shifts)
        if x.practice == SELL or changes[x.change].effect is Effect.NEUTRAL
    }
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
