"""What a person can do: the steps to use a right, letters, and a parent's view."""

from knowledge.taxonomy.rights import Law, LetterKind, law_for
from knowledge.verdicts.how_to import asks_to_object, privacy_contact
from knowledge.verdicts.letters import LETTER, LETTER_INTENTS, Grounds, grounds_for, letter_after
from knowledge.verdicts.parents import ParentVerdict
from knowledge.verdicts.routes.candidates import Route
from knowledge.verdicts.routes.steps import Steps
