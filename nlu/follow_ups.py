"""Turns "why?", "can I opt out of that?" and "which of those?" into whole requests."""

from dataclasses import replace

from knowledge.verdicts.verdict import OPT_OUT, Question
from nlu.languages.en.forms import opt_out_question
from nlu.languages.en.phrases import patterns
from nlu.questions import QuestionParser
from nlu.request import Request

# The topics for which a policy's opt-outs were found in advance, each with its kind of opt-out.
PURPOSES = {"sell": "sharing", "share": "sharing", "targeted_ads": "ads", "cookies": "cookies"}


def completed(request: Request, last: Request, parser: QuestionParser) -> Request:
    """Return `request` with what it refers to filled in from the `last` one, if it refers back."""
    asked, intent = last.questions[0], request.intent
    chooses = patterns("other")["which_is_better"].match(request.questions[0].text)
    if chooses and last.intent == "compare" and not request.mentions:
        intent = "which"
    match intent:
        case "why":
            return Request(last.questions, about=last.about, explain=True)
        case "which":
            return Request([parser.usual("compare")], about=last.about or asked.topic)
        case "opt_out_of_that":
            return Request([_opting_out_of(asked, parser)])
    return request


def _opting_out_of(asked: Question, parser: QuestionParser) -> Question:
    any_way = parser.usual(OPT_OUT)
    if asked.topic in PURPOSES:
        return replace(any_way, purposes=(PURPOSES[asked.topic],))
    if asked.practice or asked.specific:
        return replace(any_way, text=opt_out_question(asked.topic, asked.text), specific=True)
    return any_way
