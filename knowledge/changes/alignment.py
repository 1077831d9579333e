"""Which sentences of one version became which of the other, through moves, splits and merges."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from knowledge.changes.words import keys_of, letters
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Floats

Encode = Callable[[Sequence[str]], Vectors]

THRESHOLD = 0.55  # the least similarity of a pair, which blends cosine and shared words
WORDS_WEIGHT = 0.4
SAME_GAP_BONUS = 0.15
PIECE = 0.5  # the share of its words that a sentence must bring to join a split or a merge
LONGEST_EXCERPT = 1500  # characters
SHORT_CELL = 40  # characters
NOTHING = range(0)


@dataclass(frozen=True)
class Match:
    """The numbers of the old sentences and of the new ones that they became.

    One side is empty for an addition or a removal. Matches with the same `gap` lie between the same
    two unchanged sentences.
    """

    old: range
    new: range
    gap: int


@dataclass(frozen=True)
class Alignment:
    """How two versions line up. `same` maps each unchanged sentence's old number to its new."""

    same: dict[int, int]
    matches: list[Match]


def context_of(sentence: Sentence) -> tuple[str, str]:
    """Return what a list item or cell completes: its lead-in or column, and its row's label."""
    if sentence.kind not in (Kind.ITEM, Kind.CELL):
        return "", ""
    label = sentence.row.text.partition(" | ")[0] if sentence.row else ""
    return sentence.lead_in, label


def align(old: Sequence[Sentence], new: Sequence[Sentence], encode: Encode) -> Alignment:
    """Return the sentences that stayed the same, and matches for those that changed.

    Only the sentences that differ are encoded, and none unless both versions have some.
    """
    old_identities, new_identities = _identities(old), _identities(new)
    same = _unchanged(old_identities, new_identities)
    kept = {number: number for number in same.values()}
    removed = [number for number in range(len(old)) if number not in same]
    added = [number for number in range(len(new)) if number not in kept]
    old_gaps, new_gaps = _gaps(len(old), same), _gaps(len(new), kept)

    pairs: list[tuple[int, int]] = []
    if removed and added:
        scores = _similarity(
            [old[number] for number in removed], [new[number] for number in added], encode
        )
        same_gap = np.equal.outer(
            [old_gaps[number] for number in removed], [new_gaps[number] for number in added]
        )
        best = _best_pairs(scores + SAME_GAP_BONUS * same_gap)
        pairs = [(removed[row], added[column]) for row, column in best]
    free_old = set(removed) - {old_number for old_number, _ in pairs}
    free_new = set(added) - {new_number for _, new_number in pairs}

    matches = []
    for old_number, new_number in pairs:
        new_span = _grown(_span(new_number), new, free_new, keys_of(old[old_number].text))
        new_keys = {key for number in new_span for key in keys_of(new[number].text)}
        old_span = _grown(_span(old_number), old, free_old, new_keys)
        matches.append(Match(old_span, new_span, new_gaps[new_number]))
    # One copy more or less of a repeated sentence says nothing new.
    in_both = set(old_identities) & set(new_identities)
    for number in sorted(free_old):
        if old_identities[number] not in in_both:
            matches.append(Match(_span(number), NOTHING, old_gaps[number]))
    for number in sorted(free_new):
        if new_identities[number] not in in_both:
            matches.append(Match(NOTHING, _span(number), new_gaps[number]))
    return Alignment(same, sorted(matches, key=lambda x: (x.gap, x.new.start, x.old.start)))


def _span(number: int) -> range:
    return range(number, number + 1)


def _gaps(count: int, new_numbers: dict[int, int]) -> list[int]:
    """Return each sentence's gap: the new number of the last unchanged sentence, or -1."""
    gaps, gap = [], -1
    for number in range(count):
        gap = new_numbers.get(number, gap)
        gaps.append(gap)
    return gaps


class Identity(NamedTuple):
    """What must be equal for a sentence to be unchanged: its letters, and its context's."""

    text: str
    context: tuple[str, ...]


