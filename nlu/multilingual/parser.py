"""Reads a message in another language than English, with its sites masked, as Questions.

A general question becomes its topic's usual one, so all that answers it works as for English.
Only a specific question keeps its words and its language.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from knowledge.analysis.disclosures import Recipient
from knowledge.verdicts.letters import LETTER
from knowledge.verdicts.verdict import OPT_OUT, Question
from nlu.intents import READ, SITE, IntentReading, chances_by, reading_of, with_names_masked
from nlu.languages.en.clauses import shortened
from nlu.languages.phrases import has_phrase, patterns, phrases_in, unaccented, words_for
from nlu.multilingual import models
from nlu.multilingual.forms import age_in, form_of
from nlu.questions import (
    CHILDREN,
    MOST_QUESTIONS,
    OTHER,
    SURE_OF_PART,
    TASKS,
    QuestionParser,
    likeliest_intent,
)
from nlu.routing import AGE, is_specific, may_be_general, sure_follow_up

SHORTEST_QUESTION = 3  # words, in a message that asks several


class MultilingualParser:
    """The Parser of one language. The encoder is loaded by the first question that needs it."""

    def __init__(self, language: str, english: QuestionParser) -> None:
        self.language, self._english = language, english

    @property
    def for_a_report(self) -> dict[str, Question]:
        return self._english.for_a_report

    def parse(
        self,
        text: str,
        intent: str | None,
        *,
        companies: Sequence[str] = (),
        may_follow_up: bool = False,
    ) -> tuple[list[Question], Question | None]:
        """Return the questions, and a second reading of the first, as QuestionParser does."""
        text = shortened(text, READ, SITE)
        if intent:
            return [self._question(text, intent)], None
        reading = self._read(text, companies)
        if may_follow_up and (refers_to_answer := _follow_up(reading)):
            return [Question(refers_to_answer, text)], None
        if several := self._several(text, companies):
            return several, None
        question = self._routed(text, reading, companies)
        (best, _), (second, _) = reading.ranked[:2]
        is_settled = question.specific or question.age is not None or question.intent != best
        if reading.unsure and not is_settled:
            return [question], self._question(text, second, specific=second == OTHER)
        return [question], None

    def _read(self, text: str, companies: Sequence[str]) -> IntentReading:
        text = with_names_masked(text, companies)
        encoder = self._english.encoder.for_language(self.language)
        vector = encoder.encode([models.for_encoder(text)])[0]
        return reading_of(text, vector, chances_by(models.INTENTS, models.example(text, vector)))

    def _routed(self, text: str, reading: IntentReading, companies: Sequence[str]) -> Question:
        """Return the question with its intent, and with who is to answer it."""
        seen = models.route_example(reading.text, reading.vector, models.general_stems())
        chances, age = chances_by(models.ROUTES, seen), age_in(text, self.language)
        intent = likeliest_intent(reading, chances)
        suits = intent == CHILDREN and has_phrase("other", "suits", text, self.language)
        asks_by_age = next(iter(chances)) == AGE or (suits and not is_specific(chances))
        if (age is not None and asks_by_age) or has_phrase(
            "forms", "for_a_child", text, self.language
        ):
            return replace(self._question(text, CHILDREN), age=age)
        if intent in TASKS:
            return self._question(text, intent)
        names_company = any(name in text for name in companies)
        question = self._question(text, intent, specific=names_company or is_specific(chances))
        return replace(question, may_be_general=not names_company and may_be_general(chances))

    def _question(self, text: str, intent: str, *, specific: bool = False) -> Question:
        language = self.language
        if intent == LETTER:
            intent = next(iter(phrases_in("letters", text, language)), LETTER)
        practices = self._english.practices
        named = phrases_in("practices", text, language)
        topic = next((name for name in named if practices[name].intent == intent), intent)
        question = replace(
            self._english.usual(topic),
            recipient=next(map(Recipient, phrases_in("recipients", text, language)), None),
            purposes=tuple(phrases_in("purposes", text, language)),
            form=form_of(text, topic, language),
            specific=specific or topic == OTHER,
        )
        if not (question.specific or topic == OPT_OUT):  # its words may ask for an objection
            return question
        typed = re.sub(rf"\b{SITE}\b", words_for("this_site", language), text)
        return replace(question, text=typed, language=language, vector=None)

    def _several(self, text: str, companies: Sequence[str]) -> list[Question]:
        """Return the message's questions if it clearly asks on several topics, and else none."""
        joints = patterns("clauses", self.language)["joint"].finditer(unaccented(text))
        edges = [0, *(edge for joint in joints for edge in joint.span()), len(text)]
        parts = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        parts = [part for part in parts if len(part.split()) >= SHORTEST_QUESTION]
        if not 1 < len(parts) <= MOST_QUESTIONS:
            return []
        questions: dict[str, Question] = {}
        for part in parts:
            reading = self._read(part, companies)
            question = self._routed(part, reading, companies)
            if reading.ranked[0][1] >= SURE_OF_PART and question.categories:
                questions.setdefault(question.topic, question)
        return list(questions.values()) if len(questions) > 1 else []


def _follow_up(reading: IntentReading) -> str | None:
    return sure_follow_up(
        chances_by(models.FOLLOW_UPS, models.example(reading.text, reading.vector))
    )
