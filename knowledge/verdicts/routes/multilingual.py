"""The privacy contact of a policy that is not in English, where the trained rankers can't read."""

from knowledge.analysis.stances import Stance
from knowledge.languages.pack import table, text_pattern
from knowledge.policy import Passage, Policy
from knowledge.sites import brand
from knowledge.verdicts.routes.candidates import Route, routes_in
from knowledge.verdicts.routes.ranking import Contact

TOPICS = ("contact", "deletion", "access")
ENOUGH = 1.5


def contact_in(policy: Policy) -> Contact:
    """Return the email address that the policy gives for its own data, if one plainly is that.

    It needs two signs of three: the site's own domain, a mailbox named for privacy, and words
    about contact or rights. Another company's or a regulator's would be worse than none.
    """
    chances: dict[Passage, float] = {}
    for topic in TOPICS:
        for found in policy.evidence(topic, [Stance.YES, Stance.ASIDE]):
            chances[found.passage] = chances.get(found.passage, 0) + found.probability
    regulator = text_pattern(policy.language, "regulator")
    mailboxes = table(policy.language, "text")["mailboxes"].split()
    bases = {document.url: document.base for document in policy.documents}
    merits: dict[Route, float] = {}
    for passage in policy.passages:
        for route in routes_in(passage, bases[passage.url]):
            if route.email and not regulator.search(f"{passage.sentence.in_context} {route.email}"):
                is_own = route.owner == brand(policy.site or "")
                is_named = any(name in route.email.partition("@")[0].lower() for name in mailboxes)
                merits[route] = 1.1 * is_own + is_named + min(chances.get(passage, 0), 1)
    best = max(merits, key=merits.__getitem__, default=None)
    return Contact(best) if best and merits[best] >= ENOUGH else Contact()
