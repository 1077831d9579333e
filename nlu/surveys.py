"""Turns "which sites sell my data?" into a survey on the topic of "does it sell my data?"."""

import re
from collections.abc import Sequence

from knowledge.verdicts.verdict import SHARE, Question
from nlu.intents import SITE
from nlu.languages.phrases import has_phrase, patterns, unaccented, words_for
from nlu.questions import Parser
from nlu.request import Request
from nlu.sites.mentions import Mention


def may_be_a_survey(text: str, language: str) -> bool:
    return has_phrase("survey", "opening", text, language)


def survey_in(
    text: str, mentions: Sequence[Mention], parser: Parser, *, is_command: bool
) -> Request | None:
    """Return the survey that `text` asks for, if any. It has SITE for each site mentioned."""
    known, text = patterns("survey", parser.language), unaccented(text)
    subjects = [mention for mention in mentions if not mention.recipient]
    asked = known["csv"].sub("", text)
    found = known["named" if len(subjects) > 1 else "all"].search(asked)
    these = None if found else known["these"].search(asked)
    found = found or these
    if not is_command and (not found or len(subjects) == 1):
        return None
    words = re.sub(rf"\b{SITE}\b", " ", asked[found.end() :] if found else asked)
    negated = bool(known["negation"].search(words))
    words = " ".join(known["leftovers"].sub(" ", known["negation"].sub("", words)).split())
    question = _question_on(words, parser)
    is_general = question.topic in parser.for_a_report
    is_named = bool(subjects or these)
    # "Which companies get my data?" and "which of these is safer?" are no surveys.
    is_plain = bool(known["sites"].search(asked)) and not is_named
    asks_who_gets = (question.topic == SHARE or known["receiving"].match(words)) and not is_named
    if not (is_command or is_plain) and (asks_who_gets or not is_general):
        return None
    options = {
        "negated": negated,
        "narrower": question.specific or question.recipient is not None,
        "csv": asked != text,
    }
    return Request(
        [Question("survey_these" if is_named else "survey")],
        list(subjects),
        options=frozenset(name for name, given in options.items() if given),
        about=question.topic if is_general else "",
    )


def _question_on(words: str, parser: Parser) -> Question:
    """Return the question on a topic given by its name, as "AI training" is, or in words."""
    name = topic_key(words)
    if name in parser.for_a_report:
        return parser.for_a_report[name]
    if not name:
        return Question("help")
    asked = words_for("survey_question", parser.language).format(site=SITE, words=words)
    [question, *_], _ = parser.parse(asked, None)
    return question


def topic_key(name: str) -> str:
    """Return a topic's name as its file spells it."""
    return "_".join(re.findall(r"[^\W_]+", name.lower()))
