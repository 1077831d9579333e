"""Match the labels in lab/data/sharing to the corpus sentences that they are filed under."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from zlib import crc32

from knowledge.document.sentences import Sentence
from lab.corpora import Policy, key, policies, table

FOLDS = 5


@dataclass(frozen=True)
class Labelled:
    """The sentence `at` of a policy, with the columns after its key."""

    policy: Policy
    at: int
    columns: Sequence[str]

    @property
    def sentence(self) -> Sentence:
        return self.policy.sentences[self.at]


def open_policies(corpora: Iterable[str]) -> Iterator[Policy]:
    return (policy for corpus in corpora for policy in policies(corpus) if policy.split != "test")


def labelled(
    name: str, corpora: Iterable[str], is_candidate: Callable[[Sentence], bool]
) -> list[Labelled]:
    """Each sentence once, under the first policy that has it."""
    labels = {first: rest for first, *rest in table(name)}
    return [
        Labelled(policy, at, labels.pop(key(sentence)))
        for policy in open_policies(corpora)
        for at, sentence in enumerate(policy.sentences)
        if is_candidate(sentence) and key(sentence) in labels
    ]


def fold_of(policy: Policy) -> int:
    return crc32(policy.name.encode()) % FOLDS
