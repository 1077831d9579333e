"""Can someone of this age use it? Compares the age with the minimum that the policy names."""

import re

from knowledge.analysis.stances import Stance
from knowledge.policy import Passage, Policy
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.verdict import Question, SpecificVerdict, Verdict

CHILDREN = "children"
SURELY_FOR_CHILDREN = 0.8
SPELT = {"twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16}
SPELT |= {"seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty-one": 21}
YOUNG = r"(?:[4-9]|1[01])(?= years? (?:old|of age))"  # so small a number is seldom an age
NUMBER = rf"({YOUNG}|1[2-9]|2[01]|{'|'.join(SPELT)})\b(?! (?:hours|days|weeks|months|U\.?S\.?C))"
AGE_LIMIT = re.compile(
    rf"(?i)\b(?:under|below|younger than|less than|at least|over|older than|minimum age\D{{0,40}}?)"
    rf"[ -](?:the )?(?:ages? (?:of )?)?{NUMBER}"
    rf"|\b{NUMBER}(?: \(\d\d\))?"
    r"(?:\+| (?:years? )?(?:old |of age )?(?:or|and) (?:older|over|above|up))"
)
# A sentence that says who may use the service, and not what it does with a young user's data.
WHO_MAY_USE = re.compile(
    r"(?i)\b(must|need to|have to|required to) (be|have reached)\b|\bminimum age|\b(only|solely) "
    r"(\w+ ){0,2}(for|to|by)\b|\b(restricted|limited) to\b|\bprohibit"
    r"|\b(intended|designed|meant) for"
    r"|(\bnot|n['’]t|\bnever|\bno one)\b[^.;]{0,60}\b(allow|permit|direct|aim|target|eligible|offer"
    r"|use|regist|sign up|join|availab|knowingly|intend)"
)
ON_SELLING_OR_ADS = re.compile(r"(?i)\b(sell|sold|sale|advertis|ads\b)")
WITH_A_PARENT = re.compile(
    r"(?i)\b(without|unless|only with|except)\b[^.;]{0,80}\b(parent|guardian)"
    r"|\b(parent|guardian)[^.;]{0,40}\b(must|need)"
)


def judge_age(policy: Policy, question: Question, wider: Verdict) -> SpecificVerdict:
    """Return whether the question's age meets the minimum. Meeting it earns no colour."""
    assert question.age is not None
    limits = age_limits(policy, wider)
    too_young = [(age, passage) for age, passage in limits if question.age < age]
    if not limits:
        related = [*wider.passages, *wider.related]
        return SpecificVerdict(question, Answer.NOT_STATED, "no_age", related=related)
    if not too_young:
        age, passage = max(limits, key=lambda limit: limit[0])
        return SpecificVerdict(question, Answer.YES, "old_enough", [passage], minimum_age=age)
    met = [passage for age, passage in limits if question.age >= age]
    age, passage = too_young[0]
    if met:  # such as 13 in one country and 16 in another
        passages = list(dict.fromkeys([passage, met[0]]))
        return SpecificVerdict(question, None, "age_varies", passages, minimum_age=age)
    welcomes = [
        found.passage
        for found in policy.evidence(CHILDREN, [Stance.YES])
        if found.probability >= SURELY_FOR_CHILDREN
    ]
    if welcomes and all("knowingly" in x.sentence.in_context for _, x in too_young):
        # On a site for children, "we don't knowingly collect their data" is no minimum age.
        passages = [welcomes[0], passage]
        return SpecificVerdict(question, None, "for_children", passages, minimum_age=age)
    with_a_parent = [x for x in too_young if WITH_A_PARENT.search(x[1].sentence.in_context)]
    if with_a_parent:
        age, passage = with_a_parent[0]
        answer, claim, risk = None, "needs_parent", Risk.MEDIUM
    else:
        answer, claim, risk = Answer.NO, "too_young", Risk.HIGH
    return SpecificVerdict(
        question, answer, claim, [passage], risk=risk, reason=claim, minimum_age=age
    )


def age_limits(policy: Policy, wider: Verdict) -> list[tuple[int, Passage]]:
    """Return each minimum age with its sentence, the surest statements first."""
    limits = []
    for passage in dict.fromkeys([*wider.passages, *wider.contrary, *policy.passages]):
        text = passage.sentence.in_context
        found = AGE_LIMIT.findall(text)
        only_on_ads = ON_SELLING_OR_ADS.search(text) and passage not in wider.passages
        if found and WHO_MAY_USE.search(text) and not only_on_ads:
            numbers = (before or after for before, after in found)
            limits += [(SPELT.get(x.lower()) or int(x), passage) for x in numbers]
    return limits
