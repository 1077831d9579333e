"""Compare two versions of one document."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from knowledge.analysis import scope
from knowledge.changes import multilingual
from knowledge.changes.alignment import Alignment, Encode, align
from knowledge.changes.describing import describe
from knowledge.changes.results import Comparison, Effect, Switch
from knowledge.changes.shifts import find_shifts
from knowledge.changes.words import keys_of
from knowledge.document.screening import word_count
from knowledge.document.sentences import Sentence
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError, Status
from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import POLICY_LANGUAGES
from knowledge.models.encoder import DIMENSIONS, Vectors
from knowledge.policy import AnalysedDocument
from knowledge.verdicts.verdict import SELL

REWRITTEN = 0.6  # the share of both versions' words that is in changed sentences
FEWEST_REWRITTEN = 12  # changes; fewer can be read one by one
ALIKE = 0.5  # the share of their words that two texts have in common
DOUBTFUL = (Status.NO_POLICY, Status.UNREADABLE)

EncodeIn = Callable[[str], Encode]  # gives the way to encode the texts of one language


def compare(old: AnalysedDocument, new: AnalysedDocument) -> Comparison:
    """Return what changed between two analysed versions, using their stored vectors.

    Both are judged afresh by today's models, so a new model does not look like a new policy.
    """
    known = {
        sentence.text: vector
        for document in (old, new)
        for sentence, vector in zip(document.analysis.sentences, document.vectors, strict=True)
    }
    if old.analysis.language != new.analysis.language:
        return Comparison(switch=Switch.LANGUAGE, url=new.url)
    before, after, encode = old.analysis.sentences, new.analysis.sentences, remembering(None, known)
    return compare_sentences(before, after, encode, new.url, new.analysis.language)


def compare_pages(old: PolicyPage, new: PolicyPage, encode_in: EncodeIn) -> Comparison:
    """Return what changed between two pages that haven't been analysed."""
    if old.language != new.language:
        return Comparison(switch=Switch.LANGUAGE, url=new.page.url)
    language = new.language if new.language in POLICY_LANGUAGES else ENGLISH
    encode = encode_in(language)
    return compare_sentences(old.sentences, new.sentences, encode, new.page.url, language)


def remembering(encode: Encode | None, known: dict[str, Vectors]) -> Encode:
    """Return an encoder that calls `encode` only for texts not in `known`, and adds them to it."""

    def lookup(texts: Sequence[str]) -> Vectors:
        if encode and (missing := [x for x in dict.fromkeys(texts) if x not in known]):
            known.update(zip(missing, encode(missing), strict=True))
        return np.array([known[text] for text in texts], np.float32).reshape(-1, DIMENSIONS)

    return lookup


def compare_sentences(
    old: Sequence[Sentence],
    new: Sequence[Sentence],
    encode: Encode,
    url: str = "",
    language: str = ENGLISH,
) -> Comparison:
    """Return what changed, encoding once each sentence that the result depends on."""
    encode = remembering(encode, {})
    alignment = align(old, new, encode)
    rewritten = _is_rewritten(old, new, alignment)
    if _region_switched(old, new, rewritten=rewritten):
        return Comparison(switch=Switch.REGION, url=url)
    if language == ENGLISH:
        changes = describe(old, new, alignment.matches, encode)
    else:
        changes = multilingual.describe(old, new, alignment.matches, encode, language)
    shifts = find_shifts(old, new, changes, encode, language)
    # The changes behind the shifts come first. A shift tells a direction that the words didn't.
    effects = {
        shift.change: shift.effect
        for shift in reversed(shifts)
        if shift.topic == SELL or changes[shift.change].effect is Effect.NEUTRAL
    }
    order = list(dict.fromkeys([*(shift.change for shift in shifts), *range(len(changes))]))
    return Comparison(
        material=any(change.material for change in changes),
        changes=tuple(
            replace(changes[index], effect=effects.get(index, changes[index].effect))
            for index in order
        ),
        shifts=tuple(replace(shift, change=order.index(shift.change)) for shift in shifts),
        rewritten=rewritten,
        url=url,
    )


def _is_rewritten(old: Sequence[Sentence], new: Sequence[Sentence], alignment: Alignment) -> bool:
    kept = 2 * word_count([old[number] for number in alignment.same])
    changed = 1 - kept / max(word_count(old) + word_count(new), 1)
    return changed >= REWRITTEN and len(alignment.matches) >= FEWEST_REWRITTEN


def _region_switched(old: Sequence[Sentence], new: Sequence[Sentence], *, rewritten: bool) -> bool:
    """Return whether the two texts are policies for different regions.

    Naming a region where none was named is only an edit, unless the rest is rewritten too.
    """
    was, now = (scope.region_of(scope.name_of("", version), version) for version in (old, new))
    if was and now:
        return set(was.split(", ")).isdisjoint(now.split(", "))
    return rewritten and was != now


def comparison_error(page: PolicyPage, other: PolicyPage) -> ReadError | None:
    """Return why `page` can't be compared with `other`, or None if it can.

    A bot wall or an emptied page is no version. An excerpt is one, if the other is like it.
    """
    fault = page.refusal()
    if not (fault and fault.status in DOUBTFUL):
        return fault
    own, others = (
        {key for sentence in version.sentences for key in keys_of(sentence.text)}
        for version in (page, other)
    )
    return None if own and len(own & others) >= ALIKE * len(own | others) else fault
