"""The sites that a message names, in a language whose grammar we don't parse.

Addresses and known names are matched. The few patterns under [names] in the language's
phrases.toml, in which § stands for the word, settle those that are ordinary words too.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from nlu.languages.keys import MARKS, key_of
from nlu.languages.phrases import has_phrase, patterns, unaccented, words_for
from nlu.languages.words import is_derived, is_typo, is_word, sounds_native
from nlu.sites.addresses import AddressSpan, find_addresses, narrow
from nlu.sites.directory import MOST_WORDS
from nlu.sites.mentions import Mention
from nlu.sites.names import MOST_SUGGESTIONS, KnownNames
from nlu.sites.spelling import is_clear_typo

WORD = re.compile(rf"(?:[^\W_]|[{MARKS}])+\+?")
INSIDE_A_NAME = frozenset([" ", "\xa0", "-", "'", "’", "&", " & ", ".", "*"])
UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")  # may touch an address
AROUND = 80  # characters on each side of a name that the patterns see
SHORTEST_UNKNOWN = 3  # letters


@dataclass(frozen=True)
class PossibleName:
    """A mention that counts if it is `sure`, listed with one that is, or `fair` and unrivalled."""

    mention: Mention
    sure: bool
    fair: bool = False


class PlainSiteFinder:
    def __init__(self, language: str, names: KnownNames) -> None:
        self._language, self._names = language, names

    def find(self, text: str, *, is_list: bool = False) -> list[Mention]:
        """Return the sites that the text names, as SiteFinder does."""
        self._names.learn_new_sites()
        text = narrow(text)
        found = sorted(self._candidates(text, is_list=is_list), key=lambda x: x.mention.start)
        kept = self._with_listed(text, found, [x.sure for x in found])
        if not any(kept):
            kept = self._with_listed(text, found, [x.fair for x in found])
        mentions: dict[str, Mention] = {}
        for candidate, counts in zip(found, kept, strict=True):
            if counts:
                mention = candidate.mention
                mentions.setdefault(mention.site or key_of(mention.typed), mention)
        return list(mentions.values()) if is_list else self._with_roles(text, [*mentions.values()])

    def _candidates(self, text: str, *, is_list: bool) -> Iterator[PossibleName]:
        addresses = [x for x in _addresses(text, self._names) if not self._is_prose(text, x)]
        for address in addresses:
            if address.meant_as_site:
                typed = text[address.start : address.end]
                near = () if address.site else self._names.suggest([key_of(typed.split(".")[0])])
                mention = Mention(
                    address.start, address.end, typed, address.site, address.url, near
                )
                yield PossibleName(mention, sure=True)
        words, index = _words(text, addresses), 0
        while index < len(words):
            length, key = _name_at(text, words, index, self._names)
            start, end = words[index].start(), words[index + max(length, 1) - 1].end()
            mention = Mention(start, end, text[start:end], None)
            if length:
                candidate = self._known(text, mention, key, is_list=is_list)
            else:
                candidate = self._unknown(text, mention, is_list=is_list)
            if candidate:
                yield candidate
            index += length if length and candidate else 1

    def _is_prose(self, text: str, address: AddressSpan) -> bool:
        """Return whether it is two words with no space after the full stop between them."""
        mention = Mention(address.start, address.end, text[address.start : address.end], None)
        parts = [key_of(part) for part in mention.typed.split(".")]
        if not address.site:
            return self._is_word(parts[-1])
        is_ordinary = all(map(self._is_word, parts)) and not self._names.is_site(address.site)
        return is_ordinary and self._is("owned", text, mention)  # "vende mis datos.es verdad?"

    def _known(
        self, text: str, mention: Mention, key: str, *, is_list: bool
    ) -> PossibleName | None:
        sites, name = self._names.sites(key), self._names.directory.names.get(key)
        if len(sites) == 1:
            mention = replace(mention, site=sites[0])
        else:
            mention = replace(mention, suggestions=sites[:MOST_SUGGESTIONS])
        parts = [key_of(part) for part in WORD.findall(mention.typed)]
        is_ordinary = all(map(self._is_word, parts))
        is_likely = key in words_for("likely_names", self._language).split()
        if is_ordinary and len(parts) > 1 and (name is None or name.text.isalnum()):
            return None  # ordinary words that happen to spell a name
        if name and key not in self._names.directory.own:  # a word list has well-known names too
            is_ordinary = is_likely or key in words_for("ordinary_names", self._language).split()
        is_ordinary |= len(key) < SHORTEST_UNKNOWN
        if is_ordinary and not mention.typed.isascii() and name and name.text.isascii():
            return None  # "über" is not Uber
        if is_list or self._is_alone(text, mention) or self._is("subject", text, mention):
            return PossibleName(mention, sure=True)
        is_owned = self._is("owned", text, mention)
        if is_ordinary:
            is_marked = self._is_capitalised(text, mention)
            fair = is_marked or (not is_owned and self._is("place", text, mention))
            return PossibleName(mention, sure=(is_marked or is_likely) and not is_owned, fair=fair)
        is_aside = is_owned or self._is("means", text, mention)  # "on my iPhone", "with PayPal"
        return PossibleName(
            mention, sure=not is_aside, fair=not (is_owned and name and name.ordinary)
        )

    def _unknown(self, text: str, mention: Mention, *, is_list: bool) -> PossibleName | None:
        key = key_of(mention.typed)
        if len(key) < SHORTEST_UNKNOWN or key[0].isdigit() or self._is_filler(mention.typed):
            return None
        if self._is_word(key):
            is_named = self._is_capitalised(text, mention) and self._is("subject", text, mention)
            return PossibleName(mention, sure=True) if is_named or is_list else None
        near = self._names.similar(key)
        known = self._names.directory.names
        meant = [known[x] for x in near if x in known and is_clear_typo(key, x)]
        is_subject = is_list or self._is("subject", text, mention)
        is_owned = self._is("owned", text, mention)
        is_host = self._is("host", text, mention) and not is_owned
        is_placed = self._is("place", text, mention) and not is_owned
        is_a_form = is_derived(key, self._language)
        is_wordlike = is_a_form or sounds_native(key, self._language)
        if len({name.site for name in meant}) == 1:
            may_be_a_name = is_placed or not is_wordlike or self._is_alone(text, mention)
            if is_subject or is_host or (may_be_a_name and not meant[0].ordinary):
                return PossibleName(replace(mention, site=meant[0].site), sure=True)
        mention = replace(mention, suggestions=self._names.suggest(near))
        is_marked = self._is_capitalised(text, mention)
        if is_subject or self._is_alone(text, mention):
            is_fair = not (is_typo(key, self._language) if is_subject else is_owned or is_a_form)
            return PossibleName(mention, sure=is_list or is_marked or not is_wordlike, fair=is_fair)
        if is_host and not is_typo(key, self._language):
            return PossibleName(mention, sure=False, fair=True)
        if is_wordlike and not is_marked:
            return None
        opens = not WORD.search(text, 0, mention.start)
        is_bare = (is_marked or opens) and not is_owned
        return PossibleName(
            mention, sure=False, fair=(is_placed or is_bare) and not mention.typed.isupper()
        )

    def _with_listed(self, text: str, found: list[PossibleName], kept: list[bool]) -> list[bool]:
        """Return `kept`, which says which candidates count, with those listed beside them."""
        pairs = [
            (index, index + 1)
            for index, (left, right) in enumerate(pairwise(found))
            if self._are_listed(text, left.mention, right.mention)
        ]
        for one, other in [*pairs, *((right, left) for left, right in reversed(pairs))]:
            left, right = (found[index].mention for index in sorted((one, other)))
            is_joined = text[left.end : right.start].strip(" -")
            kept[other] = kept[other] or (kept[one] and bool(is_joined))
        return kept

    def _with_roles(self, text: str, mentions: list[Mention]) -> list[Mention]:
        """Mark those that would get the data. An unknown word there is no site."""
        marked = [replace(x, recipient=self._is("recipient", text, x)) for x in mentions]
        for index, (left, right) in enumerate(pairwise(mentions)):
            if marked[index].recipient and self._are_listed(text, left, right):
                marked[index + 1] = replace(right, recipient=True)
        return [mention for mention in marked if mention.site or not mention.recipient]

    def _is(self, role: str, text: str, mention: Mention) -> bool:
        before, after = text[: mention.start][-AROUND:], text[mention.end :][:AROUND]
        around = f"{before.replace('§', ' ')}§{after.replace('§', ' ')}"
        return has_phrase("names", role, around, self._language)

    def _are_listed(self, text: str, left: Mention, right: Mention) -> bool:
        between = unaccented(text[left.end : right.start])
        return bool(patterns("names", self._language)["joint"].fullmatch(between))

    def _is_alone(self, text: str, mention: Mention) -> bool:
        return self._is_filler(f"{text[: mention.start]} {text[mention.end :]}")

    def _is_filler(self, text: str) -> bool:
        return not patterns("other", self._language)["filler"].sub("", unaccented(text))

    def _is_capitalised(self, text: str, mention: Mention) -> bool:
        """Return whether a capital marks it as a name, which in German none does."""
        opens = not re.search(r"[\w,]\s*$|\w['’]$", text[: mention.start])
        marks_names = words_for("capitals", self._language) == "names"
        return marks_names and mention.typed[0].isupper() and not (opens or text.isupper())

    def _is_word(self, key: str) -> bool:
        return is_word(key, self._language)


def words_beside_names(text: str, names: KnownNames) -> list[str]:
    """Return a message's words but for addresses and known names, which tell no language."""
    names.learn_new_sites()
    text = narrow(text)
    words, index, own = _words(text, list(_addresses(text, names))), 0, []
    while index < len(words):
        length, _ = _name_at(text, words, index, names)
        if not length and words[index][0][0].isalpha():
            own.append(words[index][0])
        index += max(length, 1)
    return own


def _addresses(text: str, names: KnownNames) -> Iterator[AddressSpan]:
    return find_addresses(UNSPACED.sub(" ", text), names.is_site, names.is_name, in_english=False)


def _words(text: str, addresses: list[AddressSpan]) -> list[re.Match[str]]:
    edges = [0, *(edge for x in addresses for edge in (x.start, x.end)), len(text)]
    stretches = zip(edges[::2], edges[1::2], strict=True)
    return [word for start, end in stretches for word in WORD.finditer(text, start, end)]


def _name_at(
    text: str, words: list[re.Match[str]], first: int, names: KnownNames
) -> tuple[int, str]:
    """Return the length in words, and the key, of the longest known name that starts at `first`."""
    key, found = "", (0, "")
    for length, word in enumerate(words[first : first + MOST_WORDS], 1):
        if key:
            gap = text[words[first + length - 2].end() : word.start()]
            if gap not in INSIDE_A_NAME or not names.starts_name(key):
                break
        key += key_of(word[0])
        if names.is_name(key):
            found = length, key
    return found
