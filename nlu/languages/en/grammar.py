"""What the words around a span say of it: is it used as a name, and is it the one asked about?"""

import re
from enum import Enum, IntEnum, auto
from itertools import accumulate, pairwise

from nlu.languages.en.vocabulary import Token, vocabulary

ADDRESS = "<address>"
_PAUSE = re.compile(r"[.,;:!?\n()—–]| - ")
_STOP = re.compile(r"[.;!?\n]")
_USING = frozenset(["use", "uses", "using"])
_ON_A_TOPIC = frozenset(["on", "for", "about", "in", "regarding", "re", "which", "if", "when"])
_REACH = 12  # words to look back; a bound keeps long messages linear


class Likelihood(IntEnum):
    """How likely it is, from the words around it, that a span is a site's name."""

    NONE = 0
    POSSIBLE = 1  # "opt out of X": enough for a known name
    LIKELY = 2  # "what about X": enough for a word that isn't English
    CERTAIN = 3  # "does X sell": enough for any word


class SiteRole(Enum):
    """The part that a named site plays in a sentence."""

    SUBJECT = auto()  # "does X sell"
    TOPIC = auto()  # "part of X": the subject, unless its sentence has a surer one
    PLACE = auto()  # "see my card on X": the subject, even where another company does the seeing
    RECIPIENT = auto()  # "share it with X"
    MEANS = auto()  # "on my X phone", "sign in with X"
    ASIDE = auto()  # "my X account": the subject only if nothing else is


