"""The privacy contact of a policy that is not in English, where the trained rankers can't read."""

from collections import defaultdict
from collections.abc import Mapping

from knowledge.analysis.stances import Stance
from knowledge.languages.pack import table, text_pattern
from knowledge.policy import Passage, Policy
from knowledge.sites import brand
from knowledge.verdicts.routes.candidates import Route, routes_in
from knowledge.verdicts.routes.ranking import Contact

TOPICS = ("contact", "deletion", "access")
ENOUGH, OWN = 1.5, 2.0  # signs; the site's own domain counts for two
LIKELY = 0.4


def contact_in(policy: Policy) -> Contact:
    """Return the email address and the form that the policy gives for its own data."""
    chances: dict[Passage, float] = defaultdict(float)
    for topic in TOPICS:
        for found in policy.evidence(topic, [Stance.YES, Stance.ASIDE]):
            chances[found.passage] += found.probability
    regulator, form = (text_pattern(policy.language, name) for name in ("regulator", "form"))
    routes = [
        route
        for passage in policy.passages
        for route in routes_in(passage, policy.bases[passage.url])
        if not regulator.search(f"{passage.sentence.in_context} {route.address}")
    ]
    emails = {x: _merit(policy, x, min(chances[x.passage], 1)) for x in routes if x.email}
    forms = {
        route: chances[route.passage]
        for route in routes
        if route.url and _is_own(policy, route) and form.search(route.passage.sentence.text)
    }
    return Contact(_best(emails, ENOUGH), _best(forms, LIKELY))


def _merit(policy: Policy, route: Route, on_contact: float) -> float:
    """Add up an address's signs: its domain, a name for privacy, and words on contact or rights.

    Another domain needs both of the others, since another company's address is worse than none.
    """
    mailboxes = table(policy.language, "text")["mailboxes"].split()
    is_named = any(name in route.email.partition("@")[0].lower() for name in mailboxes)
    is_an_officers = text_pattern(policy.language, "officer").search(route.passage.sentence.text)
    return OWN * _is_own(policy, route) + bool(is_named or is_an_officers) + on_contact


def _is_own(policy: Policy, route: Route) -> bool:
    return route.owner == brand(policy.site or "")


def _best(merits: Mapping[Route, float], least: float) -> Route | None:
    return max((x for x in merits if merits[x] >= least), key=merits.__getitem__, default=None)
