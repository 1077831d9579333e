"""A question on any practice in the taxonomy."""

from collections.abc import Iterable

from bot.messages import Line
from bot.replies.draft import Draft
from bot.replies.quoting import quotes
from bot.wording import say
from knowledge.policy import Evidence, Policy
from knowledge.retrieval.index import in_categories, nearest
from knowledge.taxonomy.practice import Answer, Practice
from knowledge.verdicts.practice import answer_from
from nlu.understanding import Question

RELATED = 0.4  # cosine similarity


def answer_practice(
    question: Question, policy: Policy, practice: Practice, evidence: Iterable[Evidence]
) -> Draft:
    found = answer_from(practice, evidence, policy.vectors @ question.vector)
    draft = Draft(found.outcome.says, found.outcome.risk, found.outcome.reason, found.answer)
    grounds, contrary = quotes(policy, found.grounds[:8]), quotes(policy, found.contrary[:3])
    draft.show(grounds, 2)
    draft.show(contrary, before=say("practice.contrary" if grounds else "practice.closest"))
    related = quotes(policy, found.related[:3])
    if not draft.body:
        draft.show(related, before=say("practice.closest"))
    draft.keep([*grounds, *related], 2)
    for label, details in found.specifics.items():
        draft.body.append(Line(say("practice.specific", label=label, details=", ".join(details))))
        draft.keep(quotes(policy, details.values()), len(details))
    draft.keep([*grounds, *contrary], 4)
    if not draft.body:
        about = in_categories(policy, question.categories)
        about = [x for x in about if practice.cue.search(x.sentence.text.lower())]
        near = [x for x, score in nearest(policy, question.vector, about, 1) if score >= RELATED]
        draft.show(quotes(policy, near), before=say("practice.closest"))
    if found.answer is Answer.NOT_STATED:
        draft.closing.append(Line(say("practice.next_step")))
    return draft


def without_details(practice: Practice) -> Practice:
    """It gives the same answer and risk, much sooner."""
    return practice.model_copy(update={"specifics": []})
