"""The sites that a message names. A doubtful name gets no site, so that the bot asks."""

import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from nlu.languages.en.phrasing import ADDRESS, Phrasing, Place, Role
from nlu.languages.en.vocabulary import Dictionary, Word, key_of, split_words, vocabulary
from nlu.sites.addresses import Address, find_addresses, narrow
from nlu.sites.directory import MAX_WORDS, Brands, Directory, Name
from nlu.sites.spelling import Spellings, is_clear_typo, is_slip_of

MAX_SUGGESTIONS = 3
_UNKNOWN_WORDS = 3
_INSIDE_A_NAME = frozenset([" ", "  ", "\xa0", " & ", ".", ". ", ": ", "- ", " - "])
_COUNTS = re.compile(r"(under|over)?\d")  # "under-13s"
_ABSTRACT = ("ing", "tion", "sion", "ment", "ity", "ness", "ly", "ed", "s")


@dataclass(frozen=True)
class Mention:
    """`typed` is `text[start:end]`. A recipient gets the data, and is not the site asked about."""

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
    accepted: bool
    site: str | None = None
    url: str | None = None
    suggestions: tuple[str, ...] = ()
    weak: bool = False  # gives way to any surer mention


class SiteFinder:
    """`stored` must return the same object until the store changes.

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
        self._keys = Dictionary(sorted(directory.names))
        self._brands, self._lock = Brands(), threading.Lock()

    def find(self, text: str) -> list[Mention]:
        """In the message's order, with no site twice."""
        self._learn_new_sites()
        phrasing, addresses = self._read(narrow(text))
        spans, index = [], 0
        while index < len(phrasing.words):
            span = (
                self._address(phrasing, index, addresses[index])
                if index in addresses
                else self._known(phrasing, index) or self._unknown(phrasing, index)
            )
            spans += [span] if span else []
            index = span.end if span else index + 1
        mentions: dict[str, Mention] = {}
        for span, role in _with_roles(phrasing, _accepted(phrasing, spans)):
            start, end = phrasing.words[span.first].start, phrasing.words[span.end - 1].end
            typed, recipient = text[start:end], role is Role.RECIPIENT
            mention = Mention(start, end, typed, span.site, span.url, span.suggestions, recipient)
            key = span.site or key_of(typed)
            earlier = mentions.get(key, mention)
            mentions[key] = replace(
                earlier, url=earlier.url or span.url, recipient=earlier.recipient and recipient
            )
        return list(mentions.values())

    def _learn_new_sites(self) -> None:
        if self._stored() is self._brands.stored:
            return
        with self._lock:
            stored = self._stored()
            brands = self._brands if self._brands.stored <= stored else Brands()  # after a restore
            brands.grow(stored, self._imported())
            self._brands = brands

    def _read(self, text: str) -> tuple[Phrasing, dict[int, Address]]:
        """The message as words, where a whole address is one word."""
        words: list[Word] = []
        addresses, position = {}, 0
        for address in find_addresses(text, self._is_site, self._is_name):
            start = address.start if address.label_start is None else address.label_start
            words += split_words(text, position, start)
            gap = text[max(position, words[-1].end if words else 0) : start]
            possessive = text.startswith(("'s", "’s"), address.end)
            addresses[len(words)] = address
            words.append(Word(address.start, address.end, ADDRESS, gap, possessive))
            position = address.end + 2 * possessive
        return Phrasing(text, words + split_words(text, position, len(text))), addresses

    def _is_site(self, site: str) -> bool:
        return site in self._directory.sites or site in self._brands.stored

    def _is_name(self, key: str) -> bool:
        return key in self._directory.names or key in self._brands.sites

    def _starts_name(self, key: str) -> bool:
        return bool(self._keys.starting_with(key) or self._brands.keys.starting_with(key))

    def _sites(self, key: str) -> tuple[str, ...]:
        """The directory wins, since anyone can get paypal.example stored by asking about it.

        Only an operator can import a name, so that does count.
        """
        if key in self._brands.imported and self._directory.gives_way(key):
            return self._brands.imported[key]
        name = self._directory.names.get(key)
        return (name.site,) if name else self._brands.sites.get(key, ())

    def _suggest(self, keys: list[str]) -> tuple[str, ...]:
        sites = dict.fromkeys(site for key in keys for site in self._sites(key))
        return tuple(sites)[:MAX_SUGGESTIONS]

    def _address(self, phrasing: Phrasing, index: int, address: Address) -> _Span | None:
        if not address.meant_as_site:
            return None
        span = _Span(index, index + 1, True, address.site, address.url)
        if address.site is None:
            labels = phrasing.text[address.start : address.end].split(".")
            span.suggestions = self._suggest([key_of(label) for label in labels[-2:-1]])
        return span

    def _matches(self, phrasing: Phrasing, first: int) -> list[tuple[int, str]]:
        """The end and key of each name that starts at `first`, however it is spaced."""
        words, key, matches = phrasing.words, "", []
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
                and (key not in self._lists.english or phrasing.at(end) in self._lists.product)
            ):
                matches.append((end, key[:-1]))
            key += "s" * word.possessive
        return matches

    def _known(self, phrasing: Phrasing, first: int) -> _Span | None:
        """The longest name that starts at `first`, preferring one that is used as a name."""
        words, matches = phrasing.words, self._matches(phrasing, first)
        spans = []
        for end, key in reversed(matches):
            parts = [word.key for word in words[first:end]]
            name = self._directory.names.get(key)
            respaced = len(parts) > 1 and (name is None or name.text.isalnum())
            plain = all(part in self._lists.english or len(part) == 1 for part in parts)
            if respaced and all(part in self._lists.never_a_name for part in parts):
                needed = Place.CERTAIN
            elif _is_ordinary(name, plain) or (respaced and plain):
                needed = Place.POSSIBLE
            else:
                needed = Place.NONE
            place = phrasing.place(first, end) if needed else Place.CERTAIN
            accepted = place >= needed
            sites = self._sites(key)
            span = _Span(first, end, accepted, sites[0], weak=place is Place.POSSIBLE)
            if len(sites) > 1:
                span.site, span.suggestions = None, sites[:MAX_SUGGESTIONS]
            if accepted:
                longer = self._unknown_subject(phrasing, first) if span.weak else None
                return longer or span
            spans += [span] if needed < Place.CERTAIN else []
        return (self._unknown_subject(phrasing, first) or spans[0]) if spans else None

    def _unknown(self, phrasing: Phrasing, first: int) -> _Span | None:
        lists, word = self._lists, phrasing.words[first]
        key = word.key
        if key in lists.never_a_name or len(key) < 3 or _COUNTS.match(key):
            return None
        parts = phrasing.text[word.start : word.end].lower().split("-")
        if key in lists.english or all(part in lists.english for part in parts):
            return self._unknown_subject(phrasing, first) or self._english(phrasing, first)
        place = phrasing.place(first, first + 1)
        near = self._near(key)
        if (site := self._corrected(key, near, place)) is not None:
            return _Span(first, first + 1, True, site)
        if span := self._unknown_subject(phrasing, first):
            return span
        if not place and phrasing.before(first) not in lists.conjunction:
            return None
        if is_slip_of(key, lists.never_a_name):
            return None
        named = place >= Place.LIKELY or (
            place is Place.POSSIBLE and not is_slip_of(key, lists.english.starting_with(key[:2]))
        )
        return _Span(
            first, first + 1, named, suggestions=self._suggest(near), weak=place < Place.LIKELY
        )

    def _english(self, phrasing: Phrasing, first: int) -> _Span | None:
        """A real word is never corrected, but "watch kinder" earns a question."""
        key = phrasing.words[first].key
        if len(key) < 6 or key.endswith(_ABSTRACT):
            return None
        if phrasing.place(first, first + 1) < Place.LIKELY:
            return None
        names = self._directory.names
        near = [k for k in self._spellings.near(key) if len(k) == len(key) < 8]
        sites = self._suggest([k for k in near if not names[k].ordinary])
        return _Span(first, first + 1, True, suggestions=sites) if sites else None

    def _unknown_subject(self, phrasing: Phrasing, first: int) -> _Span | None:
        """Up to three words between an auxiliary and its verb: "does delta dental sell…"."""
        lists = self._lists
        if phrasing.before(first) not in lists.auxiliary:
            return None
        keys: list[str] = []
        for end in range(first + 1, first + _UNKNOWN_WORDS + 1):
            key = phrasing.at(end - 1)
            if not key or key == ADDRESS or key in lists.grammar:
                return None
            if keys and (name := self._directory.names.get(key)) and not name.ordinary:
                return None
            keys.append(key)
            if phrasing.place(first, end) is Place.CERTAIN:
                break
        else:
            return None
        joined = "".join(keys)
        near = self._near(joined)
        if all(key in lists.english for key in keys):
            generic = keys[-1] in lists.topic and keys[-1] not in lists.business
            plural = phrasing.before(first) in ("do", "dont", "are")
            if generic or plural or (len(keys) == 1 and joined.endswith(_ABSTRACT) and not near):
                return None
        elif len(keys) > 1 and (site := self._corrected(joined, near, Place.CERTAIN)):
            return _Span(first, end, True, site)
        elif is_slip_of(keys[0], lists.pronoun | lists.determiner | lists.topic) and not near:
            return None
        return _Span(first, end, True, suggestions=self._suggest(near + keys[:1]))

    def _near(self, key: str) -> list[str]:
        return self._spellings.near(key) or self._brands.spellings.near(key)

    def _corrected(self, key: str, near: list[str], place: Place) -> str | None:
        """Only towards well-known names: a small site's near twin is often another small site."""
        names = self._directory.names
        sites = {
            names[other].site
            for other in near
            if other in names
            and is_clear_typo(key, other)
            and (place >= Place.LIKELY or not names[other].ordinary)
        }
        if len(sites) != 1 or (place < Place.CERTAIN and is_slip_of(key, self._lists.topic)):
            return None
        return sites.pop()


