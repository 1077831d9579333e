"""Picks the rule that decides a question."""

from collections.abc import Mapping

from knowledge.analysis.stances import is_trained
from knowledge.models.encoder import Encoder
from knowledge.policy import Evidence, Policy
from knowledge.retrieval.search import search
from knowledge.taxonomy.practice import Answer, Practice
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.opt_out import judge_opt_out
from knowledge.verdicts.practice import judge_practice
from knowledge.verdicts.resemblance import Resemblance
from knowledge.verdicts.selling import judge_selling
from knowledge.verdicts.sharing import judge_sharing
from knowledge.verdicts.verdict import OPT_OUT, SELL, SHARE, Question, Verdict

RULES = {SELL: judge_selling, SHARE: judge_sharing, OPT_OUT: judge_opt_out}


class Judge:
    """The one source of verdicts. Safe to share between threads."""

    def __init__(self, practices: Mapping[str, Practice], encoder: Encoder) -> None:
        self._untrained = {
            name: Resemblance(practice, encoder)
            for name, practice in practices.items()
            if not is_trained(practice)
        }

    def decide(self, policy: Policy, question: Question) -> Verdict:
        """Return the verdict. A question that no rule covers gets only `related` passages."""
        if question.practice:
            return judge_practice(policy, question, self.evidence(policy, question.practice))
        if question.intent in RULES:
            return RULES[question.intent](policy, question)
        assert question.vector is not None
        found = search(policy, question.text, question.vector, question.categories)
        return Verdict(question, Answer.NOT_STATED, "none", Risk.MEDIUM, "none", related=found)

    def evidence(self, policy: Policy, practice: Practice) -> list[Evidence]:
        """Return the stances that the policy's sentences take on a practice."""
        untrained = self._untrained.get(practice.name)
        return untrained.evidence(policy) if untrained else policy.evidence(practice.name)
