"""The law behind each kind of letter, with its deadline and regulator, from rights.toml."""

import calendar
import tomllib
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from knowledge.regions import Region

UNITS = ("months", "days", "business_days")


class LetterKind(StrEnum):
    DELETE = "delete"
    ACCESS = "access"
    OBJECT = "object"  # to marketing
    OPTOUT = "optout"  # of sale


@dataclass(frozen=True)
class Regulator:
    """Whom to complain to. With no `name`, its address has a list to choose from."""

    url: str
    name: str = ""


@dataclass(frozen=True)
class Law:
    """One right under one law, which allows `count` of one of the UNITS for a reply.

    With no `regulator`, complaints go to the state's attorney general.
    """

    citation: str
    count: int
    unit: str
    regulator: Regulator | None
    extendable: bool
    thresholds: bool

    def due(self, received: date) -> date:
        """Return the last day for a reply. Public holidays are not allowed for."""
        if self.unit == "days":
            return received + timedelta(self.count)
        if self.unit == "business_days":
            day = np.busday_offset(received, self.count, roll="backward")
            return date.fromisoformat(str(day))
        year, month = divmod(received.year * 12 + received.month - 1 + self.count, 12)
        return date(year, month + 1, min(received.day, calendar.monthrange(year, month + 1)[1]))


def law_for(kind: LetterKind, region: Region) -> Law | None:
    """Return the law that grants this right to someone who lives there, if it is one of ours."""
    declared = _declared()
    for law in declared["laws"]:
        if kind in law and any(Region(code).covers(region) for code in law["regions"]):
            return _law(law[kind], law, Regulator(**declared["regulators"][region.code]))
    if region.state in declared["states"] and kind is not LetterKind.OBJECT:
        return _law(declared["states"][region.state], {"thresholds": True}, None)
    return None


def _law(right: dict[str, Any], law: dict[str, Any], regulator: Regulator | None) -> Law:
    [unit] = [name for name in UNITS if name in right]
    return Law(
        right["citation"],
        right[unit],
        unit,
        regulator,
        extendable=law.get("extendable", False),
        thresholds=law.get("thresholds", False),
    )


@cache
def _declared() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
