"""Any question about a policy. knowledge/verdicts decides, and this folder words the verdict."""

from bot.messages import Message, Reply
from bot.replies.draft import Draft
from bot.skills.question.how_to import word_how_to
from bot.skills.question.next_step import add_next_step
from bot.skills.question.opt_out import word_opt_out
from bot.skills.question.parent import word_parent
from bot.skills.question.practice import word_practice
from bot.skills.question.selling import word_selling
from bot.skills.question.sharing import word_sharing
from bot.skills.question.specific import word_specific
from bot.skills.skill import MOST_SITES, Services, Skill, Turn, answer_each
from knowledge.api.actions import ParentVerdict, Steps
from knowledge.api.verdicts import (
    OptOutVerdict,
    Policy,
    Question,
    SellingVerdict,
    SharingVerdict,
    SpecificVerdict,
    Verdict,
)
from nlu.request import Request


def word(policy: Policy, verdict: Verdict | SpecificVerdict) -> Draft:
    match verdict:
        case ParentVerdict():
            return word_parent(policy, verdict)
        case SpecificVerdict():
            wider = word(policy, verdict.wider) if verdict.wider else None
            return word_specific(policy, verdict, wider)
        case Verdict(steps=Steps()) if (
            verdict.question.form == "how_to" or verdict.topic == "opt_out"
        ):
            return word_how_to(policy, verdict)
        case SellingVerdict():
            return word_selling(policy, verdict)
        case SharingVerdict():
            return word_sharing(policy, verdict)
        case OptOutVerdict():
            return word_opt_out(policy, verdict)
    return word_practice(policy, verdict)


def _answer(turn: Turn) -> Reply:
    judge = turn.services.preview_judge if turn.message.preview else turn.services.judge

    def draft_for(policy: Policy, question: Question) -> Draft:
        verdict = judge.answer(policy, question)
        draft = word(policy, verdict)
        if question.form == "how_to" or question.intent == "opt_out":
            draft.risk = None  # a way to do something is no judgement on the site
        add_next_step(draft, policy, verdict)
        return draft

    return answer_each(turn, draft_for)


def _waits_for_a_server(services: Services, message: Message, request: Request) -> bool:
    needs_reader = any(question.needs_reader for question in request.questions)
    return needs_reader and bool(services.llm_host) and not message.preview


# It also takes every intent that no skill lists, as each practice is one.
QUESTION = Skill(
    ["other"], _answer, fewest_sites=1, most_sites=MOST_SITES, slow=_waits_for_a_server
)
