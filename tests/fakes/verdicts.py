"""Made-up verdicts, so that a test of the conversation can't be broken by retraining a model."""

from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.opt_out import OptOutVerdict
from knowledge.verdicts.selling import SellingVerdict
from knowledge.verdicts.selling_rule import SaleStatus
from knowledge.verdicts.sharing import SharingVerdict
from knowledge.verdicts.verdict import Verdict

SALES = {  # by the words that a policy has
    "We sell": (SaleStatus.SELLS, Answer.YES, "sale", Risk.HIGH),
    "We do not sell": (SaleStatus.DOES_NOT_SELL, Answer.NO, "denial", Risk.LOW),
}
SILENT = (SaleStatus.NOT_STATED, Answer.NOT_STATED, "silent", Risk.MEDIUM)


class MadeUpJudge:
    """A policy sells if it says "We sell", and has a practice if it has one of its cues."""

    def decide(self, policy, question):
        if practice := question.practice:
            found = [x for x in policy.passages if practice.cue.search(x.sentence.text.lower())]
            answer = Answer.YES if found else Answer.NOT_STATED
            return Verdict(question, answer, answer, practice.outcomes[answer].risk, answer, found)
        silence = question, Answer.NOT_STATED
        if question.intent == "sell":
            return self._selling(policy, question)
        if question.intent == "share":
            return SharingVerdict(
                *(*silence, "silent", Risk.HIGH, "silent"),
                selling=self._selling(policy, question),
                recipients=[],
                with_consent=set(),
                on_focus={company.name: [] for company in question.companies},
            )
        if question.intent == "opt_out":
            return OptOutVerdict(*silence, "none", Risk.MEDIUM, "none", purposes=[], choices=[])
        return Verdict(*silence, "none", Risk.MEDIUM, "none")

    def evidence(self, policy, practice):
        return []

    def _selling(self, policy, question):
        found = [(x, SALES[w]) for x in policy.passages for w in SALES if w in x.sentence.text]
        status, answer, claim, risk = found[0][1] if found else SILENT
        return SellingVerdict(
            *(question, answer, claim, risk, status, [passage for passage, _ in found]),
            status=status,
            statement=None,
            share_statement=None,
            partial_denials=[],
            footer_links=[],
            on_focus=[],
            third_parties={},
            further=[],
        )
