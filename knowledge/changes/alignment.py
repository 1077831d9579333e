"""Which sentences of one version became which of the other, through moves, splits and merges."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from rapidfuzz.distance import Indel

from knowledge.changes.words import keys_of, letters
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Floats

Encode = Callable[[Sequence[str]], Vectors]

THRESHOLD = 0.55  # of the blend of cosine and shared words
WORDS_WORTH = 0.4
IN_PLACE_WORTH = 0.15
PIECE = 0.5  # the share of its words that a sentence must bring to join a split or a merge
LONGEST_EXCERPT = 1500  # characters
SHORT_CELL = 40
NOTHING = range(0)


@dataclass(frozen=True)
class Match:
    """Sentence numbers on each side; one side is empty for an addition or a removal.

    Matches with one `place` lie between the same two unchanged sentences.
    """

    old: range
    new: range
    place: int


@dataclass(frozen=True)
class Alignment:
    """`same` maps each old sentence that stayed, if only in another place, to its new number."""

    same: dict[int, int]
    matches: list[Match]


def setting_of(sentence: Sentence) -> tuple[str, str]:
    """What a list item or a cell completes: its lead-in or column, and its row's first cell."""
    if sentence.kind not in (Kind.ITEM, Kind.CELL):
        return "", ""
    label = sentence.row.text.partition(" | ")[0] if sentence.row else ""
    return sentence.lead_in, label


def align(old: Sequence[Sentence], new: Sequence[Sentence], encode: Encode) -> Alignment:
    """Encodes only sentences that differ, and none unless both versions have some."""
    before, after = _identities(old), _identities(new)
    same = _unchanged(before, after)
    kept = set(same.values())
    gone = [n for n in range(len(old)) if n not in same]
    come = [n for n in range(len(new)) if n not in kept]
    # A place is named by the new number of the unchanged sentence before it.
    old_places = list(accumulate(range(len(old)), lambda at, n: same.get(n, at), initial=-1))[1:]
    new_places = list(
        accumulate(range(len(new)), lambda at, n: n if n in kept else at, initial=-1)
    )[1:]
    pairs: list[tuple[int, int]] = []
    if gone and come:
        scores = _likeness([old[n] for n in gone], [new[n] for n in come], encode)
        in_place = np.equal.outer([old_places[n] for n in gone], [new_places[n] for n in come])
        pairs = [(gone[a], come[b]) for a, b in _best_pairs(scores + IN_PLACE_WORTH * in_place)]
    free_old, free_new = set(gone) - {a for a, _ in pairs}, set(come) - {b for _, b in pairs}
    matches = []
    for a, b in pairs:
        olds, news = range(a, a + 1), range(b, b + 1)
        news = _grown(news, new, free_new, keys_of(old[a].text))
        olds = _grown(olds, old, free_old, {x for n in news for x in keys_of(new[n].text)})
        matches.append(Match(olds, news, new_places[b]))
    # One copy more or less of a repeated sentence says nothing new.
    was, now = set(before), set(after)
    matches += [
        Match(range(n, n + 1), NOTHING, old_places[n])
        for n in sorted(free_old)
        if before[n] not in now
    ]
    matches += [
        Match(NOTHING, range(n, n + 1), new_places[n])
        for n in sorted(free_new)
        if after[n] not in was
    ]
    return Alignment(same, sorted(matches, key=lambda x: (x.place, x.new.start, x.old.start)))


Identity = tuple[str, tuple[str, ...]]


def _identities(sentences: Sequence[Sentence]) -> list[Identity]:
    return [(letters(x.text), tuple(map(letters, setting_of(x)))) for x in sentences]


def _unchanged(before: list[Identity], after: list[Identity]) -> dict[int, int]:
    """Equal sentences: in order, then moved, then under a lead-in that was itself reworded."""
    same = {
        block.a + n: block.b + n
        for block in Indel.opcodes(before, after).as_matching_blocks()
        for n in range(block.size)
    }
    lasting = ({x for _, x in before} & {x for _, x in after}) - {("", "")}
    views: tuple[Callable[[Identity], Hashable], ...] = (lambda x: x, lambda x: x[0])
    for view in views:
        waiting: dict[Hashable, list[int]] = defaultdict(list)
        for b in sorted(set(range(len(after))) - set(same.values())):
            waiting[view(after[b])].append(b)
        for a in sorted(set(range(len(before))) - same.keys()):
            for b in (equals := waiting[view(before[a])]):
                if before[a] == after[b] or not {before[a][1], after[b][1]} <= lasting:
                    same[a] = b
                    equals.remove(b)
                    break
    return same


def _likeness(old: list[Sentence], new: list[Sentence], encode: Encode) -> Floats:
    texts = [x.text for x in old + new]
    vectors = encode(texts)
    keys = [keys_of(text) for text in texts]
    shared = set().union(*keys[: len(old)]) & set().union(*keys[len(old) :])
    column = {key: n for n, key in enumerate(shared)}
    has = np.zeros((len(texts), len(column)), np.float32)
    for row, own in zip(has, keys, strict=True):
        row[[column[key] for key in own & shared]] = 1
    sizes = np.array([max(len(own), 1) for own in keys], np.float32)
    a, b = slice(len(old)), slice(len(old), None)
    dice = 2 * (has[a] @ has[b].T) / np.add.outer(sizes[a], sizes[b])
    scores = (1 - WORDS_WORTH) * (vectors[a] @ vectors[b].T) + WORDS_WORTH * dice
    # "No" is nothing like "Advertisers", but a short cell is known by its column and row.
    slots = [
        hash(setting_of(x)) if x.row and len(x.text) < SHORT_CELL else n
        for n, x in enumerate(old + new)
    ]
    scores += np.equal.outer(slots[a], slots[b])
    return np.asarray(scores, np.float32)


def _best_pairs(scores: Floats) -> list[tuple[int, int]]:
    """One to one, the likest first."""
    rows, columns = np.nonzero(scores >= THRESHOLD)
    pairs: dict[int, int] = {}
    taken = set()
    for at in np.argsort(-scores[rows, columns], kind="stable"):
        if (row := int(rows[at])) not in pairs and (column := int(columns[at])) not in taken:
            pairs[row] = column
            taken.add(column)
    return list(pairs.items())


def _grown(span: range, sentences: Sequence[Sentence], free: set[int], wanted: set[str]) -> range:
    """`span` with the neighbours that hold more of the `wanted` words. They leave `free`."""
    for n in (span.stop, span.start - 1):
        if n in free and (own := keys_of(sentences[n].text)):
            held = {key for at in span for key in keys_of(sentences[at].text)}
            wider = range(min(span.start, n), max(span.stop, n + 1))
            fits = sum(len(sentences[at].text) + 1 for at in wider) <= LONGEST_EXCERPT
            if fits and len(own & wanted - held) >= max(1, PIECE * len(own - held)):
                free.remove(n)
                return _grown(wider, sentences, free, wanted)
    return span