def _identities(sentences: Sequence[Sentence]) -> list[Identity]:
    return [
        Identity(letters(sentence.text), tuple(map(letters, context_of(sentence))))
        for sentence in sentences
    ]


def _unchanged(old: list[Identity], new: list[Identity]) -> dict[int, int]:
    """Pair equal sentences: those in order, then the moved, then those under a reworded lead-in."""
    same = {
        block.a + offset: block.b + offset
        for block in Indel.opcodes(old, new).as_matching_blocks()
        for offset in range(block.size)
    }
    lasting = ({x.context for x in old} & {x.context for x in new}) - {("", "")}
    views: tuple[Callable[[Identity], Hashable], ...] = (lambda x: x, lambda x: x.text)
    for view in views:
        unpaired: dict[Hashable, list[int]] = defaultdict(list)
        for new_number in sorted(set(range(len(new))) - set(same.values())):
            unpaired[view(new[new_number])].append(new_number)
        for old_number in sorted(set(range(len(old))) - same.keys()):
            equals = unpaired[view(old[old_number])]
            for new_number in equals:
                before, after = old[old_number], new[new_number]
                if before == after or not {before.context, after.context} <= lasting:
                    same[old_number] = new_number
                    equals.remove(new_number)
                    break
    return same


def _similarity(old: list[Sentence], new: list[Sentence], encode: Encode) -> Floats:
    """Score each old sentence against each new one, by their vectors and their shared words."""
    texts = [sentence.text for sentence in old + new]
    vectors = encode(texts)
    keys = [keys_of(text) for text in texts]
    shared = set().union(*keys[: len(old)]) & set().union(*keys[len(old) :])
    column = {key: number for number, key in enumerate(shared)}
    has_key = np.zeros((len(texts), len(column)), np.float32)
    for row, own in zip(has_key, keys, strict=True):
        row[[column[key] for key in own & shared]] = 1
    sizes = np.array([max(len(own), 1) for own in keys], np.float32)
    olds, news = slice(len(old)), slice(len(old), None)
    dice = 2 * (has_key[olds] @ has_key[news].T) / np.add.outer(sizes[olds], sizes[news])
    scores = (1 - WORDS_WEIGHT) * (vectors[olds] @ vectors[news].T) + WORDS_WEIGHT * dice
    # "No" is nothing like "Advertisers", but a short cell is known by its column and row.
    slots = [
        hash(context_of(sentence)) if sentence.row and len(sentence.text) < SHORT_CELL else number
        for number, sentence in enumerate(old + new)
    ]
    scores += np.equal.outer(slots[olds], slots[news])
    return np.asarray(scores, np.float32)


def _best_pairs(scores: Floats) -> list[tuple[int, int]]:
    """Pair rows with columns, one to one, the highest score first."""
    rows, columns = np.nonzero(scores >= THRESHOLD)
    pairs: dict[int, int] = {}
    taken = set()
    for index in np.argsort(-scores[rows, columns], kind="stable"):
        row, column = int(rows[index]), int(columns[index])
        if row not in pairs and column not in taken:
            pairs[row] = column
            taken.add(column)
    return list(pairs.items())


def _grown(span: range, sentences: Sequence[Sentence], free: set[int], wanted: set[str]) -> range:
    """Return `span` with the neighbours that add `wanted` words, and take those out of `free`."""
    for neighbour in (span.stop, span.start - 1):
        if neighbour in free and (own := keys_of(sentences[neighbour].text)):
            held = {key for number in span for key in keys_of(sentences[number].text)}
            wider = range(min(span.start, neighbour), max(span.stop, neighbour + 1))
            fits = sum(len(sentences[number].text) + 1 for number in wider) <= LONGEST_EXCERPT
            if fits and len(own & wanted - held) >= max(1, PIECE * len(own - held)):
                free.remove(neighbour)
                return _grown(wider, sentences, free, wanted)
    return span
