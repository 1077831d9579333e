"""What a policy gives a letter to go on: where to send it, and the promise to hold the site to."""

from dataclasses import dataclass

from knowledge.policy import Passage, Policy
from knowledge.regions import Region
from knowledge.taxonomy.rights import LetterKind
from knowledge.verdicts.how_to import applies_to, privacy_contact, promise_of
from knowledge.verdicts.opt_out import choices_of
from knowledge.verdicts.routes.candidates import Route
from knowledge.verdicts.routes.cues import ACCESS, DELETION, OBJECTION, RIGHTS
from knowledge.verdicts.routes.ranking import Contact
from knowledge.verdicts.verdict import OPT_OUT, Question

RIGHT_OF = {LetterKind.DELETE: DELETION, LetterKind.ACCESS: ACCESS}
PURPOSE_OF = {LetterKind.OBJECT: "communications", LetterKind.OPTOUT: "sharing"}
LETTER = "letter"
LETTER_INTENTS = {f"{LETTER}_{kind}": kind for kind in LetterKind}


@dataclass(frozen=True)
class Grounds:
    """`promise` is the policy's own offer of what the letter asks for."""

    contact: Contact
    promise: Passage | None


def grounds_for(policy: Policy, kind: LetterKind, region: Region | None) -> Grounds:
    if right := RIGHT_OF.get(kind):
        return Grounds(privacy_contact(policy, right, region), promise_of(policy, right, region))
    contact, purpose = privacy_contact(policy, OBJECTION, region), PURPOSE_OF[kind]
    links = [
        Route(passage, url=way.url, label=way.label)
        for passage, way in choices_of(policy)
        if way.party == "first" and way.purpose == purpose and way.url and way.url[:4] == "http"
    ]
    offers = [
        passage
        for passage, way in sorted(policy.opt_outs, key=lambda choice: -choice[1].probability)
        if way.party == "first" and way.purpose == purpose
        if passage.number < len(policy.passages) and applies_to(policy, passage, region)
    ]
    # An opt-out link is quicker, but may take no letter, so it never displaces the only way in.
    forms = [*links, contact.form] if contact.email else [contact.form, *links]
    form = next(filter(None, forms), None)
    return Grounds(Contact(contact.email, form), next(iter(offers), None))


def letter_after(question: Question) -> LetterKind | None:
    """Return the kind of letter that would act on the answer to a question."""
    if question.topic != OPT_OUT:
        kinds = {right: kind for kind, right in RIGHT_OF.items()} | LETTER_INTENTS
        return kinds.get(question.topic)
    objects = "communications" in question.purposes or RIGHTS[OBJECTION].search(question.text)
    return (
        LetterKind.OBJECT if objects and "sharing" not in question.purposes else LetterKind.OPTOUT
    )
