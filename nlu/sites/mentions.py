"""The sites that an English message names. A doubtful name gets no site, so the bot asks."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from nlu.languages.en.grammar import ADDRESS, Likelihood, ParsedMessage, SiteRole
from nlu.languages.en.vocabulary import Token, split_words, vocabulary
from nlu.languages.keys import key_of
from nlu.sites.addresses import AddressSpan, find_addresses, narrow
from nlu.sites.directory import MOST_WORDS, Directory
from nlu.sites.names import MOST_SUGGESTIONS, KnownNames
from nlu.sites.spans import (
    COUNTS,
    UNKNOWN_WORDS,
    Span,
    accepted_spans,
    with_roles,
    with_unknown_items,
)
from nlu.sites.spelling import Respeller, is_clear_typo, is_one_edit_from

_INSIDE_A_NAME = frozenset([" ", "  ", "\xa0", " & ", ".", ". ", ": ", "- ", " - "])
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


class SiteFinder:
    """Finds sites in messages, by address, by the directory's names and by stored sites' names.

    `stored` returns the stored sites, and must return the same object until the store changes.
    `imported` returns the names that an archive gives to stored sites.
    `public` is as in StoredNames.
    """

    def __init__(
        self,
        directory: Directory,
        stored: Callable[[], frozenset[str]],
        imported: Callable[[], Mapping[str, str]] = dict,
        *,
        public: bool = False,
    ) -> None:
        self.names = KnownNames(directory, stored, imported, public=public)
        self._directory = directory
        self._lists = vocabulary()
        self._helpers = Respeller(self._lists.auxiliary)
        self._verbs = Respeller(self._lists.verb | self._lists.gerund | self._lists.adverb)

    def find(self, text: str, *, is_list: bool = False) -> list[Mention]:
        """Return the sites that the text names, in its order, with no site twice.

        With `is_list`, as after /compare, any word that is no part of a question is a name.
        """
        self.names.learn_new_sites()
        words, addresses = self._split(narrow(text))
        message = ParsedMessage(narrow(text), self._respelt(words), is_list=is_list)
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
        spans = with_unknown_items(message, accepted_spans(message, spans))
        mentions: dict[str, Mention] = {}
        for span, role in with_roles(message, spans):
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

    def _split(self, text: str) -> tuple[list[Token], dict[int, AddressSpan]]:
        """Split the text into words, with a whole address as one. Return those by index too."""
        words: list[Token] = []
        addresses, position = {}, 0
        for address in find_addresses(text, self.names.is_site, self.names.is_name):
            start = address.start if address.label_start is None else address.label_start
            words += split_words(text, position, start)
            gap = text[max(position, words[-1].end if words else 0) : start]
            possessive = text.startswith(("'s", "’s"), address.end)
            addresses[len(words)] = address
            words.append(Token(address.start, address.end, ADDRESS, gap, possessive))
            position = address.end + len("'s") if possessive else address.end
        return words + split_words(text, position, len(text)), addresses

    def _respelt(self, words: list[Token]) -> list[Token]:
        """Return the words with misspelt verbs put right, since names are found by their verbs."""
        lists, keys = self._lists, ["", *(word.key for word in words), ""]
        for index, word in enumerate(words, 1):
            before, key, after = keys[index - 1 : index + 2]
            # Where a name is expected, a word that sounds like a verb may still be one.
            if before in lists.before_a_name or not key.isalpha() or lists.is_word(key):
                continue
            in_name = (before and self.names.starts_name(before + key)) or (
                after and self.names.starts_name(key + after)
            )
            if in_name or self.names.is_name(key):
                continue
            opens = (
                not before or word.gap.strip() or before in lists.opener or before in lists.filler
            )
            cue = self._helpers.respell(key) if opens and after else key
            if cue == key and before:
                cue = self._verbs.respell(key)
            if cue != key and not self.names.is_typo(key):
                keys[index] = cue
        return [replace(word, key=key) for word, key in zip(words, keys[1:-1], strict=True)]

    def _address(self, message: ParsedMessage, index: int, address: AddressSpan) -> Span | None:
        if not address.meant_as_site:
            return None
        span = Span(index, index + 1, accepted=True, site=address.site, url=address.url)
        if address.site is None:
            labels = message.text[address.start : address.end].split(".")
            span.suggestions = self.names.suggest([key_of(label) for label in labels[-2:-1]])
        return span

    def _matches(self, message: ParsedMessage, first: int) -> list[tuple[int, str]]:
        """Return the end and key of each name that starts at `first`, however it is spaced."""
        words, key, matches = message.words, "", []
        for end in range(first + 1, min(first + MOST_WORDS, len(words)) + 1):
            word = words[end - 1]
            if key and (word.gap not in _INSIDE_A_NAME or not self.names.starts_name(key)):
                break
            key += word.key
            if self.names.is_name(key):
                matches.append((end, key))
            elif word.possessive and self.names.is_name(key + "s"):
                matches.append((end, key + "s"))
            elif (
                key.endswith("s")  # a possessive without its apostrophe: "apples privacy policy"
                and self.names.is_name(key[:-1])
                and (key not in self._lists.english or message.at(end) in self._lists.product)
            ):
                matches.append((end, key[:-1]))
            if word.possessive:
                key += "s"
        return matches

    def _known_name(self, message: ParsedMessage, first: int) -> Span | None:
        """Return the longest known name at `first`, preferring one that is used as a name."""
        spans = []
        for end, key in reversed(self._matches(message, first)):
            needed = self._likelihood_needed(message, first, end, key)
            if needed is None:
                continue
            likelihood = Likelihood.CERTAIN
            if needed > Likelihood.NONE:
                whole = message.product_end(first, end) or end
                likelihood = max(message.likelihood(first, end), message.likelihood(first, whole))
            accepted = likelihood >= needed or (message.is_list and needed < Likelihood.CERTAIN)
            marked = (
                message.is_list or message.capitalised(first) or message.follows_auxiliary(first)
            )
            weak = likelihood is Likelihood.POSSIBLE and not marked
            sites = self.names.sites(key)
            span = Span(first, end, accepted=accepted, site=sites[0], weak=weak)
            bare = likelihood < Likelihood.CERTAIN and message.at(end) not in self._lists.product
            either = bare and not message.compares and self._is_acronyms(message.typed(first, end))
            if len(sites) > 1 or either:
                span.site, span.suggestions = None, sites[:MOST_SUGGESTIONS]
            if accepted:
                return self._whole_name(message, span)
            if needed < Likelihood.CERTAIN:
                spans.append(span)
        if not spans:
            return None
        return self._unknown_subject(message, first) or spans[0]

    def _likelihood_needed(
        self, message: ParsedMessage, first: int, end: int, key: str
    ) -> Likelihood | None:
        """Return how plainly a known name must be used as one, or None if here it is a plural."""
        lists, name = self._lists, self._directory.names.get(key)
        parts = [word.key for word in message.words[first:end]]
        plain = all(part in lists.english or len(part) == 1 for part in parts)
        if len(parts) > 1 and (name is None or name.text.isalnum()):  # "my life" for MyLife
            if parts[0] in lists.determiner or lists.never_a_name.issuperset(parts):
                return Likelihood.CERTAIN
            if plain:
                return Likelihood.POSSIBLE
        if not ((name.ordinary if name else plain) or self._is_acronyms(message.typed(first, end))):
            return Likelihood.NONE
        if len(parts) == 1 and message.is_plural(first, end):
            return None
        joined = {message.before(first) + key, key + message.at(end)} - {key}
        if any(word in lists.jargon or word.removesuffix("s") in lists.jargon for word in joined):
            return Likelihood.CERTAIN  # "wish list"
        return Likelihood.POSSIBLE

    def _is_acronyms(self, typed: str) -> bool:
        """Return whether a name in capitals is typed like a plural: "cvs" or "CVs" for CVS."""
        name = self._directory.names.get(key_of(typed))
        if name is None or not (name.text.isupper() and typed.endswith("s")):
            return False
        return (
            typed[:-1].isupper() or key_of(typed)[:-1] in self._lists.jargon | self._lists.grammar
        )

    def _whole_name(self, message: ParsedMessage, span: Span) -> Span:
        """Return the span, or a doubtful one if the words after it make it another product."""
        end = message.product_end(span.first, span.end)
        if end is None or self.names.is_name(message.at(span.end)):
            return span
        if (
            self._lists.is_word(message.words[span.first].key)
            and message.before(span.first) == "the"
        ):
            return replace(span, end=end, accepted=False, site=None)  # "the United States"
        suggestions = (span.site,) if span.site else span.suggestions
        return replace(span, end=end, site=None, suggestions=suggestions)

    def _unknown_name(self, message: ParsedMessage, first: int) -> Span | None:
        """Return a span for a word that is no known name, if it is a typo or is used as a name."""
        lists, word = self._lists, message.words[first]
        key = word.key
        if key in lists.never_a_name or len(key) < 3 or COUNTS.match(key):
            return None
        typed = message.typed(first, first + 1)
        parts = [part for part in typed.lower().split("-") if not part.isdigit()]
        owned = message.before(first) in lists.determiner
        acronym = typed.isupper() and message.capitalised(first)
        if owned and acronym and message.at(first + 1) not in lists.product:
            return None  # "my UID"
        misspelt = self.names.is_typo(key)
        plural = message.is_plural(first, first + 1) and not misspelt
        if plural or lists.is_word(key) or all(map(lists.is_word, parts)):
            return self._unknown_subject(message, first) or self._english_word(message, first)
        likelihood = message.likelihood(first, first + 1)
        if message.before(first) in lists.command:
            likelihood = max(likelihood, Likelihood.POSSIBLE)
        near = self.names.similar(key)
        if (site := self._corrected(key, near, likelihood)) is not None:
            return self._whole_name(message, Span(first, first + 1, accepted=True, site=site))
        if span := self._unknown_subject(message, first):
            return span
        if is_one_edit_from(key, lists.never_a_name):
            return None
        listed = message.before(first) in lists.conjunction
        if likelihood is Likelihood.NONE and not (misspelt or listed):
            return None
        wordlike = self._resembles_word(key) or (
            lists.is_compound(key) and not message.capitalised(first)
        )
        named = (
            misspelt
            or likelihood >= Likelihood.LIKELY
            or (likelihood is Likelihood.POSSIBLE and not wordlike)
        )
        return Span(
            first,
            first + 1,
            accepted=named,
            suggestions=self.names.suggest(near),
            weak=likelihood < Likelihood.LIKELY,
        )

    def _english_word(self, message: ParsedMessage, first: int) -> Span | None:
        """Return suggestions for a real word near a name: "watch kinder". Never correct one."""
        key = message.words[first].key
        if (
            len(key) < 6
            or key.endswith(_ABSTRACT)
            or message.before(first) in self._lists.determiner
        ):
            return None
        if message.likelihood(first, first + 1) < Likelihood.LIKELY:
            return None
        names = self._directory.names
        near = [other for other in self.names.spellings.near(key) if len(other) == len(key) < 8]
        sites = self.names.suggest([other for other in near if not names[other].ordinary])
        return Span(first, first + 1, accepted=True, suggestions=sites) if sites else None

    def _unknown_subject(self, message: ParsedMessage, first: int) -> Span | None:
        """Return up to three words between an auxiliary and its verb: "does delta dental sell"."""
        lists = self._lists
        if message.before(first) not in lists.auxiliary:
            return None
        keys: list[str] = []
        for end in range(first + 1, first + UNKNOWN_WORDS + 1):
            key = message.at(end - 1)
            if not key or key == ADDRESS or key in lists.grammar:
                return None
            if keys and (name := self._directory.names.get(key)) and not name.ordinary:
                return None
            if keys and message.words[end - 2].possessive:
                return None
            keys.append(key)
            if message.likelihood(first, end) is Likelihood.CERTAIN:
                break
        else:
            return None
        joined = "".join(keys)
        near = self.names.similar(joined)
        typed = message.typed(first, end)
        plain = all(lists.is_word(key_of(part)) for part in re.split(r"[\s-]+", typed))
        if plain or lists.is_word(joined):
            if _is_common_noun(message, first, end):
                return None
        elif message.is_plural(first, end) and not self.names.is_typo(joined):
            return None
        elif len(keys) > 1 and (site := self._corrected(joined, near, Likelihood.CERTAIN)):
            return Span(first, end, accepted=True, site=site)
        elif not near:
            usual = lists.determiner if len(keys) > 1 else lists.pronoun
            if is_one_edit_from(keys[0], usual | lists.topic):
                return None
        weak = plain and not message.opens_question(first - 1)  # "my data will stay secure"
        suggestions = self.names.suggest(near + keys[:1])
        return Span(first, end, accepted=True, suggestions=suggestions, weak=weak)

    def _resembles_word(self, key: str) -> bool:
        return is_one_edit_from(key, self._lists.english.starting_with(key[:2]))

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
        if (
            len(sites) != 1
            or (likelihood < Likelihood.CERTAIN and is_one_edit_from(key, self._lists.topic))
            or (likelihood is Likelihood.NONE and self._resembles_word(key))
        ):
            return None
        return sites.pop()


def _is_common_noun(message: ParsedMessage, first: int, end: int) -> bool:
    """Return whether English words after an auxiliary are a kind of thing: "can search engines"."""
    lists = vocabulary()
    auxiliary, head = message.before(first), message.words[end - 1].key
    if auxiliary in lists.plural or (head in lists.topic and head not in lists.business):
        return True
    if head.endswith("s") and not head.endswith("ss"):
        return auxiliary not in lists.singular and not message.capitalised(end - 1)
    described = message.words[first].key.endswith(("ed", "ing"))
    return (described or head.endswith(_ABSTRACT)) and not message.capitalised(first)
