"""Words the ways to opt out."""

from dataclasses import replace
from functools import partial

from bot.messages import Line, Part
from bot.replies.draft import Draft
from bot.replies.quoting import quote, quotes
from bot.replies.routes import link_name
from bot.wording import join_words, say, says
from knowledge.api.actions import privacy_contact
from knowledge.api.verdicts import Choice, OptOutVerdict, Policy, opt_out_links

MOST_SHOWN = 3


def word_opt_out(policy: Policy, verdict: OptOutVerdict) -> Draft:
    only_rights = verdict.claim == "right"
    choices = verdict.rights + verdict.choices if only_rights else verdict.choices + verdict.rights
    draft = Draft.of(verdict, partial(_headline, verdict))
    draft.links = opt_out_links(policy)
    for place, choice in enumerate(choices):
        label, *rest = _parts(policy, choice, quoted=place == 0)
        if place >= MOST_SHOWN:
            draft.more += [label, *rest]
            continue
        labels = [part for part in draft.body if isinstance(part, Line)]
        draft.body += rest if label in labels[-1:] else [label, *rest]
    draft.keep(quotes(policy, [passage for passage, _ in choices[:MOST_SHOWN]]))
    if only_rights or not choices:
        draft.closing.append(Line(say("opt_out.next_step")))
    has_own_way = any(way.party == "first" and x in verdict.passages for x, way in verdict.choices)
    if not has_own_way and (email := privacy_contact(policy, region=verdict.question.region).email):
        draft.closing.append(Line(say("how_to.opt_out_email", email=email.email)))
    return draft


def _headline(verdict: OptOutVerdict, site: str) -> str:
    purposes = list(verdict.purposes) if verdict.claim != "none" else []
    if verdict.claim == "right":
        purposes = list(dict.fromkeys(way.purpose for _, way in verdict.rights))
    aim = "several" if len(purposes) > 1 else next(iter(purposes), "any")
    claim, count = verdict.claim.removesuffix("_for"), len(verdict.passages)
    if claim == "found" and count > MOST_SHOWN:
        claim = "many"
    listed = join_words([say(f"opt_out.purposes.{name}") for name in purposes])
    return says(replace(verdict, claim=f"{aim}.{claim}"), site, count=count, purposes=listed)


def _parts(policy: Policy, choice: Choice, *, quoted: bool) -> list[Part]:
    passage, way = choice
    aim = say(f"opt_out.aims.{way.purpose}")
    if not way.url:
        key = "opt_out.no_link" if way.has_route else "opt_out.no_route"
        return [Line(say(key, aim=aim)), quote(policy, passage)]
    party, label = say(f"opt_out.parties.{way.party}"), link_name(way.label)
    key = "opt_out.named_link" if label else "opt_out.link"
    link = Line(say(key, aim=aim, party=party, label=label), url=way.url)
    return [link, quote(policy, passage)] if quoted else [link]
