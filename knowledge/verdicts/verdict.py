"""A question about a policy, and the verdict on it."""

import re
from dataclasses import dataclass, field

from knowledge.analysis.disclosures import Recipient
from knowledge.models.encoder import Vectors
from knowledge.policy import Passage
from knowledge.taxonomy.practice import Answer, Practice
from knowledge.taxonomy.risk import Risk

SELL, SHARE, OPT_OUT = "sell", "share", "opt_out"


@dataclass(frozen=True)
class Focus:
    """A company, group of people or kind of data that a question singles out."""

    name: str
    pattern: re.Pattern[str]  # finds it in a policy


@dataclass(frozen=True)
class Question:
    """One thing that a person asks. Its `vector` only orders the quotes, and may be left out."""

    intent: str
    text: str = ""
    vector: Vectors | None = None
    categories: tuple[str, ...] = ()
    practice: Practice | None = None
    focus: Focus | None = None  # "does it sell health data?"
    companies: tuple[Focus, ...] = ()  # "does it share with Facebook?"
    recipient: Recipient | None = None  # "does it share with advertisers?"
    purposes: tuple[str, ...] = ()  # "how do I stop their emails?"
    specific: bool = False  # it goes to the reader, and the practice is only the wider answer
    age: int | None = None  # "can my 12-year-old use it?"

    @property
    def topic(self) -> str:
        """The practice's name, where there is one: "encryption" has the intent "security"."""
        return self.practice.name if self.practice else self.intent


@dataclass(frozen=True)
class Verdict:
    """What a policy says on a question.

    `claim` is a code for what it says, and `reason` for why that carries this risk. Their words
    are in bot/wording, under `TOPIC.says` and `TOPIC.because`. `passages` support the answer, best
    first. `contrary` ones say the opposite, and `related` ones may bear on it but decide nothing.
    """

    question: Question
    answer: Answer
    claim: str
    risk: Risk
    reason: str
    passages: list[Passage] = field(default_factory=list)
    contrary: list[Passage] = field(default_factory=list)
    related: list[Passage] = field(default_factory=list)

    @property
    def topic(self) -> str:
        return self.question.topic
