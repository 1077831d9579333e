"""Which skill answers which question."""

from collections.abc import Callable, Mapping

from bot.replies.draft import Draft
from bot.skills.question.any import answer_passages
from bot.skills.question.opt_out import answer_opt_out
from bot.skills.question.practice import answer_practice
from bot.skills.question.selling import answer_selling
from bot.skills.question.sharing import answer_sharing
from knowledge.analysis.stances import is_trained
from knowledge.models.encoder import Encoder
from knowledge.policy import Evidence, Policy
from knowledge.retrieval.search import search
from knowledge.taxonomy.practice import Practice
from knowledge.verdicts.resemblance import Resemblance
from nlu.understanding import Question

BY_INTENT: dict[str, Callable[[Question, Policy], Draft]] = {
    "sell": answer_selling,
    "share": answer_sharing,
    "opt_out": answer_opt_out,
}


class Skills:
    def __init__(self, practices: Mapping[str, Practice], encoder: Encoder) -> None:
        self.practices = practices
        self._untrained = {
            name: Resemblance(x, encoder) for name, x in practices.items() if not is_trained(x)
        }

    def answer(self, question: Question, policy: Policy) -> Draft:
        if practice := question.practice:
            return answer_practice(question, policy, practice, self.evidence(practice, policy))
        if skill := BY_INTENT.get(question.intent):
            return skill(question, policy)
        found = search(policy, question.plain, question.vector, question.categories)
        return answer_passages(policy, found)

    def evidence(self, practice: Practice, policy: Policy) -> list[Evidence]:
        untrained = self._untrained.get(practice.name)
        return untrained.evidence(policy) if untrained else policy.evidence(practice.name)
