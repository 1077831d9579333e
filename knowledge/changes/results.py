"""What a comparison yields. It is plain data, so that it can be stored or sent between machines."""

from dataclasses import dataclass
from enum import StrEnum

from knowledge.document.sentences import Sentence
from knowledge.taxonomy.risk import Risk


class Effect(StrEnum):
    """What a change means for the person whose data it is. Neutral also means "can't tell"."""

    WORSE = "worse"
    NEUTRAL = "neutral"
    BETTER = "better"


class Reason(StrEnum):
    """Why a change is material."""

    NEGATION = "negation"
    NUMBER = "number"
    COMMITMENT = "commitment"  # "will" became "may", or the reverse
    CONTEXT = "context"  # the same words now complete another list or table row
    TERMS = "terms"  # a kind of data, a recipient, a purpose, a right or a condition
    STATEMENT = "statement"  # a whole sentence, list item or table cell came or went


class Switch(StrEnum):
    """Why two texts are not versions of one document."""

    LANGUAGE = "language"
    REGION = "region"


@dataclass(frozen=True)
class Phrase:
    """Words that only one version has, at `start` in its excerpt, and their governing verb."""

    text: str
    start: int
    verb: str | None


@dataclass(frozen=True)
class Excerpt:
    """Sentences that follow each other in one version. `number` is the first one's number."""

    sentences: tuple[Sentence, ...]
    number: int

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def numbers(self) -> range:
        return range(self.number, self.number + len(self.sentences))


@dataclass(frozen=True)
class Change:
    """One passage that was added (`old` is None), removed (`new` is None) or reworded.

    `reason` is None unless the change is material.
    """

    old: Excerpt | None
    new: Excerpt | None
    categories: tuple[str, ...]
    removed: tuple[Phrase, ...]
    added: tuple[Phrase, ...]
    material: bool
    effect: Effect
    reason: Reason | None


@dataclass(frozen=True)
class Stand:
    """One version's answer on a practice. `says` follows a site's name, where it is declared.

    `ground` is the sentence that best supports it. It is `doubted` if another may say otherwise.
    """

    answer: str
    risk: Risk | None = None
    says: str = ""
    ground: Sentence | None = None
    doubted: bool = False


@dataclass(frozen=True)
class Shift:
    """A changed verdict or risk. `change` is the place, in `changes`, of the one behind it.

    `practice` is a declared practice, "sell", or a kind of recipient: "marketers", "advertisers".
    """

    practice: str
    old: Stand
    new: Stand
    effect: Effect
    change: int


@dataclass(frozen=True)
class Comparison:
    """What changed between two versions. `url` is the new version's address.

    `changes` and `shifts` have the most important first. After a `switch` the two texts are not
    versions of one document, so nothing else is set.
    """

    material: bool = False
    changes: tuple[Change, ...] = ()
    shifts: tuple[Shift, ...] = ()
    rewritten: bool = False
    switch: Switch | None = None
    url: str = ""
