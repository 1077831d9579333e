"""Reads the words of a message, with its sites masked, as one or more Questions."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from knowledge.analysis.disclosures import Recipient
from knowledge.models.encoder import Encoder
from knowledge.models.linear import shipped
from knowledge.taxonomy.practice import Practice
from knowledge.verdicts.verdict import Focus, Question
from nlu.intents import SITE, WEIGHTS, IntentReading, read_intent
from nlu.languages.en.phrases import patterns, phrases_in

MOST_QUESTIONS = 3
SURE_OF_PART = 0.6
LIKE_A_QUESTION = 0.5  # cosine similarity to the example questions of an untrained practice


class QuestionParser:
    def __init__(self, encoder: Encoder, practices: Mapping[str, Practice]) -> None:
        self._encoder, self.practices = encoder, practices
        self._topics = tomllib.loads(Path(__file__).with_name("topics.toml").read_text("utf-8"))
        self.intents = {*self._topics, *(practice.intent for practice in practices.values())}
        self._untrained = [
            (practice, encoder.encode(practice.questions))
            for practice in practices.values()
            if practice.intent not in shipped(WEIGHTS).labels
        ]

    def parse(self, text: str, intent: str | None) -> tuple[list[Question], Question | None]:
        """Return the questions, and a second reading of the first if that is as likely.

        `intent` is given where a command has settled it.
        """
        if not intent and (several := self._several(text)):
            return several, None
        reading = read_intent(text, self._encoder.encode)
        intent = intent or self._untrained_intent(reading)
        (best, _), (second, _) = reading.ranked[:2]
        rival = self._question(reading, second) if reading.unsure and not intent else None
        return [self._question(reading, intent or best)], rival

    def usual(self, topic: str) -> Question:
        """Return the plain question on a practice or an intent, which a button or a report asks."""
        if practice := self.practices.get(topic):
            [question], _ = self.parse(practice.questions[0], practice.intent)
            return replace(question, practice=practice, categories=tuple(practice.categories))
        return self.parse(self._topics[topic].get("question", topic), topic)[0][0]

    @cached_property
    def for_a_report(self) -> dict[str, Question]:
        """The usual question on every topic that has a verdict."""
        topics = [name for name, topic in self._topics.items() if "question" in topic]
        return {topic: self.usual(topic) for topic in [*topics, *self.practices]}

    def _question(self, reading: IntentReading, intent: str) -> Question:
        text = reading.text
        practice = self._practice(intent, text)
        declared = self._topics.get(intent, {}).get("categories", ())
        focuses = [Focus(x, patterns("focuses")[x]) for x in phrases_in("focuses", text)]
        return Question(
            intent,
            re.sub(rf"\b{SITE}\b", "you", text),
            reading.vector,
            tuple(practice.categories if practice else declared),
            practice,
            focus=next(iter(focuses), None),
            recipient=next(map(Recipient, phrases_in("recipients", text)), None),
            purposes=tuple(phrases_in("purposes", text)),
        )

    def _several(self, text: str) -> list[Question]:
        """Return the message's questions if it clearly asks more than one, and else none."""
        parts = [x for x in patterns("other")["new_question"].split(text) if len(x.split()) > 1]
        if not 1 < len(parts) <= 2 * MOST_QUESTIONS:
            return []
        questions: dict[str, Question] = {}
        for part in parts:
            reading = read_intent(part, self._encoder.encode)
            best, probability = reading.ranked[0]
            question = self._question(reading, self._untrained_intent(reading) or best)
            if probability >= SURE_OF_PART and question.categories:
                questions.setdefault(question.topic, question)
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
            pattern = practice.asked_with
            if practice.intent == intent and pattern and pattern.search(text):
                return practice
        return self.practices.get(intent)


def naming(question: Question, companies: Sequence[str]) -> Question:
    """Return the question with the names in "does it share with X?"."""
    focuses = tuple(Focus(name, re.compile(rf"(?i)\b{re.escape(name)}\b")) for name in companies)
    return replace(question, text=" ".join([question.text, *companies]), companies=focuses)
