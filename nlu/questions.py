"""Reads an English message, with the sites asked about masked, as one or more Questions."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np

from knowledge.analysis.disclosures import Recipient
from knowledge.languages.detect import ENGLISH
from knowledge.models.encoder import Encoder
from knowledge.models.linear import shipped
from knowledge.taxonomy.practice import Practice
from knowledge.verdicts.letters import LETTER
from knowledge.verdicts.verdict import Question
from nlu.intents import READ, SITE, WEIGHTS, IntentReading, read_intent, with_names_masked
from nlu.languages.en.ages import age_in
from nlu.languages.en.clauses import background, refers_back, separate_questions, shortened
from nlu.languages.en.forms import form_of
from nlu.languages.phrases import patterns, phrases_in
from nlu.routing import AGE, SPECIFIC, TASK, follow_up, is_specific, may_be_general, route_chances

THIS_SITE = "this site"  # the reader's name for the site asked about
OTHER, CHILDREN = "other", "children"
# The intents that don't ask what a policy's text says.
TASKS = ("help", "off_topic", "watch", "unwatch", "changes", "compare", "report", "gdpr", LETTER)
SURE_OF_TASK, LIKELY_TOPIC = 0.8, 0.15  # probabilities from the intent matcher
UNLIKELY_TASK, SURE_OF_SPECIFIC = 0.25, 0.97  # and from the router
MOST_QUESTIONS = 3
SURE_OF_PART = 0.6
LIKE_A_QUESTION = 0.5  # cosine similarity to the example questions of an untrained practice


class Parser(Protocol):
    """Reads the messages of one language. See QuestionParser."""

    language: str

    @property
    def for_a_report(self) -> dict[str, Question]: ...

    def parse(
        self,
        text: str,
        intent: str | None,
        *,
        companies: Sequence[str] = (),
        may_follow_up: bool = False,
    ) -> tuple[list[Question], Question | None]: ...


class QuestionParser:
    language = ENGLISH

    def __init__(self, encoder: Encoder, practices: Mapping[str, Practice]) -> None:
        self.encoder, self.practices = encoder, practices
        self._topics = tomllib.loads(Path(__file__).with_name("topics.toml").read_text("utf-8"))
        self.intents = {*self._topics, *(practice.intent for practice in practices.values())}
        self._untrained = [
            (practice, encoder.encode(practice.questions))
            for practice in practices.values()
            if practice.intent not in shipped(WEIGHTS).labels
        ]

    def parse(
        self,
        text: str,
        intent: str | None,
        *,
        companies: Sequence[str] = (),
        may_follow_up: bool = False,
    ) -> tuple[list[Question], Question | None]:
        """Return the questions, and a second reading of the first if that is as likely.

        `text` has SITE for each site asked about, and keeps the names of the `companies` that
        would get the data. `intent` is given where a command has settled it.
        """
        text = shortened(text, READ, SITE)
        reading = self._read(text, companies)
        if intent:
            return [self._question(text, reading, intent)], None
        if may_follow_up and (refers_to_answer := follow_up(reading)):
            return [Question(refers_to_answer, text)], None
        if several := self._several(text, companies):
            return several, None
        question = self._routed(text, reading, companies)
        (best, _), (second, _) = reading.ranked[:2]
        is_settled = question.specific or question.age is not None or question.intent != best
        if reading.unsure and not is_settled:
            return [question], self._question(text, reading, second)
        return [question], None

    def usual(self, topic: str) -> Question:
        """Return the plain question on a practice or an intent, which a button or a report asks."""
        if practice := self.practices.get(topic):
            [question], _ = self.parse(practice.questions[0], practice.intent)
            categories = tuple(practice.categories)
            return replace(question, practice=practice, categories=categories, specific=False)
        return self.parse(self._topics[topic].get("question", topic), topic)[0][0]

    @cached_property
    def for_a_report(self) -> dict[str, Question]:
        """The usual question on every topic that has a verdict."""
        topics = [name for name, topic in self._topics.items() if "question" in topic]
        return {topic: self.usual(topic) for topic in [*topics, *self.practices]}

    def _read(self, text: str, companies: Sequence[str]) -> IntentReading:
        return read_intent(with_names_masked(text, companies), self.encoder.encode)

    def _routed(self, text: str, reading: IntentReading, companies: Sequence[str]) -> Question:
        """Return the question with its intent, and with who is to answer it."""
        chances = route_chances(reading)
        route, age = max(chances, key=chances.__getitem__), age_in(text)
        if age is not None and (route == AGE or patterns("other")["suits"].search(text)):
            return replace(self._question(text, reading, CHILDREN), age=age)
        if form_of(text) == "for_a_child":
            return replace(self._question(text, reading, CHILDREN), age=age)
        names_company = any(name in text for name in companies)
        if untrained := self._untrained_intent(reading):
            # The router has seen no general question on this practice, and would find none.
            return replace(self._question(text, reading, untrained), specific=names_company)
        intent = likeliest_intent(reading, chances)
        if intent == "compare" and names_company and SITE not in text:
            intent = OTHER  # the companies that would get the data are not the ones compared
        if intent in TASKS:
            return self._question(text, reading, intent)
        singles_out = intent == OTHER or names_company or (intent == CHILDREN and age is not None)
        return replace(
            self._question(text, reading, intent),
            specific=singles_out or is_specific(chances),
            may_be_general=not singles_out and may_be_general(chances),
        )

    def _question(self, text: str, reading: IntentReading, intent: str) -> Question:
        if intent == LETTER:
            intent = next(iter(phrases_in("letters", reading.text)), LETTER)
        practice = self._practice(intent, reading.text)
        declared = self._topics.get(intent, {}).get("categories", ())
        return Question(
            intent,
            _for_reader(text),
            reading.vector,
            tuple(practice.categories if practice else declared),
            practice,
            recipient=next(map(Recipient, phrases_in("recipients", reading.text)), None),
            purposes=tuple(phrases_in("purposes", reading.text)),
            specific=intent == OTHER,
            form=form_of(text),
        )

    def _several(self, text: str, companies: Sequence[str]) -> list[Question]:
        """Return the message's questions if it clearly asks more than one, and else none."""
        parts = separate_questions(text)
        if not 1 < len(parts) <= 2 * MOST_QUESTIONS:
            return []
        questions: dict[str, Question] = {}
        for number, part in enumerate(parts):
            reading = self._read(part, companies)
            question = self._routed(part, reading, companies)
            if question.specific and number:
                if refers_back(part):
                    return []
                question = replace(question, text=_for_reader(background(parts[0]) + part))
            is_clear = reading.ranked[0][1] >= SURE_OF_PART and question.categories
            if question.specific or question.age is not None:
                questions.setdefault(question.text, question)
            elif is_clear:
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


def likeliest_intent(reading: IntentReading, chances: dict[str, float]) -> str:
    """Return the likeliest intent, unless it is a task that the router overrules.

    The router takes most unfamiliar things for specific, so it can't overrule a sure "off topic".
    """
    best, probability = reading.ranked[0]
    if probability < SURE_OF_TASK:
        overruled = chances[TASK] < UNLIKELY_TASK
    else:
        overruled = chances[SPECIFIC] > SURE_OF_SPECIFIC and best != "off_topic"
    if best not in TASKS or not overruled:
        return best
    likely = (name for name, chance in reading.ranked if chance >= LIKELY_TOPIC)
    topics = (name for name in likely if name not in (*TASKS, OTHER))
    return next(topics, OTHER if is_specific(chances) else best)


def _for_reader(text: str) -> str:
    """Return the text with THIS_SITE for a site, or for a list of them: each is asked in turn."""
    return re.sub(rf"\b{SITE}(?:(?:,|,? and|,? or| ?[&/]) ?{SITE})*\b", THIS_SITE, text)