class ParsedMessage:
    """A message as words, with tests of their grammar. A span is `words[first:end]`.

    It `is_list` if it follows a command that takes several sites.
    """

    def __init__(self, text: str, words: list[Token], *, is_list: bool = False) -> None:
        self.text = text
        self.words = words
        self.is_list = is_list
        self._lists = lists = vocabulary()
        self._pauses = [bool(_PAUSE.search(word.gap)) for word in words]
        self._content_words = sum(word.key not in lists.grammar for word in words)
        self.compares = is_list or any(word.key in lists.comparison for word in words)
        self.sentences = list(accumulate(bool(_STOP.search(word.gap)) for word in words))
        self._has_lower_case = sum(text[word.start].islower() for word in words) * 2 >= len(words)

    def before(self, index: int) -> str:
        """Return the key of the word before `index`, or "" at the start of a clause."""
        return self.words[index - 1].key if index > 0 and not self._pauses[index] else ""

    def at(self, index: int) -> str:
        """Return the key of the word at `index`, or "" if the clause ends before it."""
        return self.words[index].key if index < len(self.words) and not self._pauses[index] else ""

    def typed(self, first: int, end: int) -> str:
        return self.text[self.words[first].start : self.words[end - 1].end]

    def likelihood(self, first: int, end: int) -> Likelihood:
        """Return how likely the span is to be a name, judging only by the words around it."""
        lists = self._lists
        before, after = self.before(first), self.at(end)
        if before in lists.determiner and before not in lists.opener:
            if after in lists.product or (self.words[end - 1].possessive and after in lists.topic):
                return Likelihood.LIKELY
            owns = before == "my" and (after in lists.topic or self.follows_auxiliary(first - 1))
            return Likelihood.POSSIBLE if owns or self.capitalised(first) else Likelihood.NONE
        predicate = self.at(end + 1) if lists.is_adverb(after) else after
        if self.follows_auxiliary(first) and self._is_predicate(before, predicate):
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
        before, after, closes = self.before(first), self.at(end), self.closes_phrase(end)
        alone = closes and self._content_words <= end - first
        return (
            after in lists.versus  # "X vs"
            or (before in lists.versus and (closes or after in lists.topic))  # "vs X"
            or (
                closes and (self._follows_command(first) or before in ("about", "abt"))
            )  # "watch X"
            or (after in lists.product and before != "to")  # "X privacy policy"
            or (self._opens_clause(first) and predicate in lists.finite)  # "I heard X sells"
            or (alone and (not before or before in lists.conjunction))  # "and X?"
        )

    def _is_possible(self, first: int, end: int, predicate: str) -> bool:
        lists = self._lists
        before, after, closes = self.before(first), self.at(end), self.closes_phrase(end)
        acts = predicate in lists.verb or predicate in lists.gerund or predicate in lists.finite
        modifies = after in lists.topic and (after not in lists.object or after == "data")
        led = before in lists.preposition or self._follows_command(first)
        has_object = self.at(end + 1) in lists.object | {"itself"}
        ends_noun = before in lists.topic or predicate in lists.past or predicate in lists.plural
        return (
            (led and closes and not (before == "to" and after in ("in", "up", "out", "off")))
            or (led and before != "to" and after in lists.topic)  # "opt out of X cookies"
            or (acts and self._opens_clause(first))
            or (acts and before not in lists.grammar and not ends_noun)  # "make X delete"
            or (led and predicate in lists.gerund)  # "opt out of X selling"
            or (not before and (closes or modifies or after in lists.quality))  # "X cookies"
            or (
                closes and before in lists.filler and self._content_words <= end - first
            )  # "ok X then"
            or (not after and before in lists.product and self._content_words < 4)  # "privacy X"
            or (self.follows_auxiliary(first) and after not in lists.object)  # "does X hoard"
            or (bool(before) and self.capitalised(first))
            or (self.capitalised(first) and after.endswith("s") and has_object)  # "X bills itself"
        )

    def _follows_command(self, first: int) -> bool:
        """Return whether a command comes before: "watch X", but not "policy changes X"."""
        lists = self._lists
        return self.before(first) in lists.command and self.before(first - 1) not in lists.product

    def is_plural(self, first: int, end: int) -> bool:
        """Return whether the span is used as a plural: "do bots see", "are my threads", "CVs"."""
        lists = self._lists
        typed = self.typed(end - 1, end)
        owned = self.before(first) in lists.determiner
        auxiliary = self.before(first - 1 if owned else first)
        if not typed.endswith("s") or (auxiliary in lists.singular and not owned):
            return False
        if len(typed) > 2 and typed[:-1].isupper():
            return True
        modifies = self.at(end) in lists.topic and self.at(end) not in lists.verb
        return auxiliary in lists.plural and not (modifies or self.capitalised(first))

    def opens_question(self, index: int) -> bool:
        """Return whether the auxiliary at `index` surely starts a question: "so does"."""
        if self.before(index - 1) in ("my", "the", "your", "their"):
            return False
        return self._opens_clause(index) or self.before(index) in self._lists.filler

    def _opens_clause(self, first: int) -> bool:
        return not self.before(first) or self.before(first) in self._lists.opener

    def closes_phrase(self, end: int) -> bool:
        after = self.at(end)
        return not after or (after in self._lists.grammar and after not in self._lists.object)

    def follows_auxiliary(self, first: int) -> bool:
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

    def capitalised(self, index: int) -> bool:
        return self._has_lower_case and self.text[self.words[index].start].isupper()

    def joined(self, end: int, first: int) -> bool:
        """Return whether the spans that end at `end` and start at `first` are in one list."""
        lists = self._lists
        if first == end:
            bare = self.is_list or (self.words[0].key in lists.versus and first <= _REACH)
            return bare or self.words[first].gap.strip() in (",", "/", "&", "+")
        link = self.words[end].key
        return first == end + 1 and (
            link in lists.conjunction
            or link in lists.versus
            or (self.compares and link in ("with", "to", "against", "from"))
        )

    def ends_item(self, end: int) -> bool:
        """Return whether a list's item can end here: "and signal?", but not "and target me"."""
        return self.at(end) not in self._lists.object

    def is_address(self, index: int) -> bool:
        return self.words[index].key == ADDRESS

    def words_between(self, first: int, other: int) -> set[str] | None:
        """Return the keys between two words, or None if they are in different clauses."""
        low, high = sorted((first, other))
        if high - low > _REACH or any(self._pauses[low + 1 : high + 1]):
            return None
        return {word.key for word in self.words[low + 1 : high]}

    def is_added(self, first: int) -> bool:
        """Return whether a conjunction comes shortly before: "or maybe X"."""
        return not self._lists.conjunction.isdisjoint(self._clause(first)[:2])

    def starts_list(self, first: int) -> bool:
        """Return whether a list that has an item at `first` is one of sites."""
        lists = self._lists
        commanded = self.words[0].key in lists.command and first <= _REACH
        return self.compares or commanded or self.follows_auxiliary(first)

    def is_item(self, first: int, end: int) -> bool:
        """Return whether unknown words beside a listed site are another item, and not prose."""
        lists = self._lists
        before, after = self.before(first), self.at(end)
        if self.is_list:  # until it turns to a question: "X Y on pricing"
            turned = any(key in _ON_A_TOPIC or key in lists.subject for key in self._clause(first))
            return self.ends_item(end) and not turned
        if before in lists.determiner - {"both"} or before in lists.subject:
            return False
        # "and honestly", "better than competitors", "do X and advertisers see"
        last = self.words[end - 1].key
        generic = before == "than" or (not self.compares and end == first + 1)
        plural = last.endswith("s") and generic
        prose = plural or last.endswith(("ly", "ing", "ed"))
        closes = self.closes_phrase(end) and after not in lists.opener - lists.conjunction
        acts = after in lists.verb or after in lists.quality
        return (closes or acts) and (self.capitalised(first) or not prose)

    def product_end(self, first: int, end: int) -> int | None:
        """Return where a longer name ends, if the words after a known one make one: "X kids"."""
        lists = self._lists
        after = self.at(end)
        if not after or self.words[end - 1].possessive or self.words[end].gap != " ":
            return None
        if after == "for" and self.at(end + 1) in lists.audience:
            # "is X for kids?" and "I use X for work" name no product.
            sure = self.likelihood(first, end + 2) is Likelihood.CERTAIN
            return end + 2 if sure or (self.compares and self._is_listed(end + 2)) else None
        likelihood = self.likelihood(first, end + 1)
        if after in lists.edition:
            used_as_name = self.closes_phrase(end + 1) and self.before(first) not in lists.be
            return (
                end + 1 if self.is_list or used_as_name or likelihood >= Likelihood.LIKELY else None
            )
        if not self._may_extend_name(end):
            return None
        typed = self.typed(end, end + 1)
        if self.capitalised(first) and typed.istitle() and not self.is_list:
            return end + 1
        set_apart = (
            self.before(first) in lists.versus - {"compare"} or self.at(end + 1) in lists.versus
        )
        if set_apart and self.at(end + 1) not in lists.preposition and self.is_item(end, end + 1):
            return end + 1
        for longer in (end + 1, end + 2):
            if self.likelihood(first, longer) is Likelihood.CERTAIN:
                # In "does X verify email" the last word is no verb, so a verb needs an object.
                complete = self.at(longer + 1) in lists.object or self.before(first) in lists.be
                plural = (
                    self.at(longer - 1).endswith("s") and self.before(first) not in lists.singular
                )
                is_verb = self.at(longer) not in lists.auxiliary
                return longer if complete and is_verb and not plural else None
            if not self._may_extend_name(longer) and self.at(longer) not in lists.business:
                break
        return None

    def _may_extend_name(self, index: int) -> bool:
        key = self.at(index)
        if (
            not key.isalpha()
            or key in self._lists.never_a_name
            or key.endswith(("ly", "ed", "ing"))
        ):
            return False
        return not self.typed(index, index + 1).isupper()

    def _is_listed(self, end: int) -> bool:
        """Return whether the words before `end` are an item, and not what the list is for."""
        after = self.at(end)
        links = self._lists.versus | self._lists.conjunction
        return self.is_list or after in links or self.capitalised(end - 1)

    def role(self, first: int, end: int) -> SiteRole:
        """Return the part that the site named by the span plays in its sentence."""
        lists = self._lists
        clause = self._clause(first)
        if self.is_list or (self.compares and lists.sharing.isdisjoint(clause[:4])):
            return SiteRole.SUBJECT
        owned = self.before(first) in lists.determiner
        link = self.before(first - 1) if owned else self.before(first)
        doer = next((key for key in clause if key in lists.subject - {"it", "its"}), "")
        if self._is_means(first, end, link, clause, doer):
            # Whoever types an address is seldom naming it in passing.
            typed_out = self.is_address(first) and self.before(first) not in _USING
            return SiteRole.ASIDE if typed_out else SiteRole.MEANS
        shared_with = link in ("with", "to", "like", "as") and not lists.sharing.isdisjoint(clause)
        goes_to = link == "to" and not lists.moving.isdisjoint(clause[:3])
        if (shared_with or goes_to) and doer not in ("i", "im", "we") and "safe" not in clause:
            return SiteRole.RECIPIENT
        if self.follows_auxiliary(first) or (self.follows_auxiliary(first - 1) and owned):
            return SiteRole.SUBJECT  # "does X", "does my X"
        is_object = link in lists.verb or link in lists.finite or link in lists.gerund
        if is_object and not owned and link in lists.command - _USING:
            return SiteRole.SUBJECT  # "watch X"
        if is_object and not owned and doer == "i":
            return SiteRole.TOPIC  # "I use X"
        if link in ("on", "in") and self.before(first) != "my" and len(clause) > 3:
            return SiteRole.PLACE
        if (
            owned
            or is_object
            or link in ("on", "in", "from", "via", "through", "with", "by", "over")
        ):
            return SiteRole.ASIDE
        starts = link in ("", ADDRESS, "about", "abt") or link in lists.conjunction
        return SiteRole.SUBJECT if starts else SiteRole.TOPIC

    def _is_means(self, first: int, end: int, link: str, clause: list[str], doer: str) -> bool:
        """Return whether the span names a tool, a device or a supplier of the site asked about."""
        lists = self._lists
        before, after = self.before(first), self.at(end)
        following = [self.at(index) for index in range(end, end + 5)]
        owned = before in lists.determiner
        asked = self.follows_auxiliary(first) and before not in lists.be
        refers_back = any(
            noun in lists.product and determiner in ("the", "this")
            for noun, determiner in pairwise(clause)
        )
        by_them = doer in ("they", "theyre") or (not doer and ("it" in clause or refers_back))
        placed = link in ("on", "in", "to", "from", *_USING) or after in ("app", "apps")
        placed = placed or (owned and not self.follows_auxiliary(first - 1))
        # "sign in with X", or "sign in to the shop with X"
        reach = 7 if "to" in clause[:5] or "on" in clause[:5] else 4 if owned else 3
        signs_in = not lists.signing.isdisjoint(clause[:reach])
        is_tool = after in lists.tool and not self.words[end - 1].possessive
        return (
            (link in ("with", "using", "via", "through", "by") and signs_in)  # "sign in with X"
            or (link in _USING and after == "to" and following[1] in ("sign", "log", "login"))
            or (link in lists.linking or (link == "from" and "import" in clause))  # "connect my X"
            or (
                before in ("my", "our", "this")
                and after in lists.venue
                and link in ("to", "in", "on")
            )
            or (by_them and (after in lists.device or link in _USING))  # "do they use X"
            or (by_them and link in ("cover", "covers", "support", "supports"))
            or (before == "their" and link in ("on", "in"))  # "their X page"
            or (is_tool and bool(before) and not asked)  # "the X pixel"
            or (placed and self.words[first].key in lists.platform)  # "on iPhone"
            or (link in ("on", "in") and self.before(first - 1) == "up")  # "show up on X"
            or (
                before in lists.be
                and after in ("one", "the", "their", "used", "involved")
                and not lists.supplier.isdisjoint(following)
            )  # "is X the payment processor"
        )

    def _clause(self, first: int) -> list[str]:
        """Return the keys of the words before `first` in its sentence, nearest first."""
        keys = []
        for index in range(first, max(first - _REACH, 0), -1):
            if _STOP.search(self.words[index].gap):
                break
            keys.append(self.words[index - 1].key)
        return keys
