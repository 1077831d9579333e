"""How do I opt out?"""

import re

from bot.messages import Line, Part
from bot.replies.draft import Draft
from bot.replies.quoting import quote
from bot.wording import join_words, say
from knowledge.analysis.opt_outs.choices import OptOut
from knowledge.analysis.opt_outs.finding import LIKELY
from knowledge.policy import Passage, Policy
from knowledge.sites import brand
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk
from nlu.understanding import Question

MOST_SHOWN = 4
PARTIES = ("first", "third", "browser")
PURPOSES = {
    "sharing": r"\b(sell|sold|sale|shar)",
    "ads": r"\b(ads?\b|adverti|targe?t|personali)",
    "communications": r"\b(e-?mail|mail|newsletter|spam|unsub|texts?\b|texting|sms"
    r"|calls?\b|calling|messag|promo)",
    "analytics": r"\b(analytic|track)",
    "cookies": r"\b(cookie|track)",
}

Choice = tuple[Passage, OptOut]


def choices_of(policy: Policy) -> list[Choice]:
    """Each address once. Likely ones first, then the site's own, then links before instructions."""
    name = brand(policy.site or "")

    def rank(choice: Choice) -> tuple[bool, int, bool, int, bool, float]:
        found = choice[1]
        party, purpose = PARTIES.index(found.party), list(PURPOSES).index(found.purpose)
        sister = name not in (found.url or "")  # a group's policy has a link for each of its brands
        return found.probability < LIKELY, party, not found.url, purpose, sister, -found.probability

    unique: dict[object, Choice] = {}
    for passage, found in sorted(policy.opt_outs, key=rank):
        unique.setdefault(found.url or passage.sentence.text, (passage, found))
    return list(unique.values())


def links_of(policy: Policy) -> list[dict[str, str]]:
    found = (choice for _, choice in choices_of(policy))
    return [{"url": x.url, "party": x.party, "purpose": x.purpose} for x in found if x.url]


def answer_opt_out(question: Question, policy: Policy) -> Draft:
    everything = choices_of(policy)
    if not everything:
        draft = Draft(
            say("opt_out.none"), Risk.MEDIUM, say("opt_out.because.none"), Answer.NOT_STATED
        )
        draft.closing.append(Line(say("opt_out.next_step")))
        return draft
    asked = [purpose for purpose, words in PURPOSES.items() if re.search(words, question.text)]
    if asked == ["sharing"] and not any(x.purpose == "sharing" for _, x in everything):
        asked.append("ads")  # what the law calls a sale is mostly targeted advertising
    wanted = [choice for choice in everything if not asked or choice[1].purpose in asked]
    purpose = join_words([say(f"opt_out.purposes.{name}") for name in asked], "or")
    amount = "one" if len(wanted) == 1 else "several" if len(wanted) <= MOST_SHOWN else "many"
    count = say(f"opt_out.{amount}", number=len(wanted))
    key = "none_for" if not wanted else "found_for" if asked else "found"
    reason = "none" if not wanted else "own" if wanted[0][1].party == "first" else "elsewhere"
    draft = Draft(
        say(f"opt_out.{key}", count=count, purpose=purpose),
        Risk.LOW if reason == "own" else Risk.MEDIUM,
        say(f"opt_out.because.{reason}"),
        Answer.YES if wanted else Answer.NOT_STATED,
        links=links_of(policy),
    )
    ordered = _varied(wanted or everything)
    for number, choice in enumerate(ordered):
        label, *rest = _parts(policy, choice, number == 0)
        if number >= MOST_SHOWN:
            draft.more += [label, *rest]
            continue
        labels = [part for part in draft.body if isinstance(part, Line)]
        draft.body += rest if label in labels[-1:] else [label, *rest]
    draft.keep([quote(policy, passage) for passage, _ in ordered[:MOST_SHOWN]])
    return draft


def _varied(choices: list[Choice]) -> list[Choice]:
    """The best of each party and purpose, before a second of any."""
    best: dict[tuple[str, str], Choice] = {}
    for choice in choices:
        best.setdefault((choice[1].party, choice[1].purpose), choice)
    return list(dict.fromkeys([*best.values(), *choices]))


def _parts(policy: Policy, choice: Choice, quoted: bool) -> list[Part]:
    passage, found = choice
    purpose = say(f"opt_out.purposes.{found.purpose}")
    if not found.url:
        return [Line(say("opt_out.no_link", purpose=purpose)), quote(policy, passage)]
    party = say(f"opt_out.parties.{found.party}")
    link = Line(say("opt_out.link", party=party, purpose=purpose), url=found.url)
    return [link, quote(policy, passage)] if quoted else [link]
