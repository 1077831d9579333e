"""What the multilingual models see of a sentence: its vector, its kinds of word and its stems.

Vectors and kinds mean the same in every language, so the models learn those from English labels
too. A model's *cues* are the kinds that it looks out for. They never keep a sentence from it.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from knowledge.document.sentences import Sentence
from knowledge.languages.detect import ENGLISH, language_of
from knowledge.languages.lexicon import Lexicon, Token
from knowledge.languages.pack import table
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example
from knowledge.models.tokens import ngrams, tokens
from knowledge.taxonomy.practice import shipped_practices

STEM, ENDING = 6, 6  # letters kept of each word; a German compound has its head at the end
WINDOW = 3  # words on each side of a cue
VECTOR_WEIGHT = 2.5  # against each bag of words
SHORTEST_QUOTED = 40  # characters; a shorter sentence's language can't be told


@dataclass(frozen=True)
class Parsed:
    """A sentence with its words, those of its lead-in and section, and what all models share."""

    sentence: Sentence
    is_english: bool
    own: list[Token]
    lead_in: list[Token]
    section: list[Token]
    stems: list[str]
    kinds: list[str]

    @property
    def whole(self) -> list[Token]:
        return self.lead_in + self.own

    def has(self, kinds: Collection[str]) -> bool:
        """Return whether it or its lead-in has a word of one of these kinds."""
        return _any_of(self.whole, kinds)


@cache
def lexicon(language: str) -> Lexicon:
    """Return a language's words, with each practice's cues as a kind of that name."""
    if language != ENGLISH:
        declared = table(language, "practices")
        return Lexicon(language, {name: declared[name]["cues"] for name in shipped_practices()})
    cues = {
        name: " ".join("_".join(tokens(cue)) + ("" if cue[-1] == " " else "*") for cue in x.cues)
        for name, x in shipped_practices().items()
    }
    return Lexicon(language, cues)


def parse(sentence: Sentence, language: str) -> Parsed:
    """Return a sentence of a document in `language`. It may be in English, as a US notice is."""
    if len(sentence.text) >= SHORTEST_QUOTED and language_of(sentence.text) == ENGLISH:
        language = ENGLISH
    own, lead_in, section = (
        lexicon(language).tokens(text)
        for text in (sentence.text, sentence.lead_in, sentence.section)
    )
    stems = ngrams([_marked(token, token.text[:STEM]) for token in own], 2)
    stems += [f"-{token.text[-ENDING:]}" for token in own if len(token.text) > STEM + 3]
    present = _general_kinds(lead_in + own)
    kinds = [*present, *(f"{a} {b}" for a, b in combinations(present, 2))]
    return Parsed(sentence, language == ENGLISH, own, lead_in, section, stems, kinds)


def example(parsed: Parsed, vector: Vectors, cues: Collection[str]) -> Example:
    """Return what a model with these cues sees. English words are left out, as it learns none."""
    places = [parsed.own, parsed.lead_in, parsed.section]
    flags = [*(_any_of(place, cues) for place in places), parsed.is_english]
    numbers = np.concatenate([VECTOR_WEIGHT * vector, np.array(flags, np.float32)])
    shared = [parsed.kinds, _around_cues(parsed, cues), _shape(parsed, cues)]
    if parsed.is_english:
        return Example(shared, numbers)
    context = [token.text[:STEM] for token in parsed.lead_in]
    context += [f"§{token.text[:STEM]}" for token in parsed.section]
    return Example([*shared, parsed.stems, _near_cues(parsed.whole, cues), context], numbers)


def segment_example(parsed: Sequence[Parsed], vectors: Vectors) -> Example:
    """Return what the model of categories sees of a segment. It learns from English alone."""
    kinds = [kind for sentence in parsed for token in sentence.whole for kind in token.kinds]
    total = vectors.sum(axis=0)
    return Example([kinds], total / (np.linalg.norm(total) or 1))


def _any_of(words: Sequence[Token], kinds: Collection[str]) -> bool:
    return any(not token.kinds.isdisjoint(kinds) for token in words)


def _marked(token: Token, name: str) -> str:
    return f"¬{name}" if token.denied else name


def _general_kinds(words: Sequence[Token]) -> list[str]:
    """Return the kinds of words.toml among the words. The practices' own are in lower case."""
    return sorted({_marked(x, kind) for x in words for kind in x.kinds if kind.isupper()})


def _around_cues(parsed: Parsed, cues: Collection[str]) -> list[str]:
    """Return each cue with the kinds in its own clause, and with those in the rest."""
    found: set[str] = set()
    for part in (parsed.lead_in, parsed.own):
        uses = {(_marked(x, kind), x.clause) for x in part for kind in x.kinds if kind in cues}
        for use, clause in uses:
            beside = _general_kinds([token for token in part if token.clause == clause])
            found |= {use, *(f"{use} with {kind}" for kind in beside)}
            found |= {f"{use} with {a} {b}" for a, b in combinations(beside, 2)}
            found |= {f"{use} near {kind}" for kind in _general_kinds(parsed.whole)}
    return sorted(found)


def _near_cues(words: Sequence[Token], cues: Collection[str]) -> list[str]:
    found = []
    for place, token in enumerate(words):
        if not token.kinds.isdisjoint(cues):
            near = words[max(place - WINDOW, 0) : place + WINDOW + 1]
            found += [_marked(token, token.text), *ngrams([x.text[:STEM] for x in near], 3)]
    return found


def _shape(parsed: Parsed, cues: Collection[str]) -> list[str]:
    sentence = parsed.sentence
    cued = [token for token in parsed.whole if not token.kinds.isdisjoint(cues)]
    denied = sorted({token.denied for token in cued})
    is_bare_no = len(parsed.own) < 4 and any(token.denied for token in parsed.own)
    subjects = {kind for x in parsed.whole for kind in x.kinds if kind in shipped_practices()}
    return [
        f"{sentence.kind} {min(len(parsed.own).bit_length(), 7)}",
        f"cue {_any_of(parsed.own, cues)}, lead-in {_any_of(parsed.lead_in, cues)}",
        f"ends {sentence.text[-1] if sentence.text[-1] in '.:?' else ''}",
        f"{min(len(cued), 3)} cues",
        f"denied {denied}",
        f"denied {denied}, any {any(token.denied for token in parsed.whole)}",
        f"bare no {is_bare_no}, denied {denied}",
        *(f"on {name}" for name in sorted(subjects)),
        *(f"under {kind}" for kind in sorted({x for t in parsed.section for x in t.kinds})),
    ]
