"""Words a parent's view: each point with its quote, or marked as not stated."""

from dataclasses import replace

from bot.messages import Line
from bot.replies.draft import Draft, headline_of
from bot.replies.quoting import quote, quotes
from bot.skills.question.specific import word_specific
from bot.wording import say
from knowledge.api.actions import ParentVerdict
from knowledge.api.verdicts import Policy


def word_parent(policy: Policy, verdict: ParentVerdict) -> Draft:
    if verdict.question.age is None:
        draft = Draft(headline_of("parent.headline"))
    else:
        draft = word_specific(policy, replace(verdict, related=[]), None)
    draft.most_quotes = len(verdict.points) + 1
    unquoted, shown = [], set(verdict.passages) if draft.body else set()
    for name, point in verdict.points.items():
        label = say(f"parent.points.{name}")
        if point.passage is None:
            unquoted.append(_row(label, "unread" if verdict.partial else "not_stated"))
        elif point.passage not in shown:
            shown.add(point.passage)
            line = Line(say("parent.general" if point.general else "parent.quoted", point=label))
            draft.body += [line, replace(quote(policy, point.passage), section="")]
            draft.stand_ins[line] = Line(_row(label, "more"))
        elif name != "age":
            unquoted.append(_row(label, "above"))
    if not verdict.checked:
        unquoted.append(say("policy_language.not_checked.parent"))
    if unquoted:
        draft.closing.insert(0, Line("\n".join(unquoted)))
    if route := verdict.route:
        words = say("parent.email", email=route.email) if route.email else say("parent.link")
        draft.closing.append(Line(words, url=route.url))
    draft.keep(quotes(policy, verdict.related[:2]))
    return draft


def _row(label: str, state: str) -> str:
    return say("parent.row", point=label, state=say(f"parent.states.{state}"))
