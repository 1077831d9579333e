"""Tang et al.'s 96 GDPR concepts, declared in gdpr.toml, and the articles on each practice."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

from knowledge.taxonomy.practice import Strict

# The articles of Regulation (EU) 2016/679 that bear on each topic. Some topics have none: cookies
# and the secrecy of messages fall under the ePrivacy Directive, and no article asks for notice of
# a changed policy as such.
ARTICLES: dict[str, tuple[str, ...]] = {
    "sell": ("6(1)", "13(1)(e)"),  # a legal basis; naming the recipients
    "share": ("13(1)(e)", "14(1)(e)"),
    "business_sale": ("13(1)(e)",),
    "government": ("6(1)(c)", "48"),  # a legal obligation; orders from outside the EU
    "transfers": ("13(1)(f)", "44", "45", "46", "49"),
    "collect": ("5(1)(c)", "13", "14"),  # data minimisation; what you must be told
    "location": ("5(1)(c)",),
    "biometrics": ("9",),  # special categories
    "bought_data": ("14",),  # data that doesn't come from you
    "children": ("8",),  # a child's consent
    "ai_training": ("5(1)(b)", "6(1)"),  # purpose limitation
    "targeted_ads": ("21(2)",),  # objecting to direct marketing
    "opt_out": ("7(3)", "21"),  # withdrawing consent; objecting
    "do_not_track": ("21(5)",),  # objecting by automated means
    "gpc": ("21(5)",),
    "access": ("15", "16"),
    "deletion": ("17",),
    "retention": ("5(1)(e)", "13(2)(a)"),
    "public_by_default": ("25(2)",),  # data protection by default
    "security": ("5(1)(f)", "32"),
    "encryption": ("32(1)(a)",),
    "breach_notice": ("34",),
    "contact": ("13(1)(a)", "13(1)(b)"),
}


class Concept(Strict):
    id: str
    name: str
    cues: tuple[str, ...]
    articles: tuple[str, ...] = ()
    asked: Literal["always", "if it applies"] | None = None
    anywhere: bool = False
    apart: bool = False
    practice: str | None = None

    @property
    def required(self) -> bool:
        """Whether Articles 13 and 14 ask for it, at least where it applies."""
        return self.asked is not None

    @property
    def conditional(self) -> bool:
        """Whether only some companies need it, as with a data protection officer."""
        return self.asked == "if it applies"

    @property
    def parent(self) -> str | None:
        return self.id.rpartition(".")[0] or None

    @property
    def ancestors(self) -> list[str]:
        """Their ids, nearest first."""
        return [self.id.rsplit(".", up)[0] for up in range(1, self.id.count(".") + 1)]


@cache
def concepts() -> dict[str, Concept]:
    """By id, in the tree's order: a parent comes before its children."""
    declared = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {key: Concept(id=key, **fields) for key, fields in declared.items()}
