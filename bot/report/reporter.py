"""Put every question to a policy, through the skills that answer in chat."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from bot.replies.draft import Draft
from bot.replies.quoting import quote
from bot.report.contents import PracticeLine, Report
from bot.report.levels import category_risks, site_risk
from bot.report.passages import rate_passages
from bot.skills.question import Skills
from bot.skills.question.practice import without_details
from bot.wording import table
from knowledge.policy import Policy
from knowledge.verdicts.coverage import gdpr_coverage, load_weights, topic_coverage
from nlu.understanding import Interpreter, Question

SELLING = "sell"


class Reporter:
    """Safe to share between threads. Raises SetupError if `home` holds faulty grade weights."""

    def __init__(self, skills: Skills, interpreter: Interpreter, home: Path) -> None:
        self._skills, self._interpreter = skills, interpreter
        self._weights = load_weights(home)

    def report(self, policy: Policy) -> Report:
        drafts = {name: self._skills.answer(x, policy) for name, x in self._questions.items()}
        lines = tuple(self._line(name, draft) for name, draft in drafts.items())
        selling, gdpr = drafts[SELLING], tuple(gdpr_coverage(policy))
        return Report(
            lines[0],
            selling.sell or "",
            selling.share_statement,
            lines,
            *site_risk(lines[0], lines),
            category_risks(lines),
            rate_passages(policy, lines, self._skills),
            tuple(selling.links),
            topic_coverage(policy, self._weights),
            gdpr,
            {x.id: quote(policy, x.passage) for x in gdpr if x.required and x.passage},
            selling.cautious and bool(policy.unread_supplements),
        )

    @cached_property
    def _questions(self) -> dict[str, Question]:
        """Those with a title in its order, which is of importance; then an operator's own."""
        ask = self._interpreter.question
        found = {intent: ask(text, intent) for intent, text in table("report.questions").items()}
        for name, practice in self._interpreter.practices.items():
            question = ask(practice.questions[0], practice.intent)
            found[name] = replace(
                question, practice=without_details(practice), categories=tuple(practice.categories)
            )
        return {name: found[name] for name in [*table("report.titles"), *found]}

    def _line(self, name: str, draft: Draft) -> PracticeLine:
        question = self._questions[name]
        subject = (question.practice or self._interpreter.topics[name]).subject
        assert draft.answer and draft.risk  # only a free-form question has neither
        return PracticeLine(
            name,
            table("report.titles").get(name, subject[:1].upper() + subject[1:]),
            question.categories[0],
            draft.says,
            draft.answer,
            draft.risk,
            draft.reason,
            tuple(draft.quotes),
        )
