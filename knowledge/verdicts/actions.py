"""What a person can do about a verdict: a link or an address that the policy itself gives."""

from collections.abc import Iterable

from knowledge.analysis.opt_outs.addresses import link_target
from knowledge.policy import Passage, Policy
from knowledge.verdicts.opt_out import choices_of

# By topic, the kinds of opt-out that would stop it, the closest first.
OPT_OUT_PURPOSES = {
    "sell": ("sharing", "ads"),
    "share": ("sharing", "ads"),
    "targeted_ads": ("ads", "sharing"),
    "cookies": ("cookies", "ads", "analytics"),
}


def opt_out_link(policy: Policy, topic: str) -> str | None:
    """Return the address of the site's own opt-out for a topic, if it gives one."""
    own = [way for _, way in choices_of(policy, linked=True) if way.party == "first"]
    purposes = OPT_OUT_PURPOSES.get(topic, ())
    return next((way.url for purpose in purposes for way in own if way.purpose == purpose), None)


def link_in(policy: Policy, passages: Iterable[Passage]) -> tuple[str, str] | None:
    """Return the words and address of the first link in these passages that leads elsewhere."""
    for passage in passages:
        for words, href in passage.sentence.links:
            if url := link_target(href, policy.bases.get(passage.url, passage.url)):
                return words, url
    return None
