"""Picks the rule that decides a question."""

from collections.abc import Mapping
from dataclasses import replace

from knowledge.analysis.stances import is_trained
from knowledge.languages.detect import ENGLISH
from knowledge.models.encoder import Encoder
from knowledge.policy import Evidence, Policy
from knowledge.taxonomy.practice import Practice, shipped_practices
from knowledge.verdicts.age import judge_age
from knowledge.verdicts.how_to import with_steps
from knowledge.verdicts.opt_out import judge_opt_out
from knowledge.verdicts.parents import is_for_a_parent, judge_for_a_parent
from knowledge.verdicts.partial import allowing_for_unread
from knowledge.verdicts.practice import judge_practice
from knowledge.verdicts.reader import Reader
from knowledge.verdicts.regional import region_first
from knowledge.verdicts.resemblance import Resemblance
from knowledge.verdicts.selling import judge_selling
from knowledge.verdicts.sharing import judge_sharing
from knowledge.verdicts.specific import judge_specific
from knowledge.verdicts.verdict import OPT_OUT, SELL, SHARE, Question, SpecificVerdict, Verdict

RULES = {SELL: judge_selling, SHARE: judge_sharing, OPT_OUT: judge_opt_out}


class Judge:
    """The one source of verdicts. Safe to share between threads."""

    def __init__(self, practices: Mapping[str, Practice], encoder: Encoder, reader: Reader) -> None:
        self._reader = reader
        self._untrained = {
            name: Resemblance(practice, encoder)
            for name, practice in practices.items()
            if not is_trained(practice)
        }

    def answer(self, policy: Policy, question: Question) -> Verdict | SpecificVerdict:
        """Return the verdict on a question as it was asked, whether general or specific."""
        verdict = allowing_for_unread(policy, self._answer(policy, question))
        return region_first(policy, verdict)

    def _answer(self, policy: Policy, question: Question) -> Verdict | SpecificVerdict:
        if not self.can_decide(policy, question):
            question = replace(question, intent="other", practice=None, age=None)
        if is_for_a_parent(question):
            return judge_for_a_parent(policy, question, self.decide(policy, question))
        if question.age is not None:
            return judge_age(policy, question, self.decide(policy, question))
        if question.form == "date" and policy.main.analysis.effective_date:
            return SpecificVerdict(question, None, "dated")
        if not question.needs_reader:
            return self.decide(policy, question)
        practice, wider = question.practice, None
        if practice or question.intent in RULES:
            wider = self.decide(policy, replace(question, recipient=None))
        if wider and wider.steps and wider.topic == OPT_OUT:
            return wider  # the way to object is the same, whatever one objects to
        stances = self.evidence(policy, practice) if practice else []
        reading = self._reader.read(policy, question.text, question.language)
        wider_will_do = wider and question.may_be_general and question.form != "ambiguous"
        if wider_will_do and not reading.judged:
            return self.decide(policy, replace(question, specific=False))
        verdict = judge_specific(policy, question, reading, wider, stances)
        # The reader can't search a notice in another language than the policy's own.
        return replace(verdict, partial=not all(map(policy.shares_its_encoder, policy.documents)))

    def can_decide(self, policy: Policy, question: Question) -> bool:
        """Return False for an operator's new practice, in a language that its cues aren't in."""
        is_new = question.practice and question.topic not in shipped_practices()
        return policy.language == ENGLISH or not is_new

    def decide(self, policy: Policy, question: Question) -> Verdict:
        """Return the general verdict on the question's topic, from what was found in advance."""
        if policy.language != ENGLISH:
            question = replace(question, vector=None)
        if question.practice:
            verdict = judge_practice(policy, question, self.evidence(policy, question.practice))
        else:
            verdict = RULES[question.intent](policy, question)
        return allowing_for_unread(policy, with_steps(policy, verdict))

    def evidence(self, policy: Policy, practice: Practice) -> list[Evidence]:
        """Return the stances that the policy's sentences take on a practice."""
        untrained = self._untrained.get(practice.name) if policy.language == ENGLISH else None
        return untrained.evidence(policy) if untrained else policy.evidence(practice.name)
