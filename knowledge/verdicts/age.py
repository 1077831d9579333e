"""Can someone of this age use it? Compares the age with the minimum that the policy names."""

from functools import partial

from knowledge.analysis.stances import Stance
from knowledge.languages.pack import text_pattern
from knowledge.policy import Passage, Policy
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.verdict import Question, SpecificVerdict, Verdict

CHILDREN = "children"
SURELY_FOR_CHILDREN = 0.8
SPELT = {"twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16}
SPELT |= {"seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty-one": 21}


def judge_age(policy: Policy, question: Question, wider: Verdict) -> SpecificVerdict:
    """Return whether the question's age meets the minimum. Meeting it earns no colour."""
    assert question.age is not None
    limits, pattern = age_limits(policy, wider), partial(text_pattern, policy.language)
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
    if welcomes and all(pattern("knowingly").search(x.sentence.in_context) for _, x in too_young):
        # On a site for children, "we don't knowingly collect their data" is no minimum age.
        passages = [welcomes[0], passage]
        return SpecificVerdict(question, None, "for_children", passages, minimum_age=age)
    with_a_parent = [
        x for x in too_young if pattern("with_a_parent").search(x[1].sentence.in_context)
    ]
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
    pattern = partial(text_pattern, policy.language)
    for passage in dict.fromkeys([*wider.passages, *wider.contrary, *policy.passages]):
        text = passage.sentence.in_context
        found = pattern("age_limit").findall(text)
        only_on_ads = pattern("on_selling_or_ads").search(text) and passage not in wider.passages
        is_narrow = only_on_ads or pattern("on_a_feature").search(text)
        if found and pattern("who_may_use").search(text) and not is_narrow:
            numbers = (before or after for before, after in found)
            limits += [(SPELT.get(number.lower()) or int(number), passage) for number in numbers]
    return limits
