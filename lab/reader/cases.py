"""Questions about whole policies, with the sentences that answer them. See lab/data/reader."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache

from knowledge.analysis.findings import Analysis
from knowledge.document.formats import Format, parse
from knowledge.document.sentences import Sentence, sentences_of
from knowledge.policy import AnalysedDocument, Policy
from lab import corpora
from lab.vectors import encode

ANSWERED = ("yes", "no", "passage")
OPEN = ("passage", "no_passage")


@dataclass(frozen=True)
class Asked:
    """`marked` are the passages that answer the question or, if none does, that nearly do."""

    policy: Policy
    question: str
    label: str
    marked: tuple[int, ...]

    @property
    def answers(self) -> tuple[int, ...]:
        return self.marked if self.label in ANSWERED else ()


@cache
def written(split: str) -> list[Asked]:
    """Return the model-written questions of "train", "dev" or "test".

    A question is left out if the parser no longer gives any of the sentences that answer it.
    """
    cases = []
    for label, keys, text in corpora.table(f"reader/{split}.tsv"):
        if label == "policy":
            policy = named_policy(keys, text)
            numbers = _numbers_by_key(policy)
            continue
        marked = tuple(numbers[key] for key in keys.split(",") if key in numbers)
        if marked or label not in ANSWERED:
            cases.append(Asked(policy, text.replace("{site}", "this site"), label, marked))
    return cases


@cache
def named_policy(corpus: str, name: str) -> Policy:
    if corpus == "modern":
        content = (corpora.ROOT / f"modern/policies/{name}.md").read_bytes()
    else:
        content = _unlabelled()[name].encode()
    return policy_of(sentences_of(parse(content, Format.MARKDOWN)))


def policy_of(sentences: Sequence[Sentence]) -> Policy:
    segments = 1 + max(sentence.segment for sentence in sentences)
    analysis = Analysis("", None, None, list(sentences), [()] * segments, [], [])
    vectors = encode([sentence.text for sentence in sentences])
    return Policy(None, [AnalysedDocument("file:", "", datetime.now(UTC), analysis, vectors)])


@cache
def _unlabelled() -> dict[str, str]:
    return corpora.unlabelled_policies()


def _numbers_by_key(policy: Policy) -> dict[str, int]:
    seen: Counter[str] = Counter()
    numbers = {}
    for passage in policy.passages:
        key = corpora.key(passage.sentence)
        seen[key] += 1
        numbers[key if seen[key] == 1 else f"{key}.{seen[key]}"] = passage.number
    return numbers
