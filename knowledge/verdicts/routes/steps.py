"""The steps to use a right."""

from dataclasses import dataclass

from knowledge.policy import Passage
from knowledge.verdicts.routes.candidates import Route
from knowledge.verdicts.routes.cues import cues_in


@dataclass(frozen=True)
class Steps:
    """`routes` has the best route, and then the privacy contact if that is another.

    `promise` grants the right, `timing` says how long it takes, and `kept` what stays after.
    """

    right: str
    routes: list[Route]
    promise: Passage | None
    timing: Passage | None
    kept: Passage | None

    @property
    def names_the_right(self) -> bool:
        """Whether the first route's own words say that it is for this right."""
        return any(self.right in cues_in(x.passage.sentence.in_context) for x in self.routes[:1])
