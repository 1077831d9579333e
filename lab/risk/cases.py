"""PrivacySpy's answers to the six questions that are also our practices."""

from dataclasses import dataclass

from knowledge.document.formats import Format, parse
from knowledge.document.sentences import Sentence, sentences_of
from knowledge.taxonomy.risk import Risk
from lab import corpora

PRACTICES = {
    "behavioral-marketing": "targeted_ads",
    "data-deletion": "deletion",
    "law-enforcement": "government",
    "revision-notify": "change_notice",
    "security": "security",
    "third-party-access": "share",
}
HIGH_UP_TO, MEDIUM_UP_TO = 33, 70  # of the rubric's 100


@dataclass(frozen=True)
class Case:
    """An answer of PrivacySpy's. `sentences` are its quotes, parsed as a policy."""

    practice: str
    sentences: list[Sentence]
    risk: Risk


def cases(split: str) -> list[Case]:
    scores = {x["question"]: x["options"] for x in corpora.rows("privacyspy/rubric.jsonl")}
    return [
        Case(
            PRACTICES[row["question"]],
            sentences_of(parse("\n\n".join(row["quotes"]).encode(), Format.MARKDOWN)),
            _level(scores[row["question"]][row["answer"]]),
        )
        for row in corpora.rows("privacyspy/answers.jsonl.gz")
        if row["split"] == split and row["question"] in PRACTICES
    ]


def _level(score: int) -> Risk:
    return Risk.HIGH if score <= HIGH_UP_TO else Risk.MEDIUM if score <= MEDIUM_UP_TO else Risk.LOW
