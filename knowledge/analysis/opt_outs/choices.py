"""One way to opt out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class OptOut:
    """One way to opt out: the number of the sentence that offers it, and its link's `label`.

    `url` is an absolute http, https or mailto address, or None for a choice with no link. `party`
    is first, third or browser. `purpose` is ads, sharing, communications, analytics or cookies.
    """

    sentence: int
    url: str | None
    label: str
    party: str
    purpose: str
    probability: float
