"""A question about a policy, and the verdict on it."""

import re
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from knowledge.analysis.disclosures import Recipient
from knowledge.languages.detect import ENGLISH
from knowledge.models.encoder import Vectors
from knowledge.policy import Passage
from knowledge.regions import Region
from knowledge.taxonomy.practice import Answer, Practice
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.routes.steps import Steps

SELL, SHARE, OPT_OUT = "sell", "share", "opt_out"
UNREAD = "unread"  # the reason for a risk that would be low, had the whole policy been read
UNJUDGED = "unjudged"  # the claim where no model could judge the question in that language
# "yes_no" only where a yes means that the practice happens. "ambiguous" where a yes or a no could
# be taken either way, as in "not even timestamps?".
Form = Literal["yes_no", "ambiguous", "how_to", "for_a_child", "date", ""]
SELLING = re.compile(r"(?i)\b(sell|sold|sale|rent|moneti|money|paid for)")


@dataclass(frozen=True)
class Question:
    """One thing that a person asks. Its `vector`, an English one, only orders the quotes."""

    intent: str
    text: str = ""
    vector: Vectors | None = None
    categories: tuple[str, ...] = ()
    practice: Practice | None = None
    recipient: Recipient | None = None  # "does it share with advertisers?"
    purposes: tuple[str, ...] = ()  # "how do I stop their emails?"
    specific: bool = False  # it goes to the reader, and the practice is only the wider answer
    may_be_general: bool = False  # so the wider answer will do, if no reader knows the language
    age: int | None = None  # "can my 12-year-old use it?"
    form: Form = ""
    region: Region | None = None  # the asker's, which only orders the quotes
    language: str = ENGLISH  # of `text`

    @property
    def needs_reader(self) -> bool:
        return self.specific or (self.intent == "other" and not self.practice)

    @property
    def topic(self) -> str:
        """The practice's name, where there is one: "encryption" has the intent "security"."""
        return self.practice.name if self.practice else self.intent

    @property
    def names_its_topic(self) -> bool:
        """Whether it plainly falls under its topic, and wasn't just filed under the nearest."""
        if self.practice:
            return bool(self.practice.cue.search(self.text.lower()))
        return self.intent != SELL or bool(SELLING.search(self.text))


@dataclass(frozen=True)
class Verdict:
    """What a policy says on a question.

    `claim` is a code for what it says, and `reason` for why that carries this risk. Their words
    are in bot/wording, under `TOPIC.says` and `TOPIC.because`. `passages` support the answer, best
    first. `contrary` ones say the opposite, and `related` ones may bear on it but decide nothing.
    A `partial` verdict is on a policy that has unread parts. `steps` say how to use a right.
    """

    question: Question
    answer: Answer
    claim: str
    risk: Risk
    reason: str
    passages: list[Passage] = field(default_factory=list)
    contrary: list[Passage] = field(default_factory=list)
    related: list[Passage] = field(default_factory=list)
    partial: bool = False
    steps: Steps | None = None

    @property
    def topic(self) -> str:
        return self.question.topic


@dataclass(frozen=True)
class SpecificVerdict:
    """What a policy says to one question as it was typed. The fields are as in Verdict.

    `answer` is None for an open question, and where the reader isn't sure. `wider` is the verdict
    on the practice that the question falls under. There is a risk only where that declares one.
    """

    question: Question
    answer: Answer | None
    claim: str
    passages: list[Passage] = field(default_factory=list)
    related: list[Passage] = field(default_factory=list)
    further: list[Passage] = field(default_factory=list)  # the next best, maybe beside the point
    wider: Verdict | None = None
    risk: Risk | None = None
    reason: str = ""
    minimum_age: int | None = None
    partial: bool = False


AnyVerdict = TypeVar("AnyVerdict", bound=Verdict | SpecificVerdict)
