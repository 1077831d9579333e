"""The ways in which Fineprint can fail. An error carries a cause, which bot/wording explains."""

from dataclasses import dataclass, field
from enum import StrEnum


class Status(StrEnum):
    """How a question ended: the JSON field `status`."""

    ANSWERED = "answered"
    NEEDS_SITE = "needs_site"
    NOT_CACHED = "not_cached"
    NO_POLICY = "no_policy"
    BLOCKED = "blocked"
    UNREACHABLE = "unreachable"
    UNREADABLE = "unreadable"
    UNSUPPORTED_LANGUAGE = "unsupported_language"
    REFUSED = "refused"


@dataclass(frozen=True)
class Cause:
    """Why something failed: a code, and the values that its wording needs.

    The wording is under `[causes]` in bot/wording. A value may itself be a Cause.
    """

    code: str
    values: "dict[str, Cause | int | str]" = field(default_factory=dict, hash=False)


def cause(code: str, **values: "Cause | int | str") -> Cause:
    return Cause(code, values)


class ReadError(Exception):
    """One policy could not be read. `cause` is worded as a clause: "the file is empty"."""

    def __init__(self, status: Status, cause: Cause) -> None:
        super().__init__(cause)
        self.status = status
        self.cause = cause


class Busy(ReadError):
    """No worker could take the job. That says nothing about the site."""

    def __init__(self) -> None:
        super().__init__(Status.UNREACHABLE, cause("jobs.busy"))


class Unfinished(Exception):
    """An answer needs a part of a policy's analysis that was left for later."""


class SetupError(Exception):
    """Fineprint itself cannot run. The wording of `cause` gives the operator's next step."""

    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause


class Unwritable(SetupError):
    """The database's disk is full or read-only. What is stored can still be read."""


class Outage(SetupError):
    """A service that Fineprint needs isn't answering, which may pass."""
