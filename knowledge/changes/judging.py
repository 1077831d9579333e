"""What kind of change two matched passages show, and to whose benefit it is.

A *gain* is a number that is positive if the user is better off, and negative if worse off.
"""

import re
from collections.abc import Sequence

from knowledge.changes.differences import Side, edits_between
from knowledge.changes.results import Effect, Reason, effect_of
from knowledge.changes.words import Word, WordKind, letters, listed, stem
from knowledge.taxonomy.categories import Category

MORE_WORDS = 4  # by which a sentence may grow and say no more
OPENING = 3  # words that are not idle; a later negation is seldom the main clause's
FIRM, LOOSE = {"will", "shall", "must", "always"}, {"may", "might", "could", "can"}
# What more of a category means for the user: 1 is better, and -1 is worse.
BENEFIT: dict[str, int] = {
    Category.FIRST_PARTY: -1,
    Category.THIRD_PARTY: -1,
    Category.CHOICE: 1,
    Category.ACCESS: 1,
    Category.SECURITY: 1,
    Category.DO_NOT_TRACK: 1,
}
RIGHT = re.compile(r"(?i)(?<!reserve the )(?<!no )\brights?(?: not)? to\b|following rights")
CONDITION = re.compile(r"(?i)\b(?:if|where|when|depending|subject to|other than|to the extent)\b")
SIGNS = {WordKind.EXPOSURE: -1, WordKind.PROTECTION: 1}


def judge(old: Side, new: Side, category: str) -> tuple[Reason, Effect]:
    """Return what kind of change this is, and its effect on the user if it matters."""
    side = new if new.excerpt else old
    benefit = _benefit(side, category)
    gain = benefit * _polarity(side)  # denying a harm is a gain
    if not (old.excerpt and new.excerpt):
        return Reason.STATEMENT, effect_of(gain if new.excerpt else -gain)
    figures = [[word for word in version.fresh if word.figure] for version in (old, new)]
    if any(figures):
        return Reason.NUMBER, effect_of(_figure_gain(*figures))
    if _negation_changed(old, new):
        return Reason.NEGATION, effect_of(benefit * (old.negations - new.negations))
    was, now = _keys(old.context), _keys(new.context)
    if letters(old.text) == letters(new.text) and was and now and was != now:
        return Reason.CONTEXT, effect_of(gain - benefit * _polarity(old))
    promises = (benefit or 1) * _polarity(new) > 0
    if firmer := _commitment_change(old, new, promises=gain > 0):
        return Reason.COMMITMENT, effect_of(firmer if promises else 0)
    return Reason.TERMS, effect_of(_rewording_gain(old, new, gain))


def _keys(words: Sequence[Word]) -> set[str]:
    return {word.key for word in words if word.kind is not WordKind.IDLE}


def _negation_changed(old: Side, new: Side) -> bool:
    """Return whether an odd number of negations came or went, over words that both sides have."""
    was, now = (
        {
            (word.key, word.denied)
            for word in side.words
            if word.kind not in (WordKind.IDLE, WordKind.NEGATION)
        }
        for side in (old, new)
    )
    flipped = any((key, not denied) in now for key, denied in was - now)
    if any(word.key == "only" for word in [*old.fresh, *new.fresh]):
        return False  # "no longer than needed" says what "only as long as needed" does
    return (old.negations - new.negations) % 2 == 1 and (flipped or not was or not now)


def _commitment_change(old: Side, new: Side, *, promises: bool) -> int:
    """Return 1 if a "may" became a "will", -1 for the reverse, and otherwise 0.

    Where the passage `promises` something, a hedge that only came or went counts too.
    """
    hedges = 0
    for removed, added in edits_between(old.words, new.words):
        was, now = ({word.text.casefold() for word in words} for words in (removed, added))
        firmer, looser = bool(was & LOOSE and now & FIRM), bool(was & FIRM and now & LOOSE)
        if firmer != looser:
            return 1 if firmer else -1
        if not (was and now):
            hedges += _is_hedged(added) - _is_hedged(removed)
    return -_sign(hedges) if promises else 0


def _is_hedged(words: Sequence[Word]) -> bool:
    """Return whether these words are a hedge, and say nothing besides."""
    others = [word for word in words if stem(word.text) not in listed("hedges")]
    return len(others) < len(words) and not _keys(others)


