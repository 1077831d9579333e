"""What analysis yields. It is plain data, so that it can be stored or sent between machines."""

from dataclasses import dataclass
from datetime import date

from knowledge.document.sentences import Sentence
from knowledge.document.unread import UnreadPart
from knowledge.languages.detect import ENGLISH

OPT_OUTS = "opt_out"  # in `Analysis.only`: those with no link have been looked for too


@dataclass(frozen=True, slots=True)
class Finding:
    """One label that a model gave to one sentence.

    `topic` names the analysis, such as "selling", "gdpr" or a practice, and `sentence` is the
    sentence's number. What `label` and `detail` mean depends on the analysis.
    """

    topic: str
    sentence: int
    label: str
    probability: float = 1.0
    detail: str = ""


@dataclass(frozen=True)
class OptOut:
    """One way to opt out: the number of the sentence that offers it, and its link's `label`.

    `url` is an absolute http, https or mailto address, or None for a choice with no link. `party`
    is first, third or browser. `purpose` is ads, sharing, communications, analytics or cookies.
    Without `has_route`, the sentence grants a right to opt out and doesn't say how to use it.
    """

    sentence: int
    url: str | None
    label: str
    party: str
    purpose: str
    probability: float
    has_route: bool = True


@dataclass(frozen=True)
class FooterLink:
    """An opt-out in the footer of the page at `page_url`. `party` and `purpose` are OptOut's."""

    page_url: str
    sentence: Sentence
    party: str
    purpose: str


@dataclass(frozen=True)
class Analysis:
    """All that is worked out once for a document. `categories` has an entry for each segment.

    An unfinished one has no categories, and findings on `only` some topics, or on one label
    of a topic, as in "disclosure:marketers". See first_answer.py.
    """

    name: str
    effective_date: date | None
    region: str | None
    sentences: list[Sentence]
    categories: list[tuple[str, ...]]
    findings: list[Finding]
    opt_outs: list[OptOut]
    only: tuple[str, ...] | None = None
    language: str = ENGLISH
    # These come from the page and its links, so ingest adds them.
    footer: tuple[FooterLink, ...] = ()
    linked_supplements: tuple[str, ...] = ()  # the addresses of its notices for US states
    unread: tuple[UnreadPart, ...] = ()
    also_in: tuple[str, ...] = ()  # as in PolicyPage
