"""Words the report for one screen."""

from bot.messages import Line
from bot.replies.draft import Draft
from bot.skills.question import word
from bot.wording import because, risk_mark, say
from knowledge.api.verdicts import Answer, Report, Risk, Verdict, opt_out_links, topics

MOST_LISTED = 3


def word_report(report: Report) -> Draft:
    """Return the summary. The quotes behind the listed practices are kept for "more"."""
    selling = word(report.policy, report.selling)
    draft = Draft(
        say("report.says", level=report.risk),
        report.risk,
        overall_reason(report),
        selling.answer,
        report.selling,
        opt_out_links(report.policy),
        cautious=report.may_miss_a_sale,
        body=[Line(_item(selling))],
        closing=[Line(say("risk.why", reason=overall_reason(report))), _coverage(report)],
    )
    if selling.answer is not Answer.NOT_STATED:
        draft.show(selling.quotes)
        draft.keep(selling.quotes, 1)
    for key, verdicts in (("worst", report.worst), ("best", report.best)):
        answers = [word(report.policy, verdict) for verdict in verdicts]
        if answers:
            draft.body.append(Line("\n".join([say(f"report.{key}"), *map(_item, answers)])))
        for answer in answers:
            if answer.answer is not Answer.NOT_STATED:
                draft.more += [Line(say("report.evidence", says=answer.says)), *answer.quotes[:1]]
    return draft


def overall_reason(report: Report) -> str:
    if report.reason == "selling":
        return because(report.selling)
    risks = [verdict.risk for verdict in report.verdicts.values()]
    counts = {"high": risks.count(Risk.HIGH), "low": risks.count(Risk.LOW), "all": len(risks)}
    return say(f"report.because.{report.reason}", **counts)


def title_of(verdict: Verdict) -> str:
    """Return a heading that the verdict's yes or no replies to."""
    practice = verdict.question.practice
    if practice and practice.subject:  # an operator's own, even under the name of a shipped one
        return _capitalised(practice.subject)
    return say(f"report.titles.{verdict.topic}")


def _item(answer: Draft) -> str:
    assert answer.risk
    says = _capitalised(answer.says).removesuffix(".")
    return say("report.item", mark=risk_mark(answer.risk), says=says, level=answer.risk)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _coverage(report: Report) -> Line:
    text = say("report.grade", grade=report.coverage.grade)
    names = [topics()[name].title for name in report.coverage.missing]
    if len(names) > MOST_LISTED + 1:
        names[MOST_LISTED:] = [say("report.further", number=len(names) - MOST_LISTED)]
    return Line(f"{text} {say('report.missing', topics='; '.join(names))}" if names else text)
