"""Made-up verdicts, so that a test of the conversation can't be broken by retraining a model."""

from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.judge import Judge
from knowledge.verdicts.opt_out import OptOutVerdict
from knowledge.verdicts.reader import Reading
from knowledge.verdicts.selling import SellingVerdict
from knowledge.verdicts.selling_rule import SaleStatus
from knowledge.verdicts.sharing import SharingVerdict
from knowledge.verdicts.verdict import Verdict

SALES = {  # by the words that a policy has
    "We sell": (SaleStatus.SELLS, Answer.YES, "sale", Risk.HIGH),
    "We do not sell": (SaleStatus.DOES_NOT_SELL, Answer.NO, "denial", Risk.LOW),
}
SILENT = (SaleStatus.NOT_STATED, Answer.NOT_STATED, "silent", Risk.MEDIUM)


class MadeUpReader:
    """Gives `answer`, on the first passage that has `words`. It notes what it was asked."""

    def __init__(self):
        self.answer, self.words, self.sure, self.asked = Answer.NOT_STATED, None, True, []

    def says(self, answer, words=None, sure=True):
        self.answer, self.words, self.sure = answer and Answer(answer), words, sure

    def read(self, policy, question, language="en"):
        self.asked.append(question)
        found = [x for x in policy.passages if self.words and self.words in x.sentence.text][:1]
        supporting = len(found) if self.sure and self.answer is not Answer.NOT_STATED else 0
        return Reading(self.answer, self.sure, found, supporting, related=bool(found))


class MadeUpJudge(Judge):
    """A policy sells if it says "We sell", and has a practice if it has one of its cues."""

    def __init__(self, reader=None):
        super().__init__({}, None, reader or MadeUpReader())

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
            )
        return OptOutVerdict(*silence, "none", Risk.MEDIUM, "none", purposes=[], choices=[])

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
            denials=[],
            partial_denials=[],
            footer_links=[],
            third_parties={},
            offers=[],
        )
