"""One way to opt out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class OptOut:
    """`sentence` is the number of the sentence that offers it, and `label` its link's text.

    `url` is an absolute http, https or mailto address, or None for a choice with no link.
    `party` is first, third or browser. `purpose` is ads, sharing, communications, analytics or
    cookies.
    """

    sentence: int
    url: str | None
    label: str
    party: str
    purpose: str
    probability: float
