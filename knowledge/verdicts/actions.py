"""What a person can do about a verdict: a link or an address that the policy itself gives."""

import re
from collections.abc import Iterable

from knowledge.analysis.opt_outs.addresses import absolute_url
from knowledge.policy import Passage, Policy
from knowledge.taxonomy.practice import Answer, shipped_practices
from knowledge.verdicts.opt_out import choices_of
from knowledge.verdicts.practice import details_of, judge_shipped
from knowledge.verdicts.verdict import Verdict

# By topic, the kinds of opt-out that would stop it, the closest first.
OPT_OUT_PURPOSES = {
    "sell": ("sharing", "ads"),
    "share": ("sharing", "ads"),
    "targeted_ads": ("ads", "sharing"),
    "cookies": ("cookies", "ads", "analytics"),
}
MAILBOXES = ("privacy", "dpo", "protection", "legal", "support", "contact")  # the best first
RIGHTS = ("deletion", "access")
FOR_ALL_RIGHTS = re.compile(
    r"(?i)\b(exercis\w+|invok\w+|assert\w*) (\w+ ){0,4}rights?\b"
    r"|\b(make|send|submit|file|lodge) (\w+ ){0,4}requests?\b"
)
ON_ANOTHER_RIGHT = re.compile(r"(?i)\b(opt|sale|sell|appeal|complain|agent|marketing)")


def route_to_a_right(policy: Policy, verdict: Verdict) -> Passage | None:
    """Return the sentence that says where to send a request, if the right's own give no route.

    Most policies list the rights first, and then give one form or address for all of them.
    """
    if verdict.topic not in RIGHTS or verdict.answer is not Answer.YES:
        return None
    if _has_route(policy, verdict.passages[0]):
        return None
    start = min(passage.number for passage in verdict.passages)
    for passage in [*policy.passages[start:], *policy.passages[:start]]:
        text = passage.sentence.in_context
        is_for_it = FOR_ALL_RIGHTS.search(text) and not ON_ANOTHER_RIGHT.search(text)
        if is_for_it and _has_route(policy, passage):
            return passage
    return None


def _has_route(policy: Policy, passage: Passage) -> bool:
    return "@" in passage.sentence.text or bool(link_in(policy, [passage]))


def opt_out_link(policy: Policy, topic: str) -> str | None:
    """Return the address of the site's own opt-out for a topic, if it gives one."""
    own = [way for _, way in choices_of(policy) if way.party == "first" and way.url]
    purposes = OPT_OUT_PURPOSES.get(topic, ())
    return next((way.url for purpose in purposes for way in own if way.purpose == purpose), None)


def link_in(policy: Policy, passages: Iterable[Passage]) -> tuple[str, str] | None:
    """Return the words and address of the first link in these passages that leads elsewhere."""
    bases = {document.url: document.base for document in policy.documents}
    for passage in passages:
        for words, href in passage.sentence.links:
            if url := absolute_url(href, bases.get(passage.url, passage.url)):
                return words, url
    return None


def privacy_email(policy: Policy) -> str | None:
    """Return the email address that the policy gives for questions on privacy."""
    emails = shipped_practices()["contact"].specifics[0]
    found = details_of(emails, judge_shipped(policy, "contact").passages)
    fitting = (email for mailbox in MAILBOXES for email in found if mailbox in email.lower())
    return next(fitting, next(iter(found), None))