def _is_among(word: Word, verbs: str) -> bool:
    """Return whether the word is one of these verbs, and no part of a name like "Do Not Track"."""
    return stem(word.text) in listed(verbs) and not (word.start and word.text.istitle())


def _own_act(side: Side) -> Word | None:
    """Return the first verb that has "we" for its subject, in the lead-in or the passage."""
    words = [*side.context, *side.words]
    for number, word in enumerate(words):
        if word.text.casefold() == "we":
            for following in words[number + 1 : number + 6]:
                if _is_among(following, "verbs"):
                    return following
    return None


def _grants_right(side: Side) -> bool:
    return bool(RIGHT.search(" ".join(word.text for word in [*side.context, *side.words])))


def _benefit(side: Side, category: str) -> int:
    """Return 1 if the passage's subject serves the user, -1 if it exposes them, or else 0.

    A right serves them, and "we collect" exposes them, whatever its purpose or condition. Otherwise
    the category decides, then the lead-in's words, and then the passage's own.
    """
    if _grants_right(side):
        return 1
    if (act := _own_act(side)) and _is_among(act, "takings"):
        return -1
    leading, own = (
        sum(SIGNS.get(word.kind, 0) for word in words) for words in (side.context, side.words)
    )
    benefit = _sign(BENEFIT.get(category) or leading or own)
    addressed = any(word.text.casefold() == "you" for word in side.words)
    takes = any(_is_among(word, "takings") and not word.denied for word in side.words)
    return 0 if benefit > 0 and takes and not addressed else benefit


def _polarity(side: Side) -> int:
    """Return -1 if the main clause or the lead-in denies, 0 if only another clause does, else 1."""
    if _grants_right(side):
        return 1  # "the right not to be profiled" denies nothing
    words = [word for word in [*side.context, *side.words] if word.kind is not WordKind.IDLE]
    negated = [
        word.kind is WordKind.NEGATION and word.text.casefold() != "without" for word in words
    ]
    if any(negated[-1:]):  # as in a table's "No"
        return -1
    if act := _own_act(side):
        # "No data that we collect is sold" denies, unlike "If you have no account, we collect".
        unclear = any(negated[:OPENING]) and not CONDITION.match(side.text)
        return -1 if act.denied else 0 if unclear else 1
    verb = next((word for word in words if stem(word.text) in listed("verbs")), None)
    if any(negated[:OPENING]) or (verb and verb.denied):
        return -1
    return 0 if any(negated) else 1


def _rewording_gain(old: Side, new: Side, passage_gain: int) -> int:
    """Return the gain from both sides' fresh words. Where they disagree, it is no gain."""
    added, removed = _words_gain(new, old, passage_gain), _words_gain(old, new, passage_gain)
    takes_more = passage_gain < 0 and added <= 0 and len(new.fresh) >= len(old.fresh)
    return min(added - removed, 0) if takes_more else added - removed


def _words_gain(side: Side, other: Side, passage_gain: int) -> int:
    """Return the user's gain from the words that only `side` has.

    More in a series is more of what the passage does. Other words in a promise may as well narrow
    it as widen it, and a safeguard that comes with a further taking is no gain.
    """
    if any(word.key == "except" for word in side.fresh):
        return -1
    signs = {
        SIGNS.get(word.kind, 0) * (-1 if denied else 1)
        for word in side.fresh
        for _, denied in side.senses([word])
    }
    grown = len(side.fresh) - len(other.fresh) >= max(MORE_WORDS, len(other.fresh))
    listed_more = not other.fresh and side.lists(side.fresh)
    if passage_gain > 0:
        conditional = conditions(side) > conditions(other)
        safeguard = any(word.kind is WordKind.PROTECTION for word in side.fresh)
        return int((listed_more or safeguard) and not conditional)
    if grown or listed_more:
        return 0 if 1 in signs else passage_gain
    return sum(signs)


def conditions(side: Side) -> int:
    """Return how many conditions the passage sets."""
    return len(CONDITION.findall(side.text))


def _figure_gain(removed: Sequence[Word], added: Sequence[Word]) -> float:
    """Return the gain from a new figure: a longer period is worse, a higher age limit better."""
    if not (removed and added and removed[0].kind is added[0].kind):
        return 0
    return (float(added[0].key) - float(removed[0].key)) * (
        1 if added[0].kind is WordKind.AGE else -1
    )


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)
