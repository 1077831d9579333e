"""Any question about a policy. knowledge/verdicts decides, and this folder words the verdict."""

from bot.messages import Reply
from bot.replies.draft import Draft
from bot.skills.question.any import word_passages
from bot.skills.question.opt_out import word_opt_out
from bot.skills.question.practice import word_practice
from bot.skills.question.selling import word_selling
from bot.skills.question.sharing import word_sharing
from bot.skills.skill import MOST_SITES, Skill, Turn, answer_each
from knowledge.api.verdicts import OptOutVerdict, Policy, SellingVerdict, SharingVerdict, Verdict


def word(policy: Policy, verdict: Verdict) -> Draft:
    match verdict:
        case SellingVerdict():
            return word_selling(policy, verdict)
        case SharingVerdict():
            return word_sharing(policy, verdict)
        case OptOutVerdict():
            return word_opt_out(policy, verdict)
    return (word_practice if verdict.question.practice else word_passages)(policy, verdict)


def _answer(turn: Turn) -> Reply:
    decide = turn.services.judge.decide
    return answer_each(turn, lambda policy, question: word(policy, decide(policy, question)))


# It also takes every intent that no skill lists, as each practice is one.
QUESTION = Skill(["other"], _answer, fewest_sites=1, most_sites=MOST_SITES)
