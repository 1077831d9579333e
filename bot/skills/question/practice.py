"""Words the verdict on a practice."""

from bot.messages import Line
from bot.replies.draft import Draft
from bot.replies.quoting import quotes
from bot.wording import say, says
from knowledge.api.verdicts import Policy, Verdict, details_of, route_to_a_right, worth_showing


def word_practice(policy: Policy, verdict: Verdict) -> Draft:
    assert verdict.question.practice
    draft = Draft.of(verdict, says(verdict))
    grounds, contrary = quotes(policy, verdict.passages[:8]), quotes(policy, verdict.contrary[:3])
    related = quotes(policy, verdict.related[:3])
    shown = worth_showing(policy, verdict)
    if route := route_to_a_right(policy, verdict):
        shown = [shown[0], route]
    draft.show(quotes(policy, shown), 2)
    draft.show(contrary, before=say("practice.contrary" if grounds else "practice.closest"))
    if not draft.body:
        draft.show(related, before=say("practice.closest"))
    draft.keep([*grounds, *related], 2)
    for specific in verdict.question.practice.specifics:
        details = details_of(specific, verdict.passages)
        line = say("practice.specific", label=specific.label, details=", ".join(details))
        if details and not specific.behind_more:
            draft.action.append(Line(line))
        draft.keep(quotes(policy, details.values()), before=line if specific.behind_more else "")
    draft.keep([*grounds, *contrary], 4)
    return draft
