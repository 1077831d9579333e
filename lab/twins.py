"""The test for near twins, which keeps a text from being both trained on and scored.

Policies copy one another, and one company's policy serves many sites, so a split by name is not
enough.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

RUN_LENGTH = 5  # words
SHARED = 0.5  # of a text's runs


def find_twins(texts: Sequence[str], others: Iterable[str]) -> list[set[int]]:
    """Return, for each text, the positions in `others` of its near twins.

    A twin holds at least half of the text's runs of five words. A shorter text must be equal to
    it. Case and punctuation don't count.
    """
    runs = [_runs(text) for text in texts]
    texts_with_run = defaultdict(list)
    for number, own in enumerate(runs):
        for run in own:
            texts_with_run[run].append(number)
    twins: list[set[int]] = [set() for _ in texts]
    for position, other in enumerate(others):
        shared = Counter(n for run in _runs(other) for n in texts_with_run.get(run, ()))
        for number, count in shared.items():
            if count >= SHARED * len(runs[number]):
                twins[number].add(position)
    return twins


def unseen(texts: Sequence[str], trained_on: Iterable[str]) -> list[int]:
    """Return the positions of the texts that have no near twin in `trained_on`."""
    return [number for number, twins in enumerate(find_twins(texts, trained_on)) if not twins]


def _runs(text: str) -> set[str]:
    words = re.findall(r"[^\W_]+", text.casefold())
    starts = range(max(1, len(words) - RUN_LENGTH + 1))
    return {" ".join(words[start : start + RUN_LENGTH]) for start in starts} - {""}
