"""Words the ways to opt out."""

from bot.messages import Line, Part
from bot.replies.draft import Draft
from bot.replies.quoting import quote, quotes
from bot.replies.routes import link_name
from bot.wording import join_words, say, says
from knowledge.api.actions import privacy_contact
from knowledge.api.verdicts import Choice, OptOutVerdict, Policy, opt_out_links

MOST_SHOWN = 3


def word_opt_out(policy: Policy, verdict: OptOutVerdict) -> Draft:
    number = len(verdict.passages)
    amount = "one" if number == 1 else "several" if number <= MOST_SHOWN else "many"
    only_rights = verdict.claim == "right"
    names, choices = verdict.purposes, verdict.choices + verdict.rights
    if only_rights:
        names = [way.purpose for _, way in verdict.rights]
        choices = verdict.rights + verdict.choices
    purposes = [say(f"opt_out.purposes.{name}") for name in names]
    purpose = join_words(purposes, "standard" if only_rights else "or")
    count = say(f"opt_out.{amount}", number=number)
    draft = Draft.of(verdict, says(verdict, count=count, purpose=purpose))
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


def _parts(policy: Policy, choice: Choice, *, quoted: bool) -> list[Part]:
    passage, way = choice
    purpose = say(f"opt_out.purposes.{way.purpose}")
    if not way.url:
        key = "opt_out.no_link" if way.has_route else "opt_out.no_route"
        return [Line(say(key, purpose=purpose)), quote(policy, passage)]
    party = say(f"opt_out.parties.{way.party}")
    words = say("opt_out.link", party=party, purpose=purpose)
    if label := link_name(way.label):
        words += f" “{label}”"
    link = Line(words, url=way.url)
    return [link, quote(policy, passage)] if quoted else [link]
