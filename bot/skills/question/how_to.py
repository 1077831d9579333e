"""Words the steps to delete one's data, get a copy or object."""

from bot.messages import Line
from bot.replies.draft import Draft, headline_of
from bot.replies.quoting import quotes
from bot.replies.routes import route_quote, step_lines
from bot.wording import say
from knowledge.api.actions import Steps
from knowledge.api.verdicts import Passage, Policy, Verdict

MOST_QUOTES = 4  # the route, the right, how long it takes and what is kept


def word_how_to(policy: Policy, verdict: Verdict) -> Draft:
    """Return the answer to "how do I…?", which leads with the first route."""
    steps = verdict.steps
    assert steps
    draft = Draft(headline_of(f"how_to.headline.{steps.right}"), answer=verdict.answer)
    draft.most_quotes = MOST_QUOTES
    draft.action += step_lines(steps)
    if verdict.claim == "regional":
        draft.action.append(Line(say("how_to.regional")))
    draft.show(route_quote(policy, route) for route in steps.routes[:1])
    right = steps.promise or verdict.passages[0]
    if not steps.names_the_right:
        draft.show(quotes(policy, [right]))
    draft.show(quotes(policy, _listed(steps.timing)), before=say("how_to.timing"))
    draft.show(quotes(policy, _listed(steps.kept)), before=say("how_to.kept"))
    further = [right, *(route.passage for route in steps.routes), *verdict.contrary[:2]]
    draft.keep(quotes(policy, [*further, *verdict.passages[:4]]))
    return draft


def add_steps(draft: Draft, policy: Policy, steps: Steps) -> None:
    """Add the routes to an answer on whether something can be done. The rest waits for "more"."""
    draft.action += step_lines(steps)
    draft.keep(quotes(policy, _listed(steps.timing)), before=say("how_to.timing"))
    draft.keep(quotes(policy, _listed(steps.kept)), before=say("how_to.kept"))


def _listed(passage: Passage | None) -> list[Passage]:
    return [passage] if passage else []
