"""What the words around a span say of it: is it used as a name, and is it the one asked about?"""

import re
from enum import Enum, IntEnum, auto

from nlu.languages.en.vocabulary import Token, vocabulary

ADDRESS = "<address>"
_PAUSE = re.compile(r"[.,;:!?\n()—–]| - ")
_STOP = re.compile(r"[.;!?\n]")
_USING = frozenset(["use", "uses", "using"])
_REACH = 12  # words to look back; a bound keeps long messages linear


class Likelihood(IntEnum):
    """How likely it is, from the words around it, that a span is a site's name."""

    NONE = 0
    POSSIBLE = 1  # "opt out of X": enough for a known name
    LIKELY = 2  # "what about X": enough for a word that isn't English
    CERTAIN = 3  # "does X sell": enough for any word


class SiteRole(Enum):
    """The part that a named site plays in a sentence."""

    SUBJECT = auto()
    RECIPIENT = auto()  # "share it with X"
    MEANS = auto()  # "on my X phone", "sign in with X"
    ASIDE = auto()  # "my X account": the subject only if nothing else is


class ParsedMessage:
    """A message as words, with tests of their grammar. A span is `words[first:end]`."""

    def __init__(self, text: str, words: list[Token]) -> None:
        self.text = text
        self.words = words
        self._lists = lists = vocabulary()
        self._pauses = [bool(_PAUSE.search(word.gap)) for word in words]
        self._content_words = sum(word.key not in lists.grammar for word in words)
        self._compares = any(word.key in lists.comparison for word in words)
        self._has_lower_case = sum(text[word.start].islower() for word in words) * 2 > len(words)

    def before(self, index: int) -> str:
        """Return the key of the word before `index`, or "" at the start of a clause."""
        return self.words[index - 1].key if index > 0 and not self._pauses[index] else ""

    def at(self, index: int) -> str:
        """Return the key of the word at `index`, or "" if the clause ends before it."""
        return self.words[index].key if index < len(self.words) and not self._pauses[index] else ""

    def likelihood(self, first: int, end: int) -> Likelihood:
        """Return how likely the span is to be a name, judging only by the words around it."""
        lists = self._lists
        before, after = self.before(first), self.at(end)
        if before in lists.determiner and before not in lists.opener:
            if after in lists.product or (self.words[end - 1].possessive and after in lists.topic):
                return Likelihood.LIKELY
            owns = before == "my" and (after in lists.topic or self._follows_auxiliary(first - 1))
            return Likelihood.POSSIBLE if owns or self._capitalised(first) else Likelihood.NONE
        predicate = self.at(end + 1) if after in lists.adverb else after
        if self._follows_auxiliary(first) and self._is_predicate(before, predicate):
            return Likelihood.CERTAIN
        if self.words[end - 1].possessive:
            return Likelihood.CERTAIN if after in ("privacy", "policy") else Likelihood.LIKELY
        if (before in lists.subject and before not in ("it", "its")) or before in lists.modifier:
            return Likelihood.NONE
        if self._is_likely(first, end, predicate):
            return Likelihood.LIKELY
        return Likelihood.POSSIBLE if self._is_possible(first, end, predicate) else Likelihood.NONE

    def _is_likely(self, first: int, end: int, predicate: str) -> bool:
        lists = self._lists
        before, after, closes = self.before(first), self.at(end), self._closes_phrase(end)
        alone = closes and self._content_words <= end - first
        return (
            after in lists.versus  # "X vs"
            or (before in lists.versus and (closes or after in lists.topic))  # "vs X"
            or (closes and (before in lists.command or before in ("about", "abt")))  # "watch X"
            or (after in lists.product and before != "to")  # "X privacy policy"
            or (self._opens_clause(first) and predicate in lists.finite)  # "I heard X sells"
            or (alone and (not before or before in lists.conjunction))  # "and X?"
        )

    def _is_possible(self, first: int, end: int, predicate: str) -> bool:
        lists = self._lists
        before, after, closes = self.before(first), self.at(end), self._closes_phrase(end)
        acts = predicate in lists.verb or predicate in lists.gerund or predicate in lists.finite
        modifies = after in lists.topic and (after not in lists.object or after == "data")
        led = before in lists.preposition or before in lists.command
        return (
            (led and (closes or (before != "to" and after in lists.topic)))  # "cookies on X"
            or (
                acts and (self._opens_clause(first) or before not in lists.grammar)
            )  # "make X delete"
            or (led and predicate in lists.gerund)  # "opt out of X selling"
            or (not before and (closes or modifies or after in lists.quality))  # "X cookies"
            or (
                closes and before in lists.filler and self._content_words <= end - first
            )  # "ok X then"
            or (not after and before in lists.product and self._content_words < 4)  # "privacy X"
            or (self._follows_auxiliary(first) and after not in lists.object)  # "does X hoard"
            or (bool(before) and self._capitalised(first))
        )

    def _opens_clause(self, first: int) -> bool:
        return not self.before(first) or self.before(first) in self._lists.opener

    def _closes_phrase(self, end: int) -> bool:
        after = self.at(end)
        return not after or (after in self._lists.grammar and after not in self._lists.object)

    def _follows_auxiliary(self, first: int) -> bool:
        """Return whether an auxiliary opens a question here: "can X…", but not "they can X…"."""
        lists = self._lists
        earlier = self.before(first - 1)
        has_subject = earlier in lists.subject or earlier == ADDRESS
        return self.before(first) in lists.auxiliary and not has_subject

    def _is_predicate(self, auxiliary: str, key: str) -> bool:
        lists = self._lists
        if auxiliary in lists.be:
            return key in lists.gerund or key in lists.quality
        return key in lists.verb or key in lists.finite or key == "been"

    def _capitalised(self, index: int) -> bool:
        return self._has_lower_case and self.text[self.words[index].start].isupper()

    def joined(self, end: int, first: int) -> bool:
        """Return whether the spans that end at `end` and start at `first` are in one list."""
        lists = self._lists
        if first == end:
            return self.words[first].gap.strip() in (",", "/", "&", "+") or (
                self.words[0].key in lists.versus and first <= _REACH
            )
        link = self.words[end].key
        return first == end + 1 and (
            link in lists.conjunction
            or link in lists.versus
            or (self._compares and link in ("with", "to", "against", "from"))
        )

    def ends_item(self, end: int) -> bool:
        """Return whether a list's item can end here: "and signal?", but not "and target me"."""
        return self.at(end) not in self._lists.object

    def role(self, first: int, end: int) -> SiteRole:
        """Return the part that the site named by the span plays in its sentence."""
        lists = self._lists
        clause = self._clause(first)
        if self._compares and lists.sharing.isdisjoint(clause[:4]):
            return SiteRole.SUBJECT
        owned = self.before(first) in lists.determiner
        link = self.before(first - 1) if owned else self.before(first)
        doer = next((key for key in clause if key in lists.subject - {"it", "its"}), "")
        if link in ("with", "using", "via", "through") and not lists.signing.isdisjoint(clause[:4]):
            return SiteRole.MEANS  # "sign in with X"
        if owned and self.at(end) in lists.venue and link in ("to", "in", "on"):
            return SiteRole.MEANS  # "in my X server"
        shared_with = link in ("with", "to", "like", "as") and not lists.sharing.isdisjoint(clause)
        goes_to = link == "to" and not lists.moving.isdisjoint(clause[:3])
        if (shared_with or goes_to) and doer not in ("i", "im", "we") and "safe" not in clause:
            return SiteRole.RECIPIENT
        by_them = doer in ("they", "theyre") or ("it" in clause and not doer)
        if by_them and (self.at(end) in lists.device or link in _USING):
            return SiteRole.MEANS  # "do they use X"
        if self._follows_auxiliary(first) or (self._follows_auxiliary(first - 1) and owned):
            return SiteRole.SUBJECT  # "does X", "does my X"
        is_object = link in lists.verb or link in lists.finite or link in lists.gerund
        if is_object and not owned and (link in lists.command - _USING or doer == "i"):
            return SiteRole.SUBJECT  # "watch X", "I use X"
        if owned or is_object or link in ("on", "in", "from", "via", "through", "with", "by"):
            return SiteRole.ASIDE
        return SiteRole.SUBJECT

    def _clause(self, first: int) -> list[str]:
        """Return the keys of the words before `first` in its sentence, nearest first."""
        keys = []
        for index in range(first, max(first - _REACH, 0), -1):
            if _STOP.search(self.words[index].gap):
                break
            keys.append(self.words[index - 1].key)
        return keys
