"""The sites that a message names. A doubtful name gets no site, so that the bot asks."""

import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from itertools import pairwise

from nlu.languages.en.grammar import ADDRESS, Likelihood, ParsedMessage, SiteRole
from nlu.languages.en.vocabulary import SortedWords, Token, key_of, split_words, vocabulary
from nlu.sites.addresses import AddressSpan, find_addresses, narrow
from nlu.sites.directory import MAX_WORDS, Directory
from nlu.sites.spelling import Spellings, is_clear_typo, is_one_edit_from
from nlu.sites.stored import StoredNames

MAX_SUGGESTIONS = 3
_UNKNOWN_WORDS = 3
_INSIDE_A_NAME = frozenset([" ", "  ", "\xa0", " & ", ".", ". ", ": ", "- ", " - "])
_COUNTS = re.compile(r"(under|over)?\d")  # "under-13s"
_ABSTRACT = ("ing", "tion", "sion", "ment", "ity", "ness", "ly", "ed", "s")


@dataclass(frozen=True)
class Mention:
    """A site as a message names it: `typed` is `text[start:end]`.

    `site` is None if the name is unknown or doubtful, and `suggestions` are then the likeliest
    sites. A `recipient` gets the data, and is not the site asked about.
    """

    start: int
    end: int
    typed: str
    site: str | None
    url: str | None = None
    suggestions: tuple[str, ...] = ()
    recipient: bool = False


@dataclass(slots=True)
class _Span:
    """`words[first:end]`, which is a mention if `accepted`, or if listed beside one."""

    first: int
    end: int
    _: KW_ONLY
    accepted: bool
    site: str | None = None
    url: str | None = None
    suggestions: tuple[str, ...] = ()
    weak: bool = False  # gives way to any surer mention


