"""A question's exact words in a policy, through SQLite's FTS5."""

import sqlite3
import threading
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from knowledge.document.sentences import Sentence
from knowledge.models.linear import Floats
from knowledge.models.tokens import tokens

MOST_TERMS = 24  # each costs a query, and a message can be 4,000 characters long
SURROUNDINGS = 0.5  # what a word in the heading, lead-in or table row counts, beside the text's own
# Words that frame a question. A policy uses many of them rarely, so BM25 would prize them.
FRAMING = """
    a about after all also am an and any anyone anything app are as at be been being but by can
    company could d did do does doing else ever for from get gets go going got had happen happens
    has have he her here him his how i if im in into is it its just kind kinds know ll m many me
    mention mentioned mentions might mine much my myself no not of ok on or our please pls policy re
    really s said say says she should site so some someone something stuff t tell than that the
    their them then there these they thing things this those to type types u up ur us ve want was
    way we website were what whats when where whether which who whom why will with would yes you
    your yours
"""
IGNORED = frozenset(FRAMING.split())


@dataclass(frozen=True)
class Matches:
    """For each sentence: its BM25 score, and the share of the question's words that it has.

    Rare words weigh more in that share, and those that the policy never uses weigh most.
    """

    bm25: Floats
    coverage: Floats


class WordIndex:
    """In memory, since files and addresses from a chat are never stored. Safe between threads."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._size = len(sentences)
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._db.close)
        with self._db:
            self._db.execute(
                "create virtual table words using fts5"
                "(text, surroundings, content='', tokenize='porter unicode61')"
            )
            self._db.executemany(
                "insert into words (rowid, text, surroundings) values (?, ?, ?)",
                ((number, x.text, _surroundings(x)) for number, x in enumerate(sentences)),
            )

    def match(self, question: str) -> Matches:
        words = [x for x in tokens(question) if x.isalnum()]
        terms = [x for x in dict.fromkeys(words) if x not in IGNORED][:MOST_TERMS]
        phrases = [f"{a} {b}" for a, b in dict.fromkeys(pairwise(words)) if {a, b} <= set(terms)]
        bm25, covered = np.zeros((2, self._size), np.float32)
        total = 0.0
        for term in terms + phrases[:MOST_TERMS]:
            scores = self._scores(term)
            bm25[list(scores)] += list(scores.values())
            if term in terms:
                rarity = float(np.log((self._size + 1) / (len(scores) + 0.5)))
                covered[list(scores)] += rarity
                total += rarity
        return Matches(bm25, covered / (total or 1))

    def _scores(self, term: str) -> dict[int, float]:
        query = "select rowid, -bm25(words, 1, ?) from words where words match ?"
        with self._lock:
            # Quoted, so that FTS5 reads no term as its own syntax. A term holds no quotation mark.
            return dict(self._db.execute(query, [SURROUNDINGS, f'"{term}"']))


def _surroundings(sentence: Sentence) -> str:
    row = sentence.row.text.removesuffix(sentence.text) if sentence.row else ""
    return f"{sentence.section} {sentence.lead_in} {row}"
