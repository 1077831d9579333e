"""What the opt-out models see of a candidate."""

import re
from collections.abc import Sequence

import numpy as np

from knowledge.analysis.opt_outs.addresses import LinkSpan, addresses_in, url_key
from knowledge.analysis.opt_outs.candidates import (
    SECTION,
    OptOutCandidate,
    introduction,
    just_before,
    opener,
)
from knowledge.document.sentences import Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, Floats
from knowledge.models.tokens import ngrams, tokens

SPELT_OUT = re.compile(r"(?:https?://|www\.)\S+")
# Named outright, since TF-IDF lets one word fade in a long sentence: the act, a means, a browser.
CUES = tuple(
    re.compile(cue)
    for cue in (r"opt.?out|unsubscr", r"http|www\.|@|\bhere\b|\blink|contact", "browser")
)
# A choice pairs an act with a purpose, which no sum of single words can see.
ACTS = (
    r"opt(?:ing)?.?out|unsubscr|do.?not.?sell",
    r"\b(?:stop|disabl|block|reject|refus|declin|prevent|limit|withdraw|object|off\b|no longer"
    r"|(?:not|don.t) (?:to|want|wish))",
    r"choice|preference|setting|control|manag|adjust",
)
TOPICS = (
    r"market|promot|newsletter|communications|e-?mails|notifications|mailing|offers",
    r"\bads?\b|adverti|targeted|\bsale|\bsell|analytics|measurement",
    r"cookie|tracking",
    r"access|delet|eras|correct|appeal|question|complain|arbitra|visib",  # other rights
    r"polic|notice|statement|practices|principles|terms|\blaw",  # reading matter
)
THEMES = tuple(map(re.compile, ACTS + TOPICS))
# What an address or its text says that it is: a way to stop, settings, reading matter, a contact.
KINDS = tuple(
    re.compile(kind)
    for kind in (
        r"opt.?(?:ing.)?out|unsubscr|do.?not.?s|disabl|\boff\b|remov|\bstop",
        r"choice|preference|setting|control|manag",
        r"polic|notice|statement|terms|legal|principles|privacy$",
        r"help|support|faq|learn|\bkb\b",
        r"contact|mailto|form\b|request",
    )
)
CLAUSE_END = re.compile(r"[;:]|,? (?:and|but|or) (?=(?:to|you|we|for|if|how|opt\w*)\b)")
REFERS_BACK = re.compile(
    r"\b(?:do so|do this|such an? |(?:this|these|those|that) (?:right|choice))"
)
CROWD = 5  # so many links in one sentence are usually a list of names
OFTEN = 4  # an address that is linked so often usually explains a word
WORDS_BEFORE, WORDS_AFTER = 10, 5
LONGEST_ADDRESS = 90  # beyond this come ids and tracking codes
BAGS = 7  # that have themes; a sentence with no link has only the first three
ROLE_FLAGS = 77  # the length of what `_role` returns
FLAG_WEIGHT = 0.5  # a yes-or-no feature's size, beside bags of unit length
THEME_WEIGHT = 0.3  # smaller, because there are many of them


def _words(text: str) -> list[str]:
    return tokens(SPELT_OUT.sub(" url ", text).replace("@", " mailbox "))


def sentence_example(text: str, vector: Vectors) -> Example:
    """Return what the first model sees: a sentence alone, without its links or neighbours."""
    flags = _flags(CUES, text.lower())
    return Example([ngrams(_words(text), 2)], np.concatenate([vector, FLAG_WEIGHT * flags]))