def _is_ordinary(name: Name | None, is_english: bool) -> bool:
    return name.ordinary if name else is_english


def _accepted(phrasing: Phrasing, spans: list[_Span]) -> list[_Span]:
    """Adds the doubtful spans that are listed with an accepted one: "telegram or signal"."""
    lists = vocabulary()
    if any(span.accepted and not span.weak for span in spans):
        for span in spans:
            span.accepted &= not span.weak
    pairs = [(a, b) for a, b in pairwise(spans) if phrasing.joined(a.end, b.first)]
    for left, right in pairs:
        both_known = left.site and right.site and phrasing.before(left.first) not in lists.subject
        if (left.accepted or both_known) and phrasing.ends_item(right.end):
            right.accepted = True
    for left, right in reversed(pairs):
        if right.accepted and phrasing.before(left.first) not in lists.determiner - {"both"}:
            left.accepted = True
    return [span for span in spans if span.accepted]


def _with_roles(phrasing: Phrasing, spans: list[_Span]) -> list[tuple[_Span, Role]]:
    """Leaves out what is only a means, and whatever would come before the subject."""
    roles: list[Role] = []
    for index, span in enumerate(spans):
        listed = index and phrasing.joined(spans[index - 1].end, span.first)
        starts_clause = phrasing.at(span.end) in vocabulary().finite
        own = phrasing.role(span.first, span.end)
        roles.append(roles[-1] if listed and not starts_clause else own)
    subjects = [i for i, role in enumerate(roles) if role is Role.SUBJECT] or [
        i for i, role in enumerate(roles) if role is Role.ASIDE
    ]
    start, kept = (subjects[0], roles[subjects[0]]) if subjects else (0, Role.SUBJECT)
    return [
        (span, role)
        for span, role in list(zip(spans, roles, strict=True))[start:]
        if role in (kept, Role.RECIPIENT) or (span.url and role is Role.ASIDE)
    ]