class SiteFinder:
    """Finds sites in messages, by address, by the directory's names and by stored sites' names.

    `stored` returns the stored sites, and must return the same object until the store changes.
    `imported` returns the names that an archive gives to stored sites.
    """

    def __init__(
        self,
        directory: Directory,
        stored: Callable[[], frozenset[str]],
        imported: Callable[[], Mapping[str, str]] = dict,
    ) -> None:
        self._directory = directory
        self._stored, self._imported = stored, imported
        self._lists = vocabulary()
        self._spellings = Spellings(directory.names)
        self._keys = SortedWords(sorted(directory.names))
        self._stored_names, self._lock = StoredNames(), threading.Lock()

    def find(self, text: str) -> list[Mention]:
        """Return the sites that the text names, in its order, with no site twice."""
        self._learn_new_sites()
        message, addresses = self._parse(narrow(text))
        spans, index = [], 0
        while index < len(message.words):
            span = (
                self._address(message, index, addresses[index])
                if index in addresses
                else self._known_name(message, index) or self._unknown_name(message, index)
            )
            if span:
                spans.append(span)
                index = span.end
            else:
                index += 1
        mentions: dict[str, Mention] = {}
        for span, role in _with_roles(message, _accepted(message, spans)):
            start, end = message.words[span.first].start, message.words[span.end - 1].end
            typed, recipient = text[start:end], role is SiteRole.RECIPIENT
            mention = Mention(
                start, end, typed, span.site, span.url, span.suggestions, recipient=recipient
            )
            key = span.site or key_of(typed)
            earlier = mentions.get(key, mention)
            mentions[key] = replace(
                earlier, url=earlier.url or span.url, recipient=earlier.recipient and recipient
            )
        return list(mentions.values())

    def _learn_new_sites(self) -> None:
        if self._stored() is self._stored_names.stored:
            return
        with self._lock:
            stored = self._stored()
            names = (
                self._stored_names if self._stored_names.stored <= stored else StoredNames()
            )  # after a restore
            names.grow(stored, self._imported())
            self._stored_names = names

    def _parse(self, text: str) -> tuple[ParsedMessage, dict[int, AddressSpan]]:
        """Split the text into words, with a whole address as one. Return those by index too."""
        words: list[Token] = []
        addresses, position = {}, 0
        for address in find_addresses(text, self._is_site, self._is_name):
            start = address.start if address.label_start is None else address.label_start
            words += split_words(text, position, start)
            gap = text[max(position, words[-1].end if words else 0) : start]
            possessive = text.startswith(("'s", "’s"), address.end)
            addresses[len(words)] = address
            words.append(Token(address.start, address.end, ADDRESS, gap, possessive))
            position = address.end + len("'s") if possessive else address.end
        return ParsedMessage(text, words + split_words(text, position, len(text))), addresses

    def _is_site(self, site: str) -> bool:
        return site in self._directory.sites or site in self._stored_names.stored

    def _is_name(self, key: str) -> bool:
        return key in self._directory.names or key in self._stored_names.sites

    def _starts_name(self, key: str) -> bool:
        return bool(self._keys.starting_with(key) or self._stored_names.keys.starting_with(key))

    def _sites(self, key: str) -> tuple[str, ...]:
        """Return the sites that a name may stand for.

        The directory wins over a stored site, since anyone can get paypal.example stored by asking
        about it. An imported name can win, since only an operator can import one.
        """
        if key in self._stored_names.imported and self._directory.gives_way(key):
            return self._stored_names.imported[key]
        name = self._directory.names.get(key)
        return (name.site,) if name else self._stored_names.sites.get(key, ())

    def _suggest(self, keys: list[str]) -> tuple[str, ...]:
        sites = dict.fromkeys(site for key in keys for site in self._sites(key))
        return tuple(sites)[:MAX_SUGGESTIONS]

    def _address(self, message: ParsedMessage, index: int, address: AddressSpan) -> _Span | None:
        if not address.meant_as_site:
            return None
        span = _Span(index, index + 1, accepted=True, site=address.site, url=address.url)
        if address.site is None:
            labels = message.text[address.start : address.end].split(".")
            span.suggestions = self._suggest([key_of(label) for label in labels[-2:-1]])
        return span

    def _matches(self, message: ParsedMessage, first: int) -> list[tuple[int, str]]:
        """Return the end and key of each name that starts at `first`, however it is spaced."""
        words, key, matches = message.words, "", []
        for end in range(first + 1, min(first + MAX_WORDS, len(words)) + 1):
            word = words[end - 1]
            if key and (word.gap not in _INSIDE_A_NAME or not self._starts_name(key)):
                break
            key += word.key
            if self._is_name(key):
                matches.append((end, key))
            elif word.possessive and self._is_name(key + "s"):
                matches.append((end, key + "s"))
            elif (
                key.endswith("s")  # a possessive without its apostrophe: "apples privacy policy"
                and self._is_name(key[:-1])
                and (key not in self._lists.english or message.at(end) in self._lists.product)
            ):
                matches.append((end, key[:-1]))
            if word.possessive:
                key += "s"
        return matches

    def _known_name(self, message: ParsedMessage, first: int) -> _Span | None:
        """Return the longest known name at `first`, preferring one that is used as a name."""
        words, matches = message.words, self._matches(message, first)
        spans = []
        for end, key in reversed(matches):
            parts = [word.key for word in words[first:end]]
            name = self._directory.names.get(key)
            respaced = len(parts) > 1 and (name is None or name.text.isalnum())
            plain = all(part in self._lists.english or len(part) == 1 for part in parts)
            if respaced and all(part in self._lists.never_a_name for part in parts):
                needed = Likelihood.CERTAIN
            elif (name.ordinary if name else plain) or (respaced and plain):
                needed = Likelihood.POSSIBLE
            else:
                needed = Likelihood.NONE
            likelihood = (
                message.likelihood(first, end) if needed > Likelihood.NONE else Likelihood.CERTAIN
            )
            accepted = likelihood >= needed
            sites = self._sites(key)
            span = _Span(
                first, end, accepted=accepted, site=sites[0], weak=likelihood is Likelihood.POSSIBLE
            )
            if len(sites) > 1:
                span.site, span.suggestions = None, sites[:MAX_SUGGESTIONS]
            if accepted:
                longer = self._unknown_subject(message, first) if span.weak else None
                return longer or span
            if needed < Likelihood.CERTAIN:
                spans.append(span)
        if not spans:
            return None
        return self._unknown_subject(message, first) or spans[0]

    def _unknown_name(self, message: ParsedMessage, first: int) -> _Span | None:
        """Return a span for a word that is no known name, if it is a typo or is used as a name."""
        lists, word = self._lists, message.words[first]
        key = word.key
        if key in lists.never_a_name or len(key) < 3 or _COUNTS.match(key):
            return None
        parts = message.text[word.start : word.end].lower().split("-")
        if key in lists.english or all(part in lists.english for part in parts):
            return self._unknown_subject(message, first) or self._english_word(message, first)
        likelihood = message.likelihood(first, first + 1)
        near = self._similar_names(key)
        if (site := self._corrected(key, near, likelihood)) is not None:
            return _Span(first, first + 1, accepted=True, site=site)
        if span := self._unknown_subject(message, first):
            return span
        if likelihood is Likelihood.NONE and message.before(first) not in lists.conjunction:
            return None
        if is_one_edit_from(key, lists.never_a_name):
            return None
        named = likelihood >= Likelihood.LIKELY or (
            likelihood is Likelihood.POSSIBLE
            and not is_one_edit_from(key, lists.english.starting_with(key[:2]))
        )
        return _Span(
            first,
            first + 1,
            accepted=named,
            suggestions=self._suggest(near),
            weak=likelihood < Likelihood.LIKELY,
        )

    def _english_word(self, message: ParsedMessage, first: int) -> _Span | None:
        """Return suggestions for a real word near a name: "watch kinder". Never correct one."""
        key = message.words[first].key
        if len(key) < 6 or key.endswith(_ABSTRACT):
            return None
        if message.likelihood(first, first + 1) < Likelihood.LIKELY:
            return None
        names = self._directory.names
        near = [other for other in self._spellings.near(key) if len(other) == len(key) < 8]
        sites = self._suggest([other for other in near if not names[other].ordinary])
        return _Span(first, first + 1, accepted=True, suggestions=sites) if sites else None

    def _unknown_subject(self, message: ParsedMessage, first: int) -> _Span | None:
        """Return up to three words between an auxiliary and its verb: "does delta dental sell"."""
        lists = self._lists
        if message.before(first) not in lists.auxiliary:
            return None
        keys: list[str] = []
        for end in range(first + 1, first + _UNKNOWN_WORDS + 1):
            key = message.at(end - 1)
            if not key or key == ADDRESS or key in lists.grammar:
                return None
            if keys and (name := self._directory.names.get(key)) and not name.ordinary:
                return None
            keys.append(key)
            if message.likelihood(first, end) is Likelihood.CERTAIN:
                break
        else:
            return None
        joined = "".join(keys)
        near = self._similar_names(joined)
        if all(key in lists.english for key in keys):
            generic = keys[-1] in lists.topic and keys[-1] not in lists.business
            plural = message.before(first) in ("do", "dont", "are")
            if generic or plural or (len(keys) == 1 and joined.endswith(_ABSTRACT) and not near):
                return None
        elif len(keys) > 1 and (site := self._corrected(joined, near, Likelihood.CERTAIN)):
            return _Span(first, end, accepted=True, site=site)
        elif is_one_edit_from(keys[0], lists.pronoun | lists.determiner | lists.topic) and not near:
            return None
        return _Span(first, end, accepted=True, suggestions=self._suggest(near + keys[:1]))

    def _similar_names(self, key: str) -> list[str]:
        return self._spellings.near(key) or self._stored_names.spellings.near(key)

    def _corrected(self, key: str, near: list[str], likelihood: Likelihood) -> str | None:
        """Return the one well-known site that `key` is a clear typo of, or None.

        Stored sites don't count: a small site's near twin is often another small site.
        """
        names = self._directory.names
        sites = {
            names[other].site
            for other in near
            if other in names
            and is_clear_typo(key, other)
            and (likelihood >= Likelihood.LIKELY or not names[other].ordinary)
        }
        if len(sites) != 1 or (
            likelihood < Likelihood.CERTAIN and is_one_edit_from(key, self._lists.topic)
        ):
            return None
        return sites.pop()