def example(
    candidate: OptOutCandidate, sentences: Sequence[Sentence], vectors: Vectors, offer: float
) -> Example:
    """Return what the deciding models see of a candidate.

    `offer` is the first model's chance that the sentence, taken alone, offers an opt-out.
    """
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
    links = len(addresses_in(sentence)) if address else 0
    flags = np.array([links > 0, links > 1, links >= CROWD, candidate.own, mail, 2 * offer])
    # "For more information, see here" means whatever the sentence before it means.
    vector = vectors[number] + vectors[opener(sentences, number, address)]
    numbers = [
        vector / np.linalg.norm(vector),
        FLAG_WEIGHT * flags,
        THEME_WEIGHT * _themes(bags),
    ]
    role = np.zeros(ROLE_FLAGS, np.float32)
    if address:
        clause = _clause(sentence.text, address)
        bags.append(ngrams(_words(clause), 2))
        role = _role(candidate, address, sentences, clause)
    numbers.append(THEME_WEIGHT * role)
    return Example(bags, np.concatenate(numbers, dtype=np.float32))


def _clause(text: str, address: LinkSpan) -> str:
    """Return the words around a link, as far as the next clause on either side."""
    before = CLAUSE_END.split(text[: address.start].rstrip(": "))[-1]
    return f"{before} {address.label} {CLAUSE_END.split(text[address.end :])[0]}".lower()


def _role(
    candidate: OptOutCandidate, address: LinkSpan, sentences: Sequence[Sentence], clause: str
) -> Floats:
    """Flag what the link is, beside where the words of stopping stand and what other links are."""
    sentence = sentences[candidate.number]
    text = sentence.text.lower()
    named, located = _flags(KINDS, address.label.lower()), _flags(KINDS, url_key(address.href))
    kinds = np.maximum(named, located)
    others = [x for x in addresses_in(sentence) if x != address]
    rivals = _flags(KINDS[:2], " ".join(f"{x.label} {x.href}" for x in others).lower())
    earlier = f"{sentence.lead_in} {just_before(sentences, candidate.number)}".lower()
    before, after = _words(text[: address.start]), _words(text[address.end :])
    parts = (clause, " ".join(before), " ".join(after), earlier)
    stops = np.array([_flags(THEMES[:2], part).max() for part in parts])
    in_clause = _flags(THEMES, " ".join(_words(clause)))
    acts, topics = np.split(in_clause, [len(ACTS)])
    inherited = _flags(THEMES, earlier) * bool(REFERS_BACK.search(text))
    points_within = bool(SECTION.search(" ".join([*before[-3:], address.label, *after[:3]])))
    return np.concatenate(
        [
            [points_within, candidate.mentions >= OFTEN and not kinds[:2].any()],
            named,
            located,
            rivals * (1 - kinds[:2].max()),
            stops,
            np.outer(stops, [*kinds, not kinds.any(), candidate.own]).ravel(),
            in_clause,
            np.outer(acts, topics).ravel(),
            inherited,
        ],
        dtype=np.float32,
    )


def _flags(patterns: Sequence[re.Pattern[str]], text: str) -> Floats:
    return np.array([bool(pattern.search(text)) for pattern in patterns], np.float32)


def _themes(bags: list[list[str]]) -> Floats:
    """Flag the themes of each bag, then each pair of act and topic in the sentence or lead-in."""
    found = np.zeros((BAGS, len(THEMES)), np.float32)
    for row, text in enumerate(map(" ".join, bags)):
        found[row] = _flags(THEMES, text)
    acts, topics = np.split(found[:2].max(0), [len(ACTS)])
    return np.append(found, np.outer(acts, topics))


def _link_bags(text: str, address: LinkSpan, own: bool) -> list[list[str]]:
    before = _words(text[: address.start])[-WORDS_BEFORE:]
    after = _words(text[address.end :])[:WORDS_AFTER]
    parts = tokens(url_key(address.href)[:LONGEST_ADDRESS])
    if "#" in address.href:
        parts.append("#")
    letters = "".join(parts)
    return [
        ngrams(_words(address.label), 2),
        [f"<{gram}" for gram in ngrams(before, 2)] + [f">{gram}" for gram in ngrams(after, 2)],
        # "Privacy" in the site's own address means something else than in a stranger's.
        [f"{own} {gram}" for gram in ngrams(parts, 2)],
        # Addresses run their words together: "gaoptout", "adsettings".
        [letters[start : start + 5] for start in range(len(letters) - 4)],
    ]
