"""The one language in which a document is read, even if it is written in several."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from knowledge.document.sentences import Kind, Sentence, prose_of, sentences_of
from knowledge.document.tree import Document
from knowledge.languages.detect import ENGLISH, UNKNOWN, language_of, language_shares
from knowledge.languages.pack import POLICY_LANGUAGES

TRANSLATION = 0.55  # the least length of a text, as a share of its translation's
LARGE_PART = 0.15  # of a page; less is a quotation or an address, and stays


@dataclass(frozen=True)
class ChosenText:
    """A document's sentences in one language.

    `translations` are the other languages that the page has as much in. `omitted` is whether it
    has a part in another language that is too short or too long to be a translation.
    """

    sentences: list[Sentence]
    language: str
    translations: tuple[str, ...] = ()
    omitted: bool = False


def language_in(sentences: Sequence[Sentence]) -> str:
    """Return the code of the language to read the sentences in. Too few to tell are English."""
    return _chosen(_shares(sentences))


def in_one_language(document: Document) -> ChosenText:
    """Return the document's sentences, without its large parts in other languages.

    An English part always stays, since the multilingual models read English too.
    """
    sentences = sentences_of(document)
    shares = _shares(sentences)
    language = _chosen(shares)
    if language not in POLICY_LANGUAGES:
        return ChosenText(sentences, language)
    if language != ENGLISH:
        sentences = sentences_of(document, language)
    others = [x for x in shares if x not in (language, ENGLISH) and shares[x] >= LARGE_PART]
    if not others:
        return ChosenText(sentences, language)
    translations = tuple(x for x in others if shares[x] >= TRANSLATION * shares[language])
    kept = _without(others, sentences, language)
    return ChosenText(kept, language, translations, omitted=len(translations) < len(others))


def _shares(sentences: Sequence[Sentence]) -> dict[str, float]:
    shares = language_shares(sentence.text for sentence in prose_of(sentences))
    return {code: share for code, share in shares.items() if code != UNKNOWN} or shares


def _chosen(shares: dict[str, float]) -> str:
    """Return English or else another of our languages, if the whole policy may be in it."""
    whole = [code for code, share in shares.items() if share >= TRANSLATION * max(shares.values())]
    if ENGLISH in whole or not whole:
        return ENGLISH
    return next((code for code in whole if code in POLICY_LANGUAGES), whole[0])


def _without(others: Collection[str], sentences: list[Sentence], language: str) -> list[Sentence]:
    """Return the sentences that are not in `others`. A doubtful line goes with the one before."""
    kept, current = [], language
    for sentence in sentences:
        found = language_of(sentence.text)
        is_clear = found in (language, ENGLISH, *others)
        current = found if is_clear else current
        if current not in others or (not is_clear and sentence.kind is Kind.HEADING):
            kept.append(sentence)
    numbers = {old: new for new, old in enumerate(dict.fromkeys(x.segment for x in kept))}
    return [replace(sentence, segment=numbers[sentence.segment]) for sentence in kept]
