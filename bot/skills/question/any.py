"""Words the answer to any other question: the closest passages, with no verdict."""

from bot.messages import Line
from bot.replies.draft import Draft
from bot.replies.quoting import quotes
from bot.wording import say
from knowledge.api.verdicts import Policy, Verdict


def word_passages(policy: Policy, verdict: Verdict) -> Draft:
    if not verdict.related:
        draft = Draft(say("passages.none"), verdict.risk, say("passages.silence"), verdict.answer)
        draft.closing.append(Line(say("passages.next_step")))
        return draft
    draft, found = Draft(say("passages.found")), quotes(policy, verdict.related)
    draft.show(found, 3)
    draft.keep(found)
    return draft
