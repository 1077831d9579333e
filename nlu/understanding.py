"""A message to the questions in it and the sites that it names."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from knowledge.models.encoder import Encoder, Vectors
from knowledge.models.linear import shipped
from knowledge.taxonomy.categories import Category
from knowledge.taxonomy.practice import Practice
from nlu.intents import READ, SITE, WEIGHTS, IntentReading, read_intent
from nlu.sites.mentions import Mention, SiteFinder

TOPICS = Path(__file__).parent / "topics.toml"
HANDING_OVER = {Category.THIRD_PARTY, Category.CHOICE, Category.AUDIENCES}
NOT_QUESTIONS = ("help", "off_topic")
MOST_QUESTIONS = 3
SURE_OF_PART = 0.6
LIKE_A_QUESTION = 0.5  # cosine similarity to the example questions of an untrained practice
NEW_QUESTION = re.compile(
    r"(?i)(?<=\?)\s+|,? (?:and|also|plus|&),? (?:also )?"
    r"(?=(?:do|does|did|is|are|can|could|will|would|how|what|who|where|when|if|whether)\b)"
)
# What may surround a site's name in a message that asks nothing new, as in "and what about X?".
FILLER = re.compile(
    rf"(?i)(?:\W|_|\b(?:{SITE}|and|or|what|how|about|abt|now|then|ok|okay|so|same|for|with|on|at|please"
    r"|pls|too|also|instead|try|check|i|mean|meant|no|it|is|its|s|the|site|app|question|one)\b)*"
)


@dataclass(frozen=True)
class Topic:
    subject: str
    categories: tuple[str, ...]


@dataclass(frozen=True)
class Question:
    """`text` has a placeholder for each site. `rival` is set if a second intent is as likely."""

    intent: str
    text: str
    vector: Vectors
    categories: tuple[str, ...]
    practice: Practice | None = None
    rival: str | None = None
    recipients: tuple[str, ...] = ()  # the names in "does it share with X?"

    @property
    def plain(self) -> str:
        """The question as one might put it to the site itself."""
        return " ".join([re.sub(rf"\b{SITE}\b", "you", self.text), *self.recipients])


@dataclass(frozen=True)
class Understanding:
    """`names_only` says that the message has sites and no question of its own."""

    questions: list[Question]
    mentions: list[Mention]
    names_only: bool


class Interpreter:
    def __init__(
        self, encoder: Encoder, sites: SiteFinder, practices: Mapping[str, Practice]
    ) -> None:
        self._encoder, self._sites, self.practices = encoder, sites, practices
        declared = tomllib.loads(TOPICS.read_text("utf-8"))
        self.topics = {k: Topic(v["subject"], tuple(v["categories"])) for k, v in declared.items()}
        for practice in practices.values():
            if practice.name == practice.intent:
                self.topics[practice.name] = Topic(practice.subject, tuple(practice.categories))
        self._untrained = [
            (practice, encoder.encode(practice.questions))
            for practice in practices.values()
            if practice.intent not in shipped(WEIGHTS).labels
        ]

    def understand(
        self, text: str, intent: str | None = None, expects_site: bool = False
    ) -> Understanding:
        """`intent` is given where a command has settled it: then a lone word is a site's name."""
        mentions = self._sites.find(text)
        if not mentions and (intent or expects_site) and re.fullmatch(r"[\w-]{3,}", text):
            mentions = [Mention(0, len(text), text, None, None, (), False)]
        for mention in reversed(mentions):
            if mention.site or mention.suggestions:
                text = f"{text[: mention.start]}{SITE}{text[mention.end :]}"
        names_only = bool(mentions) and not intent and self._only_names(text, mentions)
        text = _gist(text)
        questions = [] if intent else self._several(text)
        questions = questions or [self.question(text, intent)]
        if all(x.recipient for x in mentions) and not HANDING_OVER & set(questions[0].categories):
            mentions = [replace(x, recipient=False) for x in mentions]  # "is data sent to X safe?"
        names = tuple(mention.typed for mention in mentions if mention.recipient)
        questions = [replace(x, recipients=names) for x in questions]
        return Understanding(questions, mentions, names_only)

    def question(self, text: str, intent: str | None = None) -> Question:
        return self._question(read_intent(text, self._encoder.encode), intent)

    def _question(self, reading: IntentReading, intent: str | None = None) -> Question:
        (best, _), (second, _) = reading.ranked[:2]
        intent = intent or self._untrained_intent(reading)
        rival = second if reading.unsure and not intent else None
        intent = intent or best
        practice = self._practice(intent, reading.text)
        categories = tuple(practice.categories) if practice else self.topics[intent].categories
        return Question(intent, reading.text, reading.vector, categories, practice, rival)

    def _several(self, text: str) -> list[Question]:
        """The message's questions if it clearly asks more than one, and else none."""
        parts = [part for part in NEW_QUESTION.split(text) if len(part.split()) > 1]
        if not 1 < len(parts) <= 2 * MOST_QUESTIONS:
            return []
        questions: dict[str, Question] = {}
        for reading in (read_intent(part, self._encoder.encode) for part in parts):
            question = self._question(reading)
            if reading.ranked[0][1] >= SURE_OF_PART and question.categories:
                name = question.practice.name if question.practice else question.intent
                questions.setdefault(name, question)
        return list(questions.values())[:MOST_QUESTIONS] if len(questions) > 1 else []

    def _untrained_intent(self, reading: IntentReading) -> str | None:
        """A practice added as data alone is known by a cue and a likeness to its questions."""
        for practice, examples in self._untrained:
            likeness = np.max(examples @ reading.vector)
            if practice.cue.search(reading.text) and likeness >= LIKE_A_QUESTION:
                return practice.intent
        return None

    def _practice(self, intent: str, text: str) -> Practice | None:
        for practice in self.practices.values():
            if (
                practice.intent == intent
                and practice.asked_with
                and practice.asked_with.search(text)
            ):
                return practice
        return self.practices.get(intent)

    @staticmethod
    def _only_names(text: str, mentions: list[Mention]) -> bool:
        for mention in mentions:
            text = text.replace(mention.typed, SITE)
        return not FILLER.sub("", text)


def _gist(text: str) -> str:
    """Of a long message, the sentences that ask something or name a site, if any do."""
    if len(text) <= READ:
        return text
    sentences = re.split(r"(?<=[.!?])\s+|\n", text)
    return " ".join(x for x in sentences if x.endswith("?") or SITE in x) or text
