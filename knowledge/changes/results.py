"""What a comparison yields."""

from dataclasses import dataclass
from enum import StrEnum

from knowledge.document.sentences import Sentence
from knowledge.verdicts.verdict import Verdict


class Effect(StrEnum):
    """What a change means for the person whose data it is. Neutral also means "can't tell"."""

    WORSE = "worse"
    NEUTRAL = "neutral"
    BETTER = "better"


BY_IMPORTANCE = (Effect.WORSE, Effect.BETTER, Effect.NEUTRAL)


def effect_of(gain: float) -> Effect:
    """Return the effect of a number that is positive if the user is better off."""
    if gain == 0:
        return Effect.NEUTRAL
    return Effect.BETTER if gain > 0 else Effect.WORSE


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
class Shift:
    """A changed verdict. `change` is the place, in `changes`, of the change behind it."""

    old: Verdict
    new: Verdict
    effect: Effect
    change: int

    @property
    def topic(self) -> str:
        """A practice, "sell", or a kind of recipient: "marketers" or "advertisers"."""
        return self.new.topic

    @property
    def has_risk(self) -> bool:
        """The risk of selling or sharing rests on the whole policy, which one document isn't."""
        return self.new.question.practice is not None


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
