"""Turns "why?", "can I opt out of that?" and "which of those?" into whole requests."""

from dataclasses import replace

from knowledge.languages.detect import ENGLISH
from knowledge.verdicts.letters import LETTER, letter_after
from knowledge.verdicts.verdict import OPT_OUT, Question
from nlu.languages.en.clauses import asking_part
from nlu.languages.en.forms import OPTING_OUT, opt_out_question
from nlu.languages.phrases import has_phrase, patterns, phrases_in, unaccented
from nlu.questions import OTHER, TASKS, QuestionParser
from nlu.request import Request

# The topics for which a policy's opt-outs were found in advance, each with its kind of opt-out.
PURPOSES = {"sell": "sharing", "share": "sharing", "targeted_ads": "ads", "cookies": "cookies"}
SHORT_REPLY, SHORT_QUESTION = 6, 8  # words


def completed(
    request: Request, last: Request, parser: QuestionParser, text: str, language: str
) -> Request:
    """Return the request of `text`, with anything that it refers to filled in from the `last`."""
    asked, intent = last.questions[0], request.intent
    chooses = patterns("other", language)["which_is_better"].match(unaccented(text))
    if chooses and last.intent == "compare" and not request.mentions:
        intent = "which"
    match intent:
        case "why":
            return Request(last.questions, about=last.about, explain=True)
        case "which":
            return Request([parser.usual("compare")], about=last.about or asked.topic)
        case "opt_out_of_that":
            return Request([_opting_out_of(asked, parser, language)])
        case "letter" if kind := letter_after(asked):  # "write to them"
            return replace(request, questions=[parser.usual(f"{LETTER}_{kind}")])
    question = request.questions[0]
    as_typed = (
        question
        if language == ENGLISH
        else replace(question, text=text, language=language, vector=None)
    )
    if last.intent == LETTER and not request.subjects and len(text.split()) <= SHORT_REPLY:
        for letter in phrases_in("letters", text, language):  # the reply to "Which letter?"
            return Request([parser.usual(letter)])
    is_lone_question = len(request.questions) == 1 and not request.mentions
    adds_a_thing = has_phrase("follow_ups", "adds_a_thing", text, language)
    if is_lone_question and intent in ("help", "off_topic") and adds_a_thing:
        return Request([replace(as_typed, intent=OTHER, categories=(), specific=True)])
    goes_on = asked.specific and is_lone_question and intent not in (*TASKS, OPT_OUT)
    is_short = len(text.split()) <= SHORT_QUESTION
    if goes_on and is_short and has_phrase("follow_ups", "leaning", text, language):
        return Request([_read_after(asked, as_typed)])
    return request


def _read_after(asked: Question, question: Question) -> Question:
    """Return the question behind the last. A yes might answer either, so only quotes are given."""
    earlier = asking_part(asked.text).rstrip("?. ").rpartition("? ")[2]
    language = asked.language if question.language == ENGLISH else question.language
    text = f"{earlier}? {question.text}"
    return replace(question, text=text, language=language, specific=True, form="ambiguous")


def _opting_out_of(asked: Question, parser: QuestionParser, language: str) -> Question:
    any_way = parser.usual(OPT_OUT)
    if asked.topic in PURPOSES and (asked.names_its_topic or not asked.specific):
        return replace(any_way, purposes=(PURPOSES[asked.topic],))
    if {language, asked.language} != {ENGLISH} and asked.topic not in OPTING_OUT:
        return any_way
    if asked.practice or asked.specific:
        # The reader gets our own English question, whose yes may not fit the one that was typed.
        form = any_way.form if language == ENGLISH else "ambiguous"
        text = opt_out_question(asked.topic, asked.text)
        return replace(any_way, text=text, specific=True, form=form)
    return any_way
