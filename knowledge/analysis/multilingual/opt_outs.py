"""The ways to opt out that a policy offers: a sentence that offers one, with its addresses."""

from collections.abc import Iterator, Sequence

from knowledge.analysis.findings import OptOut
from knowledge.analysis.multilingual.features import Parsed
from knowledge.analysis.multilingual.models import chances_by
from knowledge.analysis.opt_outs.addresses import LinkSpan, addresses_in, link_target, url_key
from knowledge.analysis.opt_outs.candidates import BARE, LONGEST_RUN
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.sites import brand

LIKELY = 0.5
NO_OFFER, BARE_RIGHT = "none", "right"  # the labels that are no party


def find_ways(parsed: Sequence[Parsed], vectors: Vectors, base: str) -> list[OptOut]:
    """Return the choices, best first, with each address once. `base` may be ""."""
    sentences = [x.sentence for x in parsed]
    parties, party_chances = chances_by("opt_out_party", parsed, vectors)
    purposes, purpose_chances = chances_by("opt_out_purpose", parsed, vectors)
    found = []
    for number, sentence in enumerate(sentences):
        chances = dict(zip(parties, party_chances[number].tolist(), strict=True))
        chance = 1 - chances.pop(NO_OFFER)
        if chance < LIKELY or sentence.kind is Kind.HEADING:
            continue
        party = max(chances, key=lambda name: chances[name])
        purpose = purposes[int(purpose_chances[number].argmax())]
        links = [
            OptOut(place, url, address.label, _party_of(url, party, base), purpose, chance)
            for place, address in _addresses(sentences, number)
            if (url := link_target(address.href, base))
        ]
        if links:
            found += links
        elif party == BARE_RIGHT:
            found.append(OptOut(number, None, "", "first", purpose, chance, has_route=False))
        else:
            found.append(OptOut(number, None, "", party, purpose, chance))
    best: dict[str, OptOut] = {}
    for way in sorted(found, key=lambda way: (way.url is None, -way.probability)):
        best.setdefault(url_key(way.url) if way.url else sentences[way.sentence].text, way)
    return list(best.values())


def _addresses(sentences: Sequence[Sentence], number: int) -> Iterator[tuple[int, LinkSpan]]:
    """Yield the sentence's addresses, and those of the bare links that follow its colon."""
    yield from ((number, address) for address in addresses_in(sentences[number]))
    if not sentences[number].text.endswith(":"):
        return
    for place in range(number + 1, len(sentences))[:LONGEST_RUN]:
        found = addresses_in(sentences[place])
        if not found or len(sentences[place].text) - sum(len(x.label) for x in found) >= BARE:
            return
        yield from ((place, address) for address in found)


def _party_of(url: str, by_words: str, base: str) -> str:
    """Return who offers a link. Its host says more than the words do, unless it is a mailbox."""
    own, linked = (brand(url_key(x).partition("/")[0]) for x in (base, url))
    if url.startswith("mailto:"):
        return "third" if by_words == "third" else "first"
    if own == linked:
        return "first"
    if by_words == BARE_RIGHT or (by_words == "first" and own):
        return "third"
    return by_words
