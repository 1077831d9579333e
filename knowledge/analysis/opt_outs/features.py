"""What the opt-out models see of a candidate."""

import re
from collections.abc import Sequence

import numpy as np

from knowledge.analysis.opt_outs.addresses import Address, identity
from knowledge.analysis.opt_outs.candidates import Candidate, introduction
from knowledge.document.sentences import Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example
from knowledge.models.terms import ngrams, tokens

SPELT_OUT = re.compile(r"(?:https?://|www\.)\S+")
# Named outright, since TF-IDF lets one word fade in a long sentence: the act, a means, a browser.
CUES = tuple(
    re.compile(cue)
    for cue in (r"opt.?out|unsubscr", r"http|www\.|@|\bhere\b|\blink|contact", "browser")
)
WORDS_BEFORE, WORDS_AFTER = 10, 5
LONGEST_ADDRESS = 90  # beyond this come ids and tracking codes
BAGS = 7  # for a link; a sentence with none has only the first three
FLAG = 0.5  # a yes-or-no feature's size, beside bags of unit length


def _words(text: str) -> list[str]:
    return tokens(SPELT_OUT.sub(" url ", text).replace("@", " mailbox "))


def sentence_example(text: str, vector: Vectors) -> Example:
    flags = np.array([bool(cue.search(text.lower())) for cue in CUES], np.float32)
    return Example([ngrams(_words(text), 2)], np.concatenate([vector, FLAG * flags]))


def example(
    candidate: Candidate, sentences: Sequence[Sentence], vector: Vectors, offer: float
) -> Example:
    """`offer` is the chance that the sentence, read alone, offers an opt-out."""
    number, address = candidate.number, candidate.address
    sentence = sentences[number]
    previous = sentences[number - 1].text if number else ""
    bags = [
        ngrams(_words(sentence.text), 2),
        ngrams(_words(introduction(sentences, number, address)), 2),
        [f"§{word}" for word in tokens(sentence.section)] + _words(previous),
    ]
    if address:
        bags += _link_bags(sentence.text, address, candidate.own)
    mail = (candidate.url or "").startswith("mailto:")
    act = [bool(CUES[0].search(" ".join(bag))) for bag in bags] + [False] * (BAGS - len(bags))
    flags = np.array([address is not None, candidate.own, mail, 2 * offer, *act], np.float32)
    return Example(bags, np.concatenate([vector, FLAG * flags]))


def _link_bags(text: str, address: Address, own: bool) -> list[list[str]]:
    before = _words(text[: address.start])[-WORDS_BEFORE:]
    after = _words(text[address.end :])[:WORDS_AFTER]
    place = identity(address.href)[:LONGEST_ADDRESS]
    parts = tokens(place) + ["#"] * ("#" in address.href)
    letters = "".join(parts)
    return [
        ngrams(_words(address.label), 2),
        [f"<{x}" for x in ngrams(before, 2)] + [f">{x}" for x in ngrams(after, 2)],
        # "Privacy" in the site's own address means something else than in a stranger's.
        [f"{own} {x}" for x in ngrams(parts, 2)],
        # Addresses run their words together: "gaoptout", "adsettings".
        [letters[start : start + 5] for start in range(len(letters) - 4)],
    ]
