"""The places in a document that might offer a choice. The models then decide among them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from knowledge.analysis.opt_outs.addresses import LinkSpan, addresses_in, link_target, url_key
from knowledge.document.sentences import Kind, Sentence
from knowledge.sites import brand

# These two are matched against lower-case text.
STOPPING = re.compile(
    r"\b(?:opt(?:s|ed|ing)?\b|optout|unsubscri|do.?not.?(?:sell|share)|privacy choices|preferences"
    r"|settings?\b|disabl|(?:turn|switch)\w* (?:\w+ ){0,3}off|block|reject|refuse|stop\b"
    r"|global privacy|gpc\b|no longer|(?:not|don.t) (?:want|wish)|removed? from"
    r"|(?:rather|prefer) not|(?:object(?:s|ion|ing)?\b|withdraw).{0,150}(?:marketing|advertis))"
)
CHOOSING = re.compile(
    r"choice|preference|setting|opt.?out|unsubscri|donotsell|aboutads|networkadvertising|cookie"
    r"|\b(?:withdraw|object|manag|control|prevent|limit|deactivat|adjust|decline|remov|prefer"
    r"|revoke|direct marketing|exclude|choose not)"
)
SECTION = re.compile(r"(?i)\b(?:section|below|above)\b")
SHORT = 70  # with fewer characters than this beside its link, a sentence leans on the one before
BARE = 35  # and with fewer than this, it is only an entry in a list of links
LONGEST_RUN = 12
STAND_IN = "https://site.invalid/"  # tells a relative link from a script when the base is unknown


@dataclass(frozen=True)
class OptOutCandidate:
    """An address in sentence `number`, or with no `address`, the sentence itself.

    `own` says that the address is the publisher's. `mentions` counts the document's links to it.
    `url` is None if it can't be made absolute.
    """

    number: int
    address: LinkSpan | None = None
    url: str | None = None
    own: bool = False
    mentions: int = 1


def candidates_in(sentences: Sequence[Sentence], base: str) -> list[OptOutCandidate]:
    """Return the addresses near words of choice, and other sentences that say how to stop."""
    addresses = [addresses_in(sentence) for sentence in sentences]
    every = [address for found in addresses for address in found]
    publishers = _publishers(base, [address.href for address in every])
    itself = _own_pages(sentences, every)
    mentions = Counter(url_key(address.href) for address in every)
    candidates = []
    for number, sentence in enumerate(sentences):
        links = []
        for address in addresses[number]:
            page = url_key(address.href)
            if page in itself:
                continue
            around = f"{introduction(sentences, number, address)} {sentence.text} {address.href}"
            around = around.lower()
            near = f"{around} {just_before(sentences, number)}".lower()
            if not (STOPPING.search(near) or CHOOSING.search(around)):
                continue
            url = link_target(address.href, base)
            if url or (not base and link_target(address.href, STAND_IN)):
                own = url is None or any(name in _host(url) for name in publishers)
                links.append(OptOutCandidate(number, address, url, own, mentions[page]))
        candidates += links
        is_statement = sentence.kind is not Kind.HEADING and not links
        if is_statement and STOPPING.search(sentence.text.lower()):
            candidates.append(OptOutCandidate(number))
    return candidates


def just_before(sentences: Sequence[Sentence], number: int) -> str:
    """Return the two sentences before this one, as far as they are in its paragraph."""
    earlier = sentences[max(number - 2, 0) : number]
    return " ".join(x.text for x in earlier if x.segment == sentences[number].segment)


def introduction(sentences: Sequence[Sentence], number: int, address: LinkSpan | None) -> str:
    """Return the sentence's lead-in, or else the sentence that introduces the link, or ""."""
    first = opener(sentences, number, address)
    return sentences[number].lead_in or (sentences[first].text if first < number else "")


def opener(sentences: Sequence[Sentence], number: int, address: LinkSpan | None) -> int:
    """Return the number of the sentence that introduces a link.

    For a link that stands nearly alone, that is the sentence before its run of links. For any other
    it is `number`.
    """
    if address and _length_beside(sentences[number], [address]) < SHORT:
        for earlier in reversed(range(max(number - LONGEST_RUN, 0), number)):
            addresses = addresses_in(sentences[earlier])
            if not addresses or _length_beside(sentences[earlier], addresses) >= BARE:
                return earlier
    return number


def _length_beside(sentence: Sentence, addresses: Sequence[LinkSpan]) -> int:
    """Return how many of the sentence's characters are outside the addresses."""
    return len(sentence.text) - sum(len(address.label) for address in addresses)


def _own_pages(sentences: Sequence[Sentence], addresses: Sequence[LinkSpan]) -> set[str]:
    """Return the keys of the addresses that seem to be the document's own.

    Its address may be unknown or have moved, but its links to itself give it away: they point at
    places in one page, and are named for its headings.
    """
    headings = {_name(x.text) for x in sentences if x.kind is Kind.HEADING}
    places = {
        (url_key(address.href), address.href.partition("#")[2])
        for address in addresses
        if "#" in address.href
        and (_name(address.label) in headings or SECTION.search(address.label))
    }
    return {page for page, count in Counter(page for page, _ in places).items() if count > 1}


def _name(title: str) -> str:
    """Return a heading's words, without its number."""
    return " ".join(word for word in re.findall(r"[a-z]+", title.lower()) if len(word) > 2)


def _host(url: str) -> str:
    if url.startswith("mailto:"):
        return url_key(url).rpartition("@")[2]
    return urlsplit(url).hostname or ""


def _publishers(base: str, hrefs: list[str]) -> set[str]:
    """Return the site's name and its usual mailbox's: a parent company often answers the mail."""
    urls = (link_target(href, base) for href in hrefs if href.lower().startswith("mailto:"))
    mailboxes = Counter(_host(url) for url in urls if url)
    hosts = [url_key(base).partition("/")[0], *(host for host, _ in mailboxes.most_common(1))]
    # A very short name would be found inside strangers' names.
    return {brand(host) if len(brand(host)) > 3 else host for host in hosts if host}
