"""Web addresses in a message, told apart from e-mail addresses, file names and missing spaces."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from knowledge.sites import site_of, web_url
from nlu.languages.en.vocabulary import MARKS, key_of, vocabulary

# One character for one, so that offsets hold.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3002: 46, 0xFF61: 46}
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
class Address:
    """A span that holds no names. `site` is None if it is malformed, or not meant as a site."""

    start: int
    end: int
    site: str | None = None
    url: str | None = None
    meant_as_site: bool = True
    label_start: int | None = None


def narrow(text: str) -> str:
    """Full-width letters and punctuation as their ASCII forms."""
    return text if text.isascii() else text.translate(_NARROW)


def find_addresses(
    text: str, is_site: Callable[[str], bool], is_name: Callable[[str], bool]
) -> Iterator[Address]:
    """`is_site` and `is_name` say what is known, which settles "hide.me" and "spotify.is it"."""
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
            yield Address(start, position, meant_as_site=False)
        elif match["scheme"] or match["label"]:
            yield _read(start, typed, match.start())
        elif match["rest"]:
            address = _read(start, typed)
            if address.site or any(map(str.isalpha, match["host"].rpartition(".")[2][1:])):
                yield address
        elif bare := _read_bare(text, start, typed, is_site, is_name):
            yield bare


def _link_target(typed: str) -> str:
    depth = 0
    for index, character in enumerate(typed):
        depth += (character == "(") - (character == ")")
        if depth < 0:
            return typed[:index]
    return typed


def _trim(typed: str) -> str:
    """Drops the sentence's punctuation, but keeps a bracket that the address itself opened."""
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


def _read(start: int, typed: str, label_start: int | None = None) -> Address:
    # Browsers read a backslash as a slash, so it ends the host here too.
    address = _SCHEME_TYPO.sub(r"\1://", typed.replace("\\", "/"))
    if not re.match(r"\w+://", address):
        address = f"https://{address}"
    url = web_url(address)
    full = url is not None and (url.raw_path != b"/" or url.scheme == "http")
    site = site_of(address) if url else None
    return Address(start, start + len(typed), site, str(url) if full else None, True, label_start)


def _read_bare(
    text: str, start: int, host: str, is_site: Callable[[str], bool], is_name: Callable[[str], bool]
) -> Address | None:
    """Dotted words with no scheme, port or path. None where they are just words."""
    words = vocabulary()
    end = start + len(host)
    stem, _, ending = host.lower().rpartition(".")
    if len(ending) < 2 and not ending.isdigit():
        return None
    site = site_of(host)
    address = Address(start, end, site)
    if site and (is_site(site) or stem == "www"):
        return address
    if ending.isdigit():
        return address if site else None
    last = _LAST_WORD.search(text[max(start - 20, 0) : start])
    following = _NEXT_WORD.match(text, end)
    before, after = key_of(last[1]) if last else "", key_of(following[1]) if following else ""
    is_subject = before in words.auxiliary and not (stem in words.grammar or stem in words.topic)
    if ending in words.extension and not (
        site and (stem.startswith("www.") or (is_subject and after in words.verb))
    ):
        return Address(start, end, meant_as_site=False)
    starts_question = (ending in words.auxiliary or ending == "how") and (
        after in words.pronoun or after in words.determiner or is_name(after)
    )
    starts_sentence = ending in words.grammar or ending in words.verb
    if "." in stem and (starts_question or (starts_sentence and not site)):
        head = host[: host.rindex(".")]
        return Address(start, start + len(head), named) if (named := site_of(head)) else None
    if site is None:
        mistyped = any(OSA.distance(ending, usual) < 2 for usual in ("com", "org", "net"))
        if ending in words.grammar or stem in words.never_a_name:
            return None
        return address if mistyped or ending not in words.english or is_subject else None
    if starts_sentence and "." not in stem and not (is_subject and not starts_question):
        if starts_question or (stem in words.never_a_name and (after or before)):
            return None
        expected = before in words.preposition or before in words.command or before in words.versus
        runs_on = after and after not in words.versus and after not in words.topic
        if runs_on and not expected and (stem in words.english or is_name(stem)):
            return None if before or after in words.grammar else address
    return address
