"""Alshamsan and Chaudhry's method (sections 4.2 and 4.3): word bags, and quadgrams by PMI."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import log

from knowledge.models.tokens import tokens
from knowledge.taxonomy.risk import Risk
from lab import corpora

SIZE = 4
LEAST_COUNT = 2  # PMI overrates what it has seen once


class Flexgrams:
    """Rates sentences. `bags` gives each seed word's level, and `texts` its collection sets."""

    def __init__(self, bags: Mapping[str, Risk], texts: Iterable[str]) -> None:
        self._bags = bags
        lines = [tokens(text) for text in texts]
        words = Counter(word for line in lines for word in line)
        grams = Counter(
            tuple(line[at : at + SIZE]) for line in lines for at in range(len(line) - SIZE + 1)
        )
        all_words, all_grams = words.total(), grams.total()
        self._sets: dict[str, list[tuple[float, tuple[str, ...]]]] = defaultdict(list)
        for gram, count in grams.items():
            if count >= LEAST_COUNT:
                pmi = log(count / all_grams) - sum(log(words[x] / all_words) for x in gram)
                for seed in bags.keys() & gram:
                    self._sets[seed].append((pmi, gram))

    def rate(self, sentence: str) -> Risk:
        """Return the level of the seed with the best set in the sentence, or low (algorithm 1)."""
        words, best = tokens(sentence), (0.0, Risk.LOW)
        for seed in dict.fromkeys(words):
            for pmi, gram in self._sets.get(seed, ()):
                if pmi > best[0] and _with_gaps(gram, words):
                    best = pmi, self._bags[seed]
        return best[1]


def written_bags() -> dict[str, Risk]:
    rows = corpora.table("risk/bags.tsv")
    return {word: Risk(level) for level, words in rows for word in words.split()}


def _with_gaps(gram: Sequence[str], words: Sequence[str]) -> bool:
    rest = iter(words)
    return all(word in rest for word in gram)
