"""Words the report for one screen."""

from bot.messages import Line, Quote, plain
from bot.replies.draft import Draft, headline_of
from bot.replies.quoting import quote
from bot.skills.question import word
from bot.wording import join_words, rated, say
from knowledge.api.verdicts import (
    Answer,
    Factor,
    Question,
    Rating,
    Report,
    Risk,
    Verdict,
    opt_out_links,
)

MOST_LISTED = 3
ROOM_FOR_REASONS = 750  # characters of a reply to "why?"


def word_report(report: Report) -> Draft:
    """Return the level and its main reasons. The quotes behind the rest are kept for "more"."""
    rating, draft = report.rating, _opened(report)
    named: list[str] = []
    for (key, factors), most in zip(_sides(rating), (MOST_LISTED, 1), strict=False):
        listed = factors[:most]
        named += [factor.name for factor in listed]
        lines = [say(f"report.{key}"), *(f"• {say(f'pages.factors.{x.name}')}" for x in listed)]
        if len(factors) > most:
            lines.append(say("report.unlisted", count=len(factors) - most))
        draft.action.append(Line("\n".join(lines)))
    if rating.floor or not named:
        draft.action.append(Line(draft.reason))
    for reason in _reasons(report):
        (draft.more if draft.body else draft.body).extend(reason)
    draft.essential = 0
    verdicts = [*report.highlights(Risk.HIGH)[:1], *report.highlights(Risk.LOW)[:1]]
    if report.selling.status not in named:
        verdicts.insert(0, report.selling)
    answers = [word(report.policy, verdict) for verdict in verdicts]
    if answers:
        draft.closing.append(Line("\n".join([say("report.also"), *map(_item, answers)])))
    for answer in answers:
        if answer.answer is not Answer.NOT_STATED:
            draft.keep(answer.quotes, 1, before=answer.headline(say("subject.opening")))
    if report.coverage:
        draft.closing.append(Line(say("report.grade", grade=report.coverage.grade)))
    draft.closing += not_checked(report)
    return draft


def not_checked(report: Report) -> list[Line]:
    """Return a line for each part of the report that works only in English, if this isn't."""
    lines = [] if report.coverage else [Line(say("policy_language.not_checked.grade"))]
    if names := [topic_title(question) for question in report.unchecked]:
        lines.append(
            Line(say("policy_language.not_checked.practices", practices=join_words(names)))
        )
    return lines


def word_reasons(report: Report) -> Draft:
    """Return the reply to "why?": each reason with its points and its quote, as many as fit."""
    draft = _opened(report)
    reasons = _reasons(report)
    shown, length = 0, 0
    for reason in reasons:
        length += sum(len(plain(part)) for part in reason)
        if shown and length > ROOM_FOR_REASONS:
            draft.more += reason
        else:
            draft.body += reason
            shown += 1
    if shown < len(reasons):
        draft.body.append(Line(say("report.unquoted", count=len(reasons) - shown)))
    draft.essential = shown
    return draft


def overall_reason(rating: Rating) -> str:
    """Return what a rating rests on, as a sentence."""
    return say(f"report.because.{rating.floor or ('factors' if _sides(rating) else 'silence')}")


def title_of(verdict: Verdict) -> str:
    """Return a heading that the verdict's yes or no replies to."""
    return topic_title(verdict.question)


def topic_title(question: Question) -> str:
    practice = question.practice
    if practice and practice.subject:  # an operator's own, even under the name of a shipped one
        return practice.subject[:1].upper() + practice.subject[1:]
    return say(f"report.titles.{question.topic}")


def _opened(report: Report) -> Draft:
    rating = report.rating
    return Draft(
        headline_of(f"report.says.{rating.risk}", score=rating.score),
        rating.risk,
        overall_reason(rating),
        report.selling.answer,
        report.selling,
        opt_out_links(report.policy),
    )


def _sides(rating: Rating) -> list[tuple[str, list[Factor]]]:
    """Return the side that explains the level, and then the other. Neither is empty."""
    sides = [("worries", rating.worries), ("promises", rating.promises)]
    if rating.risk is Risk.LOW:
        sides.reverse()
    return [(key, factors) for key, factors in sides if factors]


def _reasons(report: Report) -> list[tuple[Line, Quote]]:
    return [
        (_points(factor), quote(report.policy, factor.passage))
        for _, factors in _sides(report.rating)
        for factor in factors
    ]


def _points(factor: Factor) -> Line:
    sentence = say(f"report.factors.{factor.name}", site=say("subject.after_colon"))
    points = factor.points
    return Line(say("report.points", sentence=sentence, points=points, count=abs(points)))


def _item(answer: Draft) -> str:
    assert answer.risk
    return rated(answer.headline(say("subject.opening")), answer.risk)
