"""Web addresses in a message, told apart from e-mail addresses, file names and missing spaces."""

import re
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass

from rapidfuzz.distance import OSA

from knowledge.sites import site_of, web_url
from nlu.languages.en.vocabulary import vocabulary
from nlu.languages.keys import MARKS, key_of

# One character for one, so that offsets hold.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    0x3002: ord("."),
    0xFF61: ord("."),
}
_LABEL = rf"[\w{MARKS}-]++"
_IN_URL = r"""[^\s<>"`“”«»|]"""
_CANDIDATE = re.compile(
    rf"""
    (?P<label>\[[^\[\]\n]{{0,200}}+\]\(<?(?=https?://|{_LABEL}\.\w))?
    (?<![\w{MARKS}-])[_-]*+
    (?P<address>
        (?P<scheme>[a-z]{{2,10}}://|https?:/|https?//)(?:(?![,;]https?:){_IN_URL})++
      | (?P<user>[\w.+%:-]{{1,64}}+@)?
        (?P<host>{_LABEL}(?:\.{_LABEL})++|localhost(?=:\d)|\[[0-9a-f]*+:[0-9a-f:]++\])
        (?P<rest>(?::\d++)?(?:(?:/|\?(?=[\w-]++=)|\#(?=\w)){_IN_URL}*+)?)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_SCHEME_TYPO = re.compile(r"^(https?):?/+", re.IGNORECASE)
_HOST_THEN_PROSE = re.compile(r"\w+:?/+[^/?#@]*?(?=[,;!'’)][^/@]*$|\?[^=]*$)")
_TRAILING = ".,;:!?'’…*_~"
_LAST_WORD = re.compile(r"(\w+)[\s\"'“‘(<]*$")
_NEXT_WORD = re.compile(r" {1,3}(\w+)")


@dataclass(frozen=True, slots=True)
class AddressSpan:
    """A stretch of a message that is an address of some kind, and so holds no names.

    `site` is None if the address is malformed or not `meant_as_site`, as an e-mail address or a
    file name is not. `url` is set if it says more than the site. `label_start` is where its
    Markdown link or its scheme begins.
    """

    start: int
    end: int
    site: str | None = None
    url: str | None = None
    _: KW_ONLY
    meant_as_site: bool = True
    label_start: int | None = None


def narrow(text: str) -> str:
    """Return the text with full-width letters and punctuation in their ASCII forms."""
    return text if text.isascii() else text.translate(_NARROW)


def find_addresses(
    text: str,
    is_site: Callable[[str], bool],
    is_name: Callable[[str], bool],
    *,
    in_english: bool = True,
) -> Iterator[AddressSpan]:
    """Yield the addresses in the text, in order.

    `is_site` and `is_name` say what is known, which settles "hide.me" and "spotify.is it".
    Only `in_english` can the ending of "shop.it" or "shop.so" be the start of a sentence.
    """
    position = 0
    while match := _CANDIDATE.search(text, position):
        start, typed = match.start("address"), match["address"]
        if match["label"]:
            typed = _link_target(typed)
        elif match["scheme"] and (host := _HOST_THEN_PROSE.match(typed)):
            typed = host[0]
        typed = _trim(typed)
        position = start + max(len(typed), 1)
        if match["user"] and (typed.lower().startswith("mailto:") or "/" not in match["rest"]):
            yield AddressSpan(start, position, meant_as_site=False)
        elif match["scheme"] or match["label"]:
            yield _parse(start, typed, match.start())
        elif match["rest"]:
            address = _parse(start, typed)
            if address.site or any(map(str.isalpha, match["host"].rpartition(".")[2][1:])):
                yield address
        elif not in_english and (plain := _by_its_ending(start, typed)):
            yield plain
        elif bare := _parse_bare(text, start, typed, is_site, is_name):
            yield bare


def _link_target(typed: str) -> str:
    """Return a Markdown link's target: the text up to its closing bracket."""
    depth = 0
    for index, character in enumerate(typed):
        depth += (character == "(") - (character == ")")
        if depth < 0:
            return typed[:index]
    return typed


def _trim(typed: str) -> str:
    """Drop the sentence's punctuation, but keep a bracket that the address itself opened."""
    spare = {right: typed.count(right) - typed.count(left) for left, right in ("()", "[]", "{}")}
    end = len(typed)
    while end:
        last = typed[end - 1]
        if spare.get(last, 0) > 0:
            spare[last] -= 1
        elif last not in _TRAILING and (last.isascii() or last.isalnum() or "/" not in typed):
            break
        end -= 1
    return re.sub("['’]s$", "", typed[:end])


def _parse(start: int, typed: str, label_start: int | None = None) -> AddressSpan:
    # Browsers read a backslash as a slash, so it ends the host here too.
    address = _SCHEME_TYPO.sub(r"\1://", typed.replace("\\", "/"))
    if not re.match(r"\w+://", address):
        address = f"https://{address}"
    url = web_url(address)
    says_more = url is not None and (url.raw_path != b"/" or url.scheme == "http")
    site = site_of(address) if url else None
    return AddressSpan(
        start, start + len(typed), site, str(url) if says_more else None, label_start=label_start
    )


def _by_its_ending(start: int, host: str) -> AddressSpan | None:
    site, is_file = site_of(host), host.lower().rpartition(".")[2] in vocabulary().extension
    return AddressSpan(start, start + len(host), site) if site and not is_file else None


def _parse_bare(
    text: str, start: int, host: str, is_site: Callable[[str], bool], is_name: Callable[[str], bool]
) -> AddressSpan | None:
    """Parse dotted words with no scheme, port or path. Return None if they are just words."""
    lists = vocabulary()
    end = start + len(host)
    stem, _, ending = host.lower().rpartition(".")
    if len(ending) < 2 and not ending.isdigit():
        return None
    site = site_of(host)
    address = AddressSpan(start, end, site)
    if site and (is_site(site) or stem == "www"):
        return address
    if ending.isdigit():
        return address if site else None
    last = _LAST_WORD.search(text[max(start - 20, 0) : start])
    following = _NEXT_WORD.match(text, end)
    before, after = key_of(last[1]) if last else "", key_of(following[1]) if following else ""
    is_subject = before in lists.auxiliary and not (stem in lists.grammar or stem in lists.topic)
    if ending in lists.extension and not (
        site and (stem.startswith("www.") or (is_subject and after in lists.verb))
    ):
        return AddressSpan(start, end, meant_as_site=False)
    starts_question = (ending in lists.auxiliary or ending == "how") and (
        after in lists.pronoun or after in lists.determiner or is_name(after)
    )
    starts_sentence = ending in lists.grammar or ending in lists.verb
    if "." in stem and (starts_question or (starts_sentence and not site)):
        head = host[: host.rindex(".")]
        head_site = site_of(head)
        return AddressSpan(start, start + len(head), head_site) if head_site else None
    if site is None:
        mistyped = any(OSA.distance(ending, usual) < 2 for usual in ("com", "org", "net"))
        if ending in lists.grammar or stem in lists.never_a_name:
            return None
        return address if mistyped or ending not in lists.english or is_subject else None
    if starts_sentence and "." not in stem and not (is_subject and not starts_question):
        if starts_question or (stem in lists.never_a_name and (after or before)):
            return None
        expected = before in lists.preposition or before in lists.command or before in lists.versus
        runs_on = after and after not in lists.versus and after not in lists.topic
        if runs_on and not expected and (stem in lists.english or is_name(stem)):
            return None if before or after in lists.grammar else address
    return address
