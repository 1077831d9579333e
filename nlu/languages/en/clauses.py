"""Finds the part of a message that asks, shortens a long one, and splits one that asks twice."""

import re
from itertools import pairwise

from knowledge.models.tokens import NEGATIONS, tokens
from nlu.languages.phrases import patterns

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_ENDS = 20  # words kept at each end of a sentence that is too long
_AROUND_A_NEGATION = range(-2, 5)  # words


def asks(text: str) -> bool:
    """Return whether the text is worded as a question, with or without its question mark."""
    return "?" in text or bool(patterns("clauses")["asking"].search(text))


def asking_part(text: str) -> str:
    """Return the sentences that ask something, or the whole text if none does."""
    return " ".join(filter(asks, _SENTENCE_END.split(text))) or text


def shortened(text: str, most: int, name: str) -> str:
    """Return at most `most` characters: the sentences that ask, and the background that fits.

    Of the background, a sentence with `name` in it comes first, then the nearest to the question.
    """
    if len(text) <= most:
        return " ".join(text.split())
    sentences = list(dict.fromkeys(" ".join(x.split()) for x in _SENTENCE_END.split(text.strip())))

    def importance(at: int) -> tuple[bool, bool, bool, int]:
        return "?" in sentences[at], asks(sentences[at]), name in sentences[at], at

    main = max(range(len(sentences)), key=importance)
    kept = {main: _cut(sentences[main], most)}
    others = sorted(range(len(sentences)), key=lambda at: abs(at - main))
    for at in sorted(others, key=lambda at: importance(at)[:3], reverse=True):
        wanted = any(importance(at)[:3]) or at == main - 1
        if wanted and at != main and len(" ".join([*kept.values(), sentences[at]])) <= most:
            kept[at] = sentences[at]
    return " ".join(kept[at] for at in sorted(kept)).strip()


def _cut(sentence: str, most: int) -> str:
    """Drop words from the middle, and those around a negation last, until the sentence fits."""
    words = sentence.split()
    negations = [at for at, word in enumerate(words) if _is_negation(word)]
    protected = {at + step for at in negations for step in _AROUND_A_NEGATION}
    length, dropped = len(sentence), set()

    def worth(at: int) -> tuple[bool, int]:
        from_an_end = min(at, len(words) - 1 - at)
        return at in protected or from_an_end < _ENDS, -from_an_end

    for at in sorted(range(len(words)), key=worth)[:-1]:
        if length <= most:
            break
        dropped.add(at)
        length -= len(words[at]) + 1
    return " ".join(word for at, word in enumerate(words) if at not in dropped)[:most]


def _is_negation(word: str) -> bool:
    return bool(NEGATIONS & set(tokens(word)) or patterns("clauses")["negation"].match(word))


def separate_questions(text: str) -> list[str]:
    """Return each question of the text, or the text alone if its parts don't all ask something.

    "It" or "them" in a later question becomes the "my …" that ends the one before.
    """
    clauses = patterns("clauses")
    joints = [
        joint
        for joint in clauses["joint"].finditer(text)
        # "And if" starts a second question after "tell me if", and otherwise a second condition.
        if not clauses["condition"].match(text, joint.end())
        or clauses["indirect"].search(text, 0, joint.start())
    ]
    edges = [0, *(edge for joint in joints for edge in joint.span()), len(text)]
    parts: list[str] = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        part = text[start:end]
        is_question = asks(part) or (parts and part.startswith(("if ", "whether ")))
        if parts and not (is_question and len(part.split()) > 1):
            parts[-1] += f" {part}"
        elif is_question:
            parts.append(part)
        else:
            return [text]
    return [parts[0], *(_resolved(later, earlier) for earlier, later in pairwise(parts))]


def _resolved(later: str, earlier: str) -> str:
    clauses = patterns("clauses")
    if thing := clauses["last_thing"].search(earlier):
        return clauses["back_reference"].sub(lambda _: thing["thing"], later, count=1)
    return later


def refers_back(question: str) -> bool:
    """Return whether a later question makes no sense without the one before it."""
    clauses = patterns("clauses")
    return bool(clauses["back_reference"].search(question) or clauses["leaning"].search(question))


def background(question: str) -> str:
    """Return what precedes the asking words, such as "if I close my account, ", or else ""."""
    found = patterns("clauses")["asking"].search(question)
    return question[: found.start("words")] if found else ""
