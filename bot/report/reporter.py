"""Put every question to a policy, through the skills that answer in chat."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from bot.report.contents import PracticeLine, RatedPassage, Report
from bot.report.levels import category_risks, site_risk, worst_first
from bot.skills.draft import Draft
from bot.skills.routing import Skills
from bot.wording import table
from knowledge.analysis.risk import articles_of
from knowledge.policy import Passage, Policy
from nlu.understanding import Interpreter, Question

SELLING = "sell"


class Reporter:
    """Safe to share between threads. `home` is the data folder."""

    def __init__(self, skills: Skills, interpreter: Interpreter, home: Path) -> None:
        self._skills, self._interpreter, self._home = skills, interpreter, home

    def report(self, policy: Policy) -> Report:
        drafts = {name: self._skills.answer(x, policy) for name, x in self._questions.items()}
        lines = tuple(self._line(name, draft) for name, draft in drafts.items())
        selling = drafts[SELLING]
        return Report(
            lines[0],
            selling.sell or "",
            selling.share_statement,
            lines,
            *site_risk(lines[0], lines),
            category_risks(lines),
            tuple(_rated(passage, lines) for passage in policy.passages),
            tuple(selling.links),
        )

    @cached_property
    def _questions(self) -> dict[str, Question]:
        """Those with a title in its order, which is of importance; then an operator's own."""
        ask = self._interpreter.question
        found = {intent: ask(text, intent) for intent, text in table("report.questions").items()}
        for name, practice in self._interpreter.practices.items():
            question = ask(practice.questions[0], practice.intent)
            found[name] = replace(
                question, practice=practice, categories=tuple(practice.categories)
            )
        return {name: found[name] for name in [*table("report.titles"), *found]}

    def _line(self, name: str, draft: Draft) -> PracticeLine:
        question = self._questions[name]
        subject = (question.practice or self._interpreter.topics[name]).subject
        assert draft.answer and draft.risk  # only a free-form question has neither
        return PracticeLine(
            name,
            subject,
            table("report.titles").get(name, subject[:1].upper() + subject[1:]),
            question.categories[0],
            draft.says,
            draft.answer,
            draft.risk,
            draft.reason,
            tuple(draft.quotes),
        )


def _rated(passage: Passage, lines: tuple[PracticeLine, ...]) -> RatedPassage:
    text = passage.sentence.text
    own = worst_first(x for x in lines if x.quotes and text == x.quotes[0].text)
    risk, reason = (own[0].risk, own[0].reason) if own else (None, "")
    return RatedPassage(passage, passage.categories, risk, reason, articles_of(passage.categories))
