"""Any other question: the closest passages, with no verdict."""

from bot.messages import Line
from bot.replies.draft import Draft
from bot.replies.quoting import quotes
from bot.wording import say
from knowledge.policy import Passage, Policy
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk


def answer_passages(policy: Policy, passages: list[Passage]) -> Draft:
    if not passages:
        draft = Draft(say("passages.none"), Risk.MEDIUM, say("passages.silence"), Answer.NOT_STATED)
        draft.closing.append(Line(say("passages.next_step")))
        return draft
    draft, found = Draft(say("passages.found")), quotes(policy, passages)
    draft.show(found, 3)
    draft.keep(found)
    return draft
