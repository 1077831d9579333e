"""nli-deberta-v3-xsmall, tuned to say what a passage answers to a question, as int8 ONNX."""

import hashlib
import json
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from knowledge.decoding import without_surrogates
from knowledge.errors import SetupError, cause
from knowledge.models.encoder import THREADS
from knowledge.models.linear import WEIGHTS, Floats
from knowledge.models.session import open_session

FOLDER = WEIGHTS / "reader"
NETWORK, TOKENIZER, DIGESTS = "network.onnx", "tokenizer.json", "sha256.json"
NO, YES, SILENT = range(3)  # the base model's contradiction, entailment and neutral
START, SEPARATOR = 1, 2  # token ids
LONGEST_INPUT = 256  # tokens
LONGEST_QUESTION = 80  # tokens
LONGEST_WORD = 40  # characters; a longer one is an address or noise
NEGATION = re.compile(
    r"(?i)\b(no|not|never|neither|nor|none|cannot|without|except|unless|only"
    r"|\w+n['’]t|(do|does|did|is|are|wo|ca)nt)\b"
)
NEGATION_REACH = (0, 1, 2, -1, 3, 4, -2, 5)  # the words kept around one, most needed first


class CrossEncoder:
    """Scores passages against a question. Safe to share between threads."""

    def __init__(self, network: Path, tokenizer: Path, threads: int = THREADS) -> None:
        self.threads = threads
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._session = open_session(network)

    @classmethod
    def load(cls, folder: Path = FOLDER, threads: int | None = None) -> "CrossEncoder":
        """Return the model in `folder`. Raises SetupError if a file is missing or damaged."""
        try:
            intact = json.loads((folder / DIGESTS).read_bytes()) == digests(folder)
        except (OSError, ValueError):
            intact = False
        if not intact:
            raise SetupError(cause("models.damaged_weights", path=str(folder)))
        return cls(folder / NETWORK, folder / TOKENIZER, threads or THREADS)

    def scores(self, question: str, passages: Sequence[str]) -> Floats:
        """Return the log-probabilities of NO, YES and SILENT, with a row for each passage.

        To an open question, YES means that the passage answers it.
        """
        score = partial(self._score, question)
        if min(self.threads, len(passages)) > 1:
            with ThreadPoolExecutor(self.threads) as pool:
                rows = list(pool.map(score, passages))
        else:
            rows = [score(passage) for passage in passages]
        return np.array(rows, np.float32).reshape(-1, 3)

    def _score(self, question: str, passage: str) -> Floats:
        # Never batched: int8 scales are set for each batch, so a score would depend on its mates.
        ids = np.array([pair_ids(self._tokenizer, question, passage)], np.int64)
        logits: Floats = self._session.run(None, {"ids": ids})[0][0]
        return np.subtract(logits, np.logaddexp.reduce(logits))


def digests(folder: Path) -> dict[str, str]:
    found = {}
    for name in (NETWORK, TOKENIZER):
        with (folder / name).open("rb") as file:
            found[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def pair_ids(tokenizer: Tokenizer, question: str, passage: str) -> list[int]:
    """Return the model's input: the passage as the premise, and the question as the hypothesis."""
    asked = _ids(tokenizer, question, LONGEST_QUESTION)
    said = _ids(tokenizer, passage, LONGEST_INPUT - len(asked) - 3)
    return [START, *said, SEPARATOR, *asked, SEPARATOR]


def keeping_negations(words: Sequence[str], longest: int) -> list[str]:
    """Return at most `longest` words, in order: negations, the words near them, then both ends."""
    if len(words) <= longest:
        return list(words)
    negations = [place for place, word in enumerate(words) if NEGATION.search(word)]
    needed = [place + step for step in NEGATION_REACH for place in negations]
    from_ends = sorted(range(len(words)), key=lambda place: min(place, len(words) - 1 - place))
    places = [place for place in dict.fromkeys(needed + from_ends) if 0 <= place < len(words)]
    return [words[place] for place in sorted(places[:longest])]


def _ids(tokenizer: Tokenizer, text: str, longest: int) -> list[int]:
    words = [word[:LONGEST_WORD] for word in without_surrogates(text).split()]
    while len(ids := tokenizer.encode(" ".join(words), add_special_tokens=False).ids) > longest:
        words = keeping_negations(words, len(words) * longest // len(ids))
    return ids