def _accepted(message: ParsedMessage, spans: list[_Span]) -> list[_Span]:
    """Return the accepted spans, and doubtful ones listed with them: "telegram or signal"."""
    lists = vocabulary()
    if any(span.accepted and not span.weak for span in spans):
        for span in spans:
            span.accepted &= not span.weak
    pairs = [
        (left, right) for left, right in pairwise(spans) if message.joined(left.end, right.first)
    ]
    for left, right in pairs:
        both_known = left.site and right.site and message.before(left.first) not in lists.subject
        if (left.accepted or both_known) and message.ends_item(right.end):
            right.accepted = True
    for left, right in reversed(pairs):
        if right.accepted and message.before(left.first) not in lists.determiner - {"both"}:
            left.accepted = True
    return [span for span in spans if span.accepted]


def _with_roles(message: ParsedMessage, spans: list[_Span]) -> list[tuple[_Span, SiteRole]]:
    """Return each span with its role, leaving out means and whatever precedes the subject."""
    roles: list[SiteRole] = []
    for index, span in enumerate(spans):
        listed = index > 0 and message.joined(spans[index - 1].end, span.first)
        starts_clause = message.at(span.end) in vocabulary().finite
        own = message.role(span.first, span.end)
        roles.append(roles[-1] if listed and not starts_clause else own)
    # An aside stands in for the subject where there is none.
    kept = (
        SiteRole.ASIDE
        if SiteRole.ASIDE in roles and SiteRole.SUBJECT not in roles
        else SiteRole.SUBJECT
    )
    start = roles.index(kept) if kept in roles else 0
    return [
        (span, role)
        for span, role in list(zip(spans, roles, strict=True))[start:]
        if role in (kept, SiteRole.RECIPIENT) or (span.url and role is SiteRole.ASIDE)
    ]
